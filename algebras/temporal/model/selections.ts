// The parts of a moving value that pass a comparison.

import { PERIOD } from "./kinds.ts";
import { commonTime, definitionTime, eitherTime, restricted } from "./periods.ts";
import { atValue, compared } from "./quantities.ts";
import { kindFor } from "./strings.ts";
import { constantDuring, type Kind, type Timeline, TimelineBuilder } from "./timeline.ts";

/** Like `constantDuring`, for strings too. */
export const plainDuring = <V>(kind: Kind<V>, value: V, other: Timeline): Timeline =>
  constantDuring(
    kindFor(kind, () => [value]),
    value,
    other,
  );

export const timesOf = (condition: Timeline): Timeline => definitionTime(atValue(condition, 1));

export function whereBetween(
  whole: Timeline,
  intervals: readonly (readonly [unknown, unknown, boolean, boolean])[],
): Timeline {
  const beyond = (bound: unknown, side: number, isClosed: boolean) =>
    timesOf(
      compared(whole, plainDuring(whole.kind, bound, whole), (order) => order === side || (isClosed && order === 0)),
    );
  const times = intervals.map(([low, high, withLow, withHigh]) =>
    commonTime(beyond(low, 1, withLow), beyond(high, -1, withHigh)),
  );
  return restricted(whole, times.reduce(eitherTime, new TimelineBuilder(PERIOD).finish()));
}
