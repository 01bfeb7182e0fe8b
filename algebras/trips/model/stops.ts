// Where a trip stays for a while.

import { checkCancelled } from "../../../core/index.ts";
import { eastwards, Geoid, type Metric, unitDuration } from "../../geodesy/index.ts";
import { norm, type Point, pointAt } from "../../spatial/index.ts";
import { endOf, HALF, POINT, startOf, type Timeline } from "../../temporal/index.ts";
import { inSpace, squaredChord, type Track, tracksOf } from "./track.ts";

const { stride } = POINT;

export type Stop = readonly [place: Point, start: number, end: number];

/** The mean position over the time from one fix to a later one. */
function meanPlace(track: Track, first: number, last: number, on: Metric): Point {
  const [x, y] = [track.x(first), track.y(first)];
  const wraps = on instanceof Geoid;
  let [east, north] = [0, 0];
  for (let i = first + 1; i <= last; i++) {
    const weight = track.time(Math.min(i + 1, last)) - track.time(i - 1);
    east += weight * (wraps ? eastwards(x, track.x(i)) : track.x(i) - x);
    north += weight * (track.y(i) - y);
  }
  const total = 2 * (track.time(last) - track.time(first));
  return pointAt(wraps ? eastwards(0, x + east / total) : x + east / total, y + north / total);
}

/** Fixes that are all near each other, with a box around them that spares most comparisons while a vehicle stands. */
class Window {
  first = 0;
  readonly #box = new Float64Array(6);

  constructor(
    private readonly places: Float64Array,
    private readonly squaredLimit: number,
  ) {}

  /** The last fix before `next` that is too far from it, or -1. */
  lastTooFar(next: number): number {
    const { places, squaredLimit } = this;
    const box = this.#box;
    let farthest = 0;
    for (let k = 0; k < 3; k++)
      farthest += Math.max(places[3 * next + k] - box[k], box[k + 3] - places[3 * next + k]) ** 2;
    if (farthest <= squaredLimit) return -1;
    for (let i = next - 1; i >= this.first; i--) if (squaredChord(places, i, places, next) > squaredLimit) return i;
    if (next % 1024 === 0) checkCancelled();
    return -1;
  }

  include(i: number): void {
    const box = this.#box;
    for (let k = 0; k < 3; k++) {
      const value = this.places[3 * i + k];
      if (i === this.first || value < box[k]) box[k] = value;
      if (i === this.first || value > box[k + 3]) box[k + 3] = value;
    }
  }

  become(first: number, last: number): void {
    this.first = first;
    for (let i = first; i <= last; i++) this.include(i);
  }
}

/** From the start on, the longest runs of fixes of which no two are more than `diameter` apart, if they last long enough. */
export function stopsOf(trip: Timeline, diameter: number, shortest: number, on: Metric): Stop[] {
  const stops: Stop[] = [];
  if (!(diameter >= 0)) return stops;
  const chord = on instanceof Geoid ? 2 * on.radius * Math.sin(Math.min(diameter / on.radius, Math.PI) / 2) : diameter;
  const least = Math.max(shortest, 1);
  for (const track of tracksOf(trip)) {
    if (track.time(track.count - 1) - track.time(0) < least) continue;
    const window = new Window(inSpace([track], on), chord * chord);
    window.include(0);
    for (let next = 1; next <= track.count; next++) {
      const tooFar = next < track.count ? window.lastTooFar(next) : next - 1;
      if (tooFar < 0) {
        window.include(next);
        continue;
      }
      const start = track.time(window.first);
      const end = track.time(next - 1);
      if (end - start >= least) stops.push([meanPlace(track, window.first, next - 1, on), start, end]);
      if (next < track.count) window.become(end - start >= least ? next : tooFar + 1, next);
    }
  }
  return stops;
}

/** SECONDO's stays: from a unit's first point, all units that follow without a gap and end within the radius of it. */
export function staysOf({ numbers: n, start, end }: Timeline, shortest: number, radius: number): Stop[] {
  const stays: Stop[] = [];
  for (let first = start; first < end; ) {
    const [x, y] = [n[first + 2], n[first + 3]];
    let next = first;
    while (
      next < end &&
      (next === first || n[next - stride + 1] + HALF === n[next]) &&
      norm(n[next + 4] - x, n[next + 5] - y) <= radius
    ) {
      next += stride;
    }
    const counts = next > first && endOf(n[next - stride + 1]) - startOf(n[first]) >= shortest;
    if (counts)
      stays.push([pointAt(x, y), startOf(n[first]), startOf(n[next - stride]) + unitDuration(n, next - stride)]);
    else if (next - first > 1024) checkCancelled();
    first = counts ? next : first + stride;
  }
  return stays;
}
