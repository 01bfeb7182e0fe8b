// Trips joined into a vehicle's history, and a history cut into trips.

import { END_OF_TIME, HOUR } from "../datetime/index.ts";
import { norm } from "../spatial/index.ts";
import {
  endOf,
  HALF,
  isClosed,
  POINT,
  standsStill,
  startOf,
  type Timeline,
  TimelineBuilder,
} from "../temporal/index.ts";

const { stride } = POINT;

const startedWith = ({ numbers, start, end }: Timeline): TimelineBuilder =>
  new TimelineBuilder(POINT).copy(numbers, start, end);

/** Undefined if the second starts before the first is over. */
export function followedBy(first: Timeline, second: Timeline): Timeline | undefined {
  if (first.isEmpty || second.isEmpty) return first.isEmpty ? second : first;
  if (second.from <= first.to) return undefined;
  return startedWith(first).copy(second.numbers, second.start, second.end).finish();
}

/** The first, a pause, and the second, moved to begin where and when that ends. */
export function continuedBy(first: Timeline, second: Timeline, pause: number): Timeline | undefined {
  if (first.isEmpty || second.isEmpty) return first.isEmpty ? second : first;
  const { numbers: n, start, end } = second;
  const [x, y] = first.numbers.subarray(first.last + 4);
  const later = endOf(first.to) + Math.max(pause, 0) - startOf(second.from);
  if (second.to + later > END_OF_TIME) return undefined;
  const [dx, dy] = [x - n[start + 2], y - n[start + 3]];
  const result = startedWith(first);
  if (pause > 0) result.add(result.next, second.from + later - HALF, x, y, x, y);
  for (let at = start; at < end; at += stride) {
    const from = at === start ? result.next : n[at] + later;
    result.add(from, n[at + 1] + later, n[at + 2] + dx, n[at + 3] + dy, n[at + 4] + dx, n[at + 5] + dy);
  }
  return result.finish();
}

/** Without gaps, and lasting at least through the interval. In a gap it stands, or `crosses` in a straight line. */
export function filledUp(trip: Timeline, from: number, to: number, crosses: boolean): Timeline | undefined {
  if (from > to) return undefined;
  if (trip.isEmpty) return trip;
  const { numbers: n, start, last } = trip;
  const result = new TimelineBuilder(POINT);
  const isOneInstant = (first: number, final: number) => first === final && isClosed(first);
  const startsEarly = isOneInstant(from, trip.from - HALF);
  if (!startsEarly) result.add(from, trip.from - HALF, n[start + 2], n[start + 3], n[start + 2], n[start + 3]);
  for (let at = start; at <= last; at += stride) {
    const gapFrom = n[at + 1] + HALF;
    const gapTo = at < last ? n[at + stride] - HALF : to;
    const endsLate = isOneInstant(gapFrom, gapTo);
    const unitFrom = at === start && startsEarly ? from : n[at];
    result.merge(unitFrom, endsLate ? gapTo : n[at + 1], n[at + 2], n[at + 3], n[at + 4], n[at + 5]);
    const goal = crosses && at < last ? at + stride + 2 : at + 4;
    if (!endsLate) result.merge(gapFrom, gapTo, n[at + 4], n[at + 5], n[goal], n[goal + 1]);
  }
  return result.finish();
}

/** The drives and pauses of a history. A unit rests if it is slower than `leastSpeed`, in metres per hour. */
export function* tripsOf(history: Timeline, leastPause: number, leastSpeed = 1 / 24): Generator<Timeline> {
  const { numbers: n, start, end } = history;
  const lasting = (first: number, last: number) => endOf(n[last + 1]) - startOf(n[first]);
  const rests = (at: number) =>
    standsStill(n, at) ||
    lasting(at, at) === 0 ||
    norm(n[at + 4] - n[at + 2], n[at + 5] - n[at + 3]) / (lasting(at, at) / HOUR) < leastSpeed;
  const followsOn = (at: number) => at < end && n[at - stride + 1] + HALF === n[at];
  function* units(first: number, stop: number): Generator<Timeline> {
    if (first === stop) return;
    const result = new TimelineBuilder(POINT);
    for (let at = first; at < stop; at += stride) result.copy(n, at, at + stride).mergeLast();
    yield result.finish();
  }

  let drive = start;
  for (let at = start; at < end; ) {
    let next = at + stride;
    if (rests(at)) {
      while (followsOn(next) && rests(next)) next += stride;
      if (next === end || lasting(at, next - stride) >= leastPause) {
        yield* units(drive, at);
        yield* units(at, next);
        drive = next;
      }
    }
    if (!followsOn(next)) {
      yield* units(drive, next);
      drive = next;
    }
    at = next;
  }
}
