// Trips as a receiver of positions would record them.

import { checkCancelled } from "../../core/index.ts";
import { near, type Point, pointAt, samePlace } from "../spatial/index.ts";
import { endOf, HALF, POINT, standsStill, startOf, type Timeline, TimelineBuilder } from "../temporal/index.ts";

const { stride } = POINT;

/** Whether the way breaks off, starts or turns between the unit at this offset and the next. */
function isCorner(n: Float64Array, at: number): boolean {
  const next = at + stride;
  if (n[at + 1] + HALF !== n[next] || !samePlace(n[at + 4], n[at + 5], n[next + 2], n[next + 3])) return true;
  if (standsStill(n, at)) return !standsStill(n, next);
  return !near(
    (n[at + 4] - n[at + 2]) * (n[next + 5] - n[next + 3]),
    (n[next + 4] - n[next + 2]) * (n[at + 5] - n[at + 3]),
  );
}

/** With a position every `step` milliseconds, and if asked for also at the end and at every corner. */
export function resampled(trip: Timeline, step: number, keepsEnd = false, keepsCorners = false): Timeline | undefined {
  if (!(step > 0)) return undefined;
  if (trip.isEmpty) return trip;
  const { numbers: n, last } = trip;
  const result = new TimelineBuilder(POINT);
  let at = trip.start;
  // Where and when the next unit of the result begins.
  let from = n[at];
  let anchor: Point = pointAt(n[at + 2], n[at + 3]);
  const restart = () => {
    from = n[at];
    anchor = pointAt(n[at + 2], n[at + 3]);
  };
  const finishUnit = (to: number) => result.merge(from, to, anchor.x, anchor.y, n[at + 4], n[at + 5]);

  for (let round = 1; ; round++) {
    if ((round & 0xffff) === 0) checkCancelled();
    const start = startOf(from);
    const end = endOf(n[at + 1]);
    if (end < start + step) {
      if (at === last) break;
      const turns = keepsCorners && isCorner(n, at);
      if (turns) finishUnit(end - HALF);
      at += stride;
      if (turns) restart();
    } else if (startOf(n[at]) > start + step) {
      restart();
    } else {
      // All samples of a long rest merge into one unit.
      const rests = start >= startOf(n[at]) && standsStill(n, at);
      const time = start + step * (rests ? Math.floor((end - start) / step) : 1);
      const position = POINT.valueAt(n, at, time);
      result.merge(from, time - HALF, anchor.x, anchor.y, position.x, position.y);
      from = time;
      anchor = position;
    }
  }
  if ((keepsEnd || keepsCorners) && startOf(from) < endOf(trip.to)) finishUnit(trip.to);
  return result.finish();
}

/** With an error of at most `most` in x and y, which drifts by at most `drift` per unit. `uniform` is in [0, 1). */
export function disturbed(trip: Timeline, most: number, drift: number, uniform: () => number): Timeline | undefined {
  if (!(most > 0 && drift > 0)) return trip;
  if (most === Infinity) return undefined;
  const within = (bound: number) => (2 * uniform() - 1) * bound;
  const drifted = (error: number) => Math.min(Math.max(error + within(Math.min(drift, most)), -most), most);
  const { numbers: n, start, end } = trip;
  const result = new TimelineBuilder(POINT);
  let [dx, dy] = [within(most), within(most)];
  for (let at = start; at < end; at += stride) {
    const [x, y] = [n[at + 2] + dx, n[at + 3] + dy];
    [dx, dy] = [drifted(dx), drifted(dy)];
    result.merge(n[at], n[at + 1], x, y, n[at + 4] + dx, n[at + 5] + dy);
  }
  return result.finish();
}
