// Trips on a geoid, where a unit stands for the geodesic between its ends, travelled at constant speed.

import { checkCancelled } from "../../../core/index.ts";
import { DAY } from "../../datetime/index.ts";
import type { Point } from "../../spatial/index.ts";
import { endOf, HALF, Overlaps, POINT, REAL, startOf, type Timeline, TimelineBuilder } from "../../temporal/index.ts";
import { alongArc, FLAT_WAY, nearestOnWay } from "./arcs.ts";
import { Geoid, type Metric } from "./geoid.ts";

const { stride } = POINT;

export const unitLength = (numbers: Float64Array, at: number, metric: Metric): number =>
  metric.distance(numbers[at + 2], numbers[at + 3], numbers[at + 4], numbers[at + 5]);

/** In milliseconds. */
export const unitDuration = (numbers: Float64Array, at: number): number =>
  endOf(numbers[at + 1]) - startOf(numbers[at]);

export function tripLength(trip: Timeline, metric: Metric): number {
  let length = 0;
  for (const { numbers, start, end } of trip.runs) {
    for (let at = start; at < end; at += stride) length += unitLength(numbers, at, metric);
  }
  return length;
}

/** The time may lie between two milliseconds. */
export const positionAt = (numbers: Float64Array, at: number, time: number, metric: Metric): Point =>
  alongArc(numbers, at + 2, (time - startOf(numbers[at])) / (unitDuration(numbers, at) || 1), metric);

/** Steps through the times during which each of two trips is in one unit. */
class Encounter extends Overlaps {
  constructor(
    a: Timeline,
    b: Timeline,
    readonly on: Metric,
  ) {
    super(a, b);
  }

  get duration(): number {
    return endOf(this.to) - startOf(this.from);
  }

  /** So many milliseconds into the overlap. Counted from the epoch, parts of a millisecond would lose their digits. */
  distanceAfter(elapsed: number): number {
    const a = this.#position(this.left, this.leftAt, elapsed);
    const b = this.#position(this.right, this.rightAt, elapsed);
    return this.on.distance(a.x, a.y, b.x, b.y);
  }

  /** How far the two travel during the overlap, together. */
  get way(): number {
    const speed = (n: Float64Array, at: number) => unitLength(n, at, this.on) / (unitDuration(n, at) || 1);
    return (speed(this.left, this.leftAt) + speed(this.right, this.rightAt)) * this.duration;
  }

  #position(numbers: Float64Array, at: number, elapsed: number): Point {
    const before = startOf(this.from) - startOf(numbers[at]);
    return alongArc(numbers, at + 2, (before + elapsed) / (unitDuration(numbers, at) || 1), this.on);
  }
}

export interface Approach {
  readonly instant: number;
  readonly value: number;
}

/** When two trips first come nearest, and how near. Undefined if they never exist at the same time. */
export function nearestApproach(a: Timeline, b: Timeline, on: Metric): Approach | undefined {
  let nearest: Approach | undefined;
  for (const pair = new Encounter(a, b, on); pair.advance(); ) {
    const { way, duration } = pair;
    if (nearest && pair.distanceAfter(0) - way >= nearest.value) continue;
    const radii = on instanceof Geoid ? way / on.radius : Math.min(way, FLAT_WAY);
    const { fraction, distance } = nearestOnWay((part) => pair.distanceAfter(part * duration), radii);
    if (nearest && distance >= nearest.value) continue;
    nearest = { instant: startOf(pair.from) + Math.round(fraction * duration), value: distance };
  }
  return nearest;
}

export const leastDistance = (a: Timeline, b: Timeline, on: Metric): number | undefined =>
  nearestApproach(a, b, on)?.value;

/** A unit's error may be this part of the radius, which is 1 mm on Earth, and this part of the distance. */
const ABSOLUTE_ERROR = 1.5e-10;
const RELATIVE_ERROR = 1e-8;

/** Units under a root, as in the plane. One is halved until it agrees with the true distance where that is tested. */
export function movingDistance(a: Timeline, b: Timeline, on: Geoid): Timeline {
  const result = new TimelineBuilder(REAL);
  const pair = new Encounter(a, b, on);

  function fit(from: number, to: number, first: number, last: number): void {
    const offset = startOf(from) - startOf(pair.from);
    const duration = endOf(to) - startOf(from);
    const at = (fraction: number) => pair.distanceAfter(offset + fraction * duration);
    const middle = at(0.5);
    const square = 2 * (first * first - 2 * middle * middle + last * last);
    const linear = last * last - first * first - square;
    const fits = (f: number) => {
      const fitted = Math.sqrt(Math.max((square * f + linear) * f + first * first, 0));
      return Math.abs(fitted - at(f)) <= ABSOLUTE_ERROR * on.radius + RELATIVE_ERROR * fitted;
    };
    const vertex = -linear / (2 * square);
    if (duration < 2 || (fits(0.21) && fits(0.79) && (!(vertex > 0 && vertex < 1) || fits(vertex)))) {
      const days = duration / DAY || 1;
      if (first === middle && middle === last) result.merge(from, to, 0, 0, first, 0);
      else result.add(from, to, square / (days * days), linear / days, first * first, 1);
      return;
    }
    checkCancelled();
    const half = Math.floor(duration / 2);
    const between = pair.distanceAfter(offset + half);
    fit(from, startOf(from) + half - HALF, first, between);
    fit(startOf(from) + half, to, between, last);
  }

  while (pair.advance()) fit(pair.from, pair.to, pair.distanceAfter(0), pair.distanceAfter(pair.duration));
  return result.finish();
}
