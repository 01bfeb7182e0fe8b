// The same way at other times.

import { checkCancelled, UserError } from "../../../core/index.ts";
import { END_OF_TIME } from "../../datetime/index.ts";
import { type Metric, positionAt, unitDuration } from "../../geodesy/index.ts";
import type { Point } from "../../spatial/index.ts";
import {
  endOf,
  HALF,
  isClosed,
  POINT,
  piecesBetweenGaps,
  startOf,
  type Timeline,
  TimelineBuilder,
} from "../../temporal/index.ts";

const { stride } = POINT;

/** Each takes 48 bytes. */
const MAX_UNITS = 20_000_000;

function checkUnitCount(name: string, count: number): void {
  if (count > MAX_UNITS)
    throw new UserError(`${name} would make a trip of ${count} units, and the limit is ${MAX_UNITS}`);
}

/** A time in a gap moves on to the start of the next unit. */
export function* samplesOf({ numbers, start, end }: Timeline, step: number): Generator<readonly [number, Point]> {
  if (!(step > 0)) return;
  for (let at = start, time = -Infinity; at < end; at += stride) {
    for (time = Math.max(time, startOf(numbers[at])); time <= numbers[at + 1]; time += step) {
      yield [time, POINT.valueAt(numbers, at, time)];
    }
  }
}

/** Each leg with a fix at its start, at every step from there, and at its end. */
export function resampled(trip: Timeline, step: number, on: Metric): Timeline | undefined {
  if (!(step > 0)) return undefined;
  const legs = piecesBetweenGaps(trip);
  checkUnitCount(
    "resample",
    legs.reduce((count, { from, to }) => count + Math.ceil((to - from) / step), 0),
  );
  const result = new TimelineBuilder(POINT);
  for (const leg of legs) {
    const { numbers, from, to, last } = leg;
    let at = leg.start;
    let here = positionAt(numbers, at, startOf(from), on);
    for (let time = startOf(from), count = 1; result.next <= to; time += step, count++) {
      if (count % 65536 === 0) checkCancelled();
      const until = Math.min(time + step, endOf(to));
      while (at < last && numbers[at + 1] < until) at += stride;
      const there = positionAt(numbers, at, until, on);
      result.add(Math.max(time, from), until === endOf(to) ? to : until - HALF, here.x, here.y, there.x, there.y);
      here = there;
    }
  }
  return result.finish();
}

export function reversed(trip: Timeline): Timeline {
  if (trip.isEmpty) return trip;
  const { numbers: n, start } = trip;
  const mirror = startOf(trip.from) + endOf(trip.to);
  const result = new TimelineBuilder(POINT);
  for (let at = trip.last; at >= start; at -= stride)
    result.add(mirror - n[at + 1], mirror - n[at], n[at + 4], n[at + 5], n[at + 2], n[at + 3]);
  return result.finish();
}

/** Adds the unit between other instants, with its ends open or closed as they are, as far as those before leave room. */
function addMoved(
  into: TimelineBuilder,
  n: Float64Array,
  at: number,
  start: number,
  end: number,
  touches: boolean,
): void {
  const from =
    touches && into.next > -Infinity ? into.next : Math.max(isClosed(n[at]) ? start : start + HALF, into.next);
  into.add(from, isClosed(n[at + 1]) ? end : end - HALF, n[at + 2], n[at + 3], n[at + 4], n[at + 5]);
}

/** Without its gaps. */
export function spedUp(trip: Timeline, factor: number): Timeline | undefined {
  if (!(factor > 0)) return undefined;
  if (trip.isEmpty) return trip;
  const { numbers, start, end } = trip;
  const result = new TimelineBuilder(POINT);
  const after = (elapsed: number) => startOf(trip.from) + Math.round(elapsed / factor);
  for (let at = start, elapsed = 0; at < end; at += stride) {
    const first = after(elapsed);
    elapsed += unitDuration(numbers, at);
    if (after(elapsed) > END_OF_TIME) return undefined;
    addMoved(result, numbers, at, first, after(elapsed), true);
  }
  return result.finish();
}

/** Its gaps become rests. */
export function stretched(trip: Timeline, total: number): Timeline | undefined {
  if (trip.isEmpty) return trip;
  const { numbers: n, start, end } = trip;
  const origin = startOf(trip.from);
  if (!(total > 0) || origin + total > END_OF_TIME) return undefined;
  const scaled = (time: number) => origin + Math.round((time - origin) * (total / (endOf(trip.to) - origin || 1)));
  const result = new TimelineBuilder(POINT);
  for (let at = start; at < end; at += stride) {
    const first = scaled(startOf(n[at]));
    if (at > start && n[at - stride + 1] + HALF !== n[at]) {
      result.add(result.next, isClosed(n[at]) ? first - HALF : first, n[at - 2], n[at - 1], n[at - 2], n[at - 1]);
    }
    addMoved(result, n, at, first, at + stride === end ? origin + total : scaled(endOf(n[at + 1])), true);
  }
  return result.finish();
}

export function standing({ x, y }: Point, start: number, end: number, count: number): Timeline | undefined {
  if (count < 1 || end - start < count) return undefined;
  checkUnitCount("p2mp", count);
  const border = (i: number) => start + Math.round(((end - start) / count) * i);
  const result = new TimelineBuilder(POINT);
  for (let i = 0; i < count; i++) result.add(border(i), border(i + 1) - HALF, x, y, x, y);
  return result.finish();
}
