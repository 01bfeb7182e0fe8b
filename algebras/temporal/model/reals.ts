// Moving reals from moving reals, unit by unit.

import { DAY } from "../../datetime/index.ts";
import { BOOL, Curve, REAL } from "./kinds.ts";
import { quadraticZeros } from "./numerics.ts";
import { endOf, HALF, startOf } from "./time.ts";
import { type Kind, type Timeline, TimelineBuilder } from "./timeline.ts";

const curve = new Curve();

type Rewrite = (curve: Curve, from: number, to: number, into: TimelineBuilder) => void;

/** `rewrite` gets each unit's curve from the unit's start, and its interval. */
export function rewritten({ kind, numbers, start, end }: Timeline, result: Kind, rewrite: Rewrite): Timeline {
  const builder = new TimelineBuilder(result);
  for (let at = start; at < end; at += kind.stride) {
    rewrite(curve.load(kind, numbers, at, startOf(numbers[at])), numbers[at], numbers[at + 1], builder);
  }
  return builder.finish();
}

/** The instants strictly within the interval that are nearest to these numbers of days. */
const instantsWithin = (days: readonly number[], from: number, to: number): number[] =>
  days
    .map((each) => startOf(from) + Math.round(each * DAY))
    .filter((instant) => instant > startOf(from) && instant < endOf(to));

/** A zero belongs to the piece after it. */
export const absolute = (timeline: Timeline): Timeline =>
  rewritten(timeline, REAL, ({ a, b, c, root }, from, to, into) => {
    const starts = [from, ...(root ? [] : instantsWithin(quadraticZeros(a, b, c), from, to))];
    for (const [i, first] of starts.entries()) {
      const last = i + 1 < starts.length ? starts[i + 1] - HALF : to;
      const days = (startOf(first) - startOf(from)) / DAY;
      // Not the middle, where a parabola may just touch zero.
      const sign = curve.at(days + (0.382 * (endOf(last) - startOf(first))) / DAY) < 0 ? -1 : 1;
      into.add(
        first,
        last,
        sign * a + 0,
        sign * (b + 2 * a * days) + 0,
        sign * ((a * days + b) * days + c) + 0,
        Number(root),
      );
    }
  });

export const derivativeOf = (timeline: Timeline): Timeline =>
  rewritten(timeline, REAL, ({ a, b, root }, from, to, into) => root || into.merge(from, to, 0, 2 * a, b));

export const derivableOf = (timeline: Timeline): Timeline =>
  rewritten(timeline, BOOL, ({ root }, from, to, into) => into.merge(from, to, Number(!root)));

/** A vertex belongs to the piece before it. */
export const linearized = (timeline: Timeline, cutsAtVertex: boolean): Timeline =>
  rewritten(timeline, REAL, ({ vertex }, from, to, into) => {
    const valueAt = (instant: number) => curve.at((instant - startOf(from)) / DAY);
    let first = from;
    for (const last of [...(cutsAtVertex ? instantsWithin([vertex], from, to) : []), to]) {
      const [start, end] = [startOf(first), endOf(last)];
      into.add(first, last, 0, (valueAt(end) - valueAt(start)) / ((end - start) / DAY || 1), valueAt(start));
      first = last + HALF;
    }
  });
