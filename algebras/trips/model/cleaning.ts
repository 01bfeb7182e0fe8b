// Trips with fewer fixes or fewer faults.

import { checkCancelled } from "../../../core/index.ts";
import { SECOND } from "../../datetime/index.ts";
import { type Metric, unitDuration, unitLength } from "../../geodesy/index.ts";
import {
  endOf,
  HALF,
  POINT,
  piecesBetweenGaps,
  standsStill,
  startOf,
  Timeline,
  TimelineBuilder,
} from "../../temporal/index.ts";
import { fixesOf, inSpace, type PlainFix, squaredChord, type Track, tracksOf } from "./track.ts";

const { stride } = POINT;

/** The most fixes that can follow each other at no more than the speed; of several such choices, the shortest way. */
function reachableFixes(fixes: readonly PlainFix[], places: Float64Array, speed: number, on: Metric): number[] {
  // For each fix, the best chain that ends there: the fix before it, its size and its length.
  const before = new Int32Array(fixes.length).fill(-1);
  const sizes = new Int32Array(fixes.length).fill(1);
  const lengths = new Float64Array(fixes.length);
  const largestSoFar = new Int32Array(fixes.length);
  let best = 0;
  for (let i = 0; i < fixes.length; i++) {
    const { time, x, y } = fixes[i];
    let j = i - 1;
    for (; j >= 0 && largestSoFar[j] + 1 >= sizes[i]; j--) {
      const reach = (speed * (time - fixes[j].time)) / SECOND;
      if (sizes[j] + 1 < sizes[i] || reach === 0 || squaredChord(places, i, places, j) > reach * reach * 1.000001)
        continue;
      const step = on.distance(fixes[j].x, fixes[j].y, x, y);
      if (step > reach || (sizes[j] + 1 === sizes[i] && lengths[j] + step >= lengths[i])) continue;
      before[i] = j;
      sizes[i] = sizes[j] + 1;
      lengths[i] = lengths[j] + step;
    }
    if (i - j > 1024) checkCancelled();
    if (sizes[i] > sizes[best] || (sizes[i] === sizes[best] && lengths[i] < lengths[best])) best = i;
    largestSoFar[i] = sizes[best];
  }
  const kept: number[] = [];
  for (let i = best; i >= 0; i = before[i]) kept.push(i);
  return kept.reverse();
}

/** Drops as few fixes as it must for the trip never to exceed the speed, also across its gaps, which it keeps. */
export function withoutOutliers(trip: Timeline, speed: number, on: Metric): Timeline | undefined {
  if (!(speed > 0)) return undefined;
  if (trip.isEmpty) return trip;
  const legs = piecesBetweenGaps(trip).map((leg) => ({ leg, tracks: tracksOf(leg) }));
  const fixes = legs.flatMap(({ leg, tracks }) =>
    tracks.flatMap(fixesOf).map(({ time, x, y }) => ({ time, x, y, leg })),
  );
  const kept = reachableFixes(
    fixes,
    inSpace(
      legs.flatMap(({ tracks }) => tracks),
      on,
    ),
    speed,
    on,
  ).map((i) => fixes[i]);
  if (kept.length === fixes.length) return trip;
  const result = new TimelineBuilder(POINT);
  for (const [i, { time, x, y, leg }] of kept.entries()) {
    const from = Math.max(time, leg.from);
    const next = kept[i + 1];
    if (next?.leg === leg) {
      result.add(from, kept[i + 2]?.leg === leg ? next.time - HALF : Math.min(next.time, leg.to), x, y, next.x, next.y);
    } else if (kept[i - 1]?.leg !== leg) result.add(from, Math.min(time, leg.to), x, y, x, y);
  }
  return result.finish();
}

/** Douglas and Peucker's method, with each fix compared to where the shortcut is at the fix's instant. */
function simplifyTrack(track: Track, tolerance: number, on: Metric, into: TimelineBuilder): void {
  const pending = [track.count - 1];
  for (let first = 0; pending.length > 0; ) {
    const last = pending[pending.length - 1];
    const [start, duration] = [track.time(first), track.time(last) - track.time(first)];
    let [worst, greatest] = [-1, tolerance];
    if (last - first > 1024) checkCancelled();
    for (let i = first + 1; i < last; i++) {
      const { x, y } = on.along(
        track.x(first),
        track.y(first),
        track.x(last),
        track.y(last),
        (track.time(i) - start) / duration,
      );
      const offset = on.distance(x, y, track.x(i), track.y(i));
      if (offset > greatest) [worst, greatest] = [i, offset];
    }
    if (worst >= 0) {
      pending.push(worst);
    } else {
      track.join(first, last, into);
      first = pending.pop() as number;
    }
  }
}

export function simplified(trip: Timeline, tolerance: number, longestRest: number, on: Metric): Timeline {
  if (!(tolerance >= 0)) return trip;
  const { numbers } = trip;
  const isKept = (at: number) => unitDuration(numbers, at) > longestRest && standsStill(numbers, at);
  const result = new TimelineBuilder(POINT);
  for (const track of tracksOf(trip, (at) => isKept(at) || isKept(at - stride)))
    simplifyTrack(track, tolerance, on, result);
  return result.finish();
}

/** Whether a unit is too fast, in length per second, or too long. */
export const exceeding = (speed: number, length: number, on: Metric) => (n: Float64Array, at: number) => {
  const way = unitLength(n, at, on);
  return way > length || way > (speed * unitDuration(n, at)) / SECOND;
};

export type UnitTest = ReturnType<typeof exceeding>;

export function withoutNoise({ numbers: n, start, end }: Timeline, isBad: UnitTest): Timeline {
  const result = new TimelineBuilder(POINT);
  let firstBad = -1;
  for (let at = start; at < end; at += stride) {
    if (isBad(n, at)) {
      if (firstBad < 0) firstBad = at;
    } else if (firstBad < 0) {
      result.copy(n, at, at + stride);
    } else if (!standsStill(n, at)) {
      const extended = Float64Array.of(n[firstBad], n[at + 1], n[firstBad + 2], n[firstBad + 3], n[at + 4], n[at + 5]);
      // If the run began with a wild position, no extension will ever do, and the good units must not be lost for that.
      if (isBad(extended, 0)) result.copy(n, at, at + stride);
      else result.copy(extended, 0, stride);
      firstBad = -1;
    }
  }
  return result.finish();
}

/** The last piece is given even if it is empty. */
export function* runsBetween({ numbers, start, end }: Timeline, isBad: UnitTest): Generator<Timeline> {
  let first = start;
  for (let at = start; at < end; at += stride) {
    if (!isBad(numbers, at)) continue;
    if (first < at) yield new Timeline(POINT, numbers, first, at);
    first = at + stride;
  }
  yield new Timeline(POINT, numbers, first, end);
}

export function withGapsFilled({ numbers: n, start, end }: Timeline, longest: number): Timeline {
  const result = new TimelineBuilder(POINT);
  for (let at = start; at < end; at += stride) {
    if (at > start && startOf(n[at]) - endOf(n[at - stride + 1]) <= longest) {
      // A gap of one instant has no time for a move.
      const from = result.next === startOf(n[at]) ? at + 2 : at - 2;
      result.add(result.next, n[at] - HALF, n[from], n[from + 1], n[at + 2], n[at + 3]);
    }
    result.copy(n, at, at + stride);
  }
  return result.finish();
}
