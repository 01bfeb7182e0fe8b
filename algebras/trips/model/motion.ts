// How fast and which way a trip goes.

import { checkCancelled } from "../../../core/index.ts";
import { DAY, SECOND } from "../../datetime/index.ts";
import {
  directionOf,
  eastwards,
  headingOf,
  type Metric,
  PLANE,
  positionAt,
  tripLength,
  unitDuration,
  unitLength,
} from "../../geodesy/index.ts";
import { near, type Point, pointAt } from "../../spatial/index.ts";
import {
  endOf,
  HALF,
  POINT,
  REAL,
  standsStill,
  startOf,
  type Timeline,
  TimelineBuilder,
} from "../../temporal/index.ts";
import { tracksOf } from "./track.ts";

const { stride } = POINT;

export function meanSpeed(trip: Timeline, on: Metric): number | undefined {
  let duration = 0;
  for (let at = trip.start; at < trip.end; at += stride) duration += unitDuration(trip.numbers, at);
  return duration > 0 ? tripLength(trip, on) / (duration / SECOND) : undefined;
}

/** A unit of one instant has none. */
export function speedsOf({ numbers: n, start, end }: Timeline, on: Metric): Timeline {
  const speeds = new TimelineBuilder(REAL);
  for (let at = start; at < end; at += stride) {
    const seconds = unitDuration(n, at) / SECOND;
    if (seconds > 0) speeds.add(n[at], n[at + 1], 0, 0, unitLength(n, at, on) / seconds);
  }
  return speeds.finish();
}

export function velocitiesOf({ numbers: n, start, end }: Timeline): Timeline {
  const velocities = new TimelineBuilder(POINT);
  for (let at = start; at < end; at += stride) {
    const seconds = unitDuration(n, at) / SECOND;
    const [dx, dy] = [(n[at + 4] - n[at + 2]) / seconds, (n[at + 5] - n[at + 3]) / seconds];
    if (seconds > 0) velocities.add(n[at], n[at + 1], dx, dy, dx, dy);
  }
  return velocities.finish();
}

/** Undefined if the trip has a gap or jump. */
export function distanceSoFar(trip: Timeline, on: Metric): Timeline | undefined {
  if (tracksOf(trip).length > 1) return undefined;
  const { numbers: n, start, end } = trip;
  const result = new TimelineBuilder(REAL);
  const speedAt = (at: number) => unitLength(n, at, on) / (unitDuration(n, at) / SECOND || 1);
  for (let first = start, covered = 0; first < end; ) {
    const speed = speedAt(first);
    let [next, way] = [first, 0];
    for (; next === first || (next < end && near(speedAt(next), speed)); next += stride) way += unitLength(n, next, on);
    const to = n[next - stride + 1];
    result.add(n[first], to, 0, way / ((endOf(to) - startOf(n[first])) / DAY || 1), covered);
    covered += way;
    first = next;
  }
  return result.finish();
}

export type Angle = typeof headingOf;

/** Where the unit is heading at a time, as an azimuth. */
function azimuthAt(n: Float64Array, at: number, time: number, on: Metric): number {
  if (time === startOf(n[at])) return on.azimuths(n[at + 2], n[at + 3], n[at + 4], n[at + 5])[0];
  const { x, y } = positionAt(n, at, time, on);
  // Measured over the longer part of the unit, since a short one has few digits.
  const isEarly = time - n[at] < n[at + 1] - time;
  return isEarly ? on.azimuths(x, y, n[at + 4], n[at + 5])[0] : on.azimuths(n[at + 2], n[at + 3], x, y)[1];
}

/** On a geoid the angle changes along a unit. That is halved until a straight line follows the angle within `error`. */
export function anglesOf({ numbers: n, start, end }: Timeline, angleOf: Angle, on: Metric, error: number): Timeline {
  const result = new TimelineBuilder(REAL);
  function follow(at: number, from: number, to: number, first: number, last: number): void {
    const duration = endOf(to) - startOf(from);
    const half = startOf(from) + Math.floor(duration / 2);
    // No geodesic turns through north or south, but one may turn through east, where directions begin anew.
    const wraps = Math.abs(last - first) > 180;
    if (duration >= 2 && Math.abs(last - first) > error) {
      const middle = angleOf(azimuthAt(n, at, half, on));
      if (wraps || Math.abs(first + ((last - first) * (half - startOf(from))) / duration - middle) > error) {
        checkCancelled();
        follow(at, from, half - HALF, first, middle);
        follow(at, half, to, middle, last);
        return;
      }
    }
    result.merge(from, to, 0, wraps ? 0 : (last - first) / (duration / DAY || 1), first);
  }
  for (let at = start; at < end; at += stride) {
    if (standsStill(n, at)) continue;
    const [first, last] = on.azimuths(n[at + 2], n[at + 3], n[at + 4], n[at + 5]);
    follow(at, n[at], n[at + 1], angleOf(first), angleOf(last));
  }
  return result.finish();
}

export type Turn = readonly [number, number, Point, Point, number, number, number];

export interface TurnOptions {
  readonly longestGap?: number | undefined;
  readonly asHeadings?: boolean | undefined;
  readonly on?: Metric | undefined;
}

export function* turnsOf(
  { numbers: n, start, end }: Timeline,
  least: number,
  most: number,
  options: TurnOptions,
): Generator<Turn> {
  const { longestGap = Infinity, asHeadings = false, on = PLANE } = options;
  const angleOf = asHeadings ? headingOf : directionOf;
  let old: { at: number; azimuth: number } | undefined;
  for (let at = start; at < end; at += stride) {
    if (at > start && startOf(n[at]) - endOf(n[at - stride + 1]) > longestGap) old = undefined;
    if (standsStill(n, at)) continue;
    const [azimuth] = on.azimuths(n[at + 2], n[at + 3], n[at + 4], n[at + 5]);
    const left = old ? eastwards(azimuth, old.azimuth) : Number.NaN;
    if (old && Math.abs(left) >= least && Math.abs(left) <= most) {
      const places = [pointAt(n[old.at + 4], n[old.at + 5]), pointAt(n[at + 2], n[at + 3])] as const;
      yield [endOf(n[old.at + 1]), startOf(n[at]), ...places, angleOf(old.azimuth), angleOf(azimuth), left];
    }
    old = { at, azimuth };
  }
}
