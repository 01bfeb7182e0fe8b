// Trips and periods as plain objects, for plug-ins.
import { UserError } from "../../core/index.ts";
import { END_OF_TIME } from "../datetime/index.ts";
import { tripThrough } from "./model/fixes.ts";
import { PERIOD } from "./model/kinds.ts";
import { pathsOf } from "./model/routes.ts";
import { endOf, fromOf, isClosed, startOf, toOf } from "./model/time.ts";
import { type Timeline, TimelineBuilder } from "./model/timeline.ts";

export interface PlainFix {
  readonly x: number;
  readonly y: number;
  readonly instant: number;
}

export interface Interval {
  readonly start: number;
  readonly end: number;
  /** Default: true. */
  readonly includesStart?: boolean;
  readonly includesEnd?: boolean;
}

function checked(instant: number): number {
  if (Number.isInteger(instant) && Math.abs(instant) <= END_OF_TIME) return instant;
  throw new UserError(`${instant} is no instant, which is a whole number of milliseconds`);
}

/** The fixes of each stretch without a gap or jump. */
export const fixesOf = (trip: Timeline): PlainFix[][] =>
  pathsOf(trip).map((path) =>
    path.flatMap(({ instant, position: [x, y] }, at) => (instant === path[at - 1]?.instant ? [] : { x, y, instant })),
  );

/** Undoes `fixesOf`. Each stretch includes its ends, unless the next starts then. */
export function tripOf(stretches: readonly (readonly PlainFix[])[]): Timeline {
  const paths = stretches.map((fixes) =>
    fixes.map(({ x, y, instant }) => {
      if (!Number.isFinite(x) || !Number.isFinite(y)) throw new UserError("a position needs two finite numbers");
      return { instant: checked(instant), position: [x, y] as const };
    }),
  );
  const trip = tripThrough(paths);
  if (!trip) throw new UserError("the fixes of a trip must be in the order of time");
  return trip;
}

export const intervalsOf = (periods: Timeline): Required<Interval>[] =>
  periods.units.map(({ from, to }) => ({
    start: startOf(from),
    end: endOf(to),
    includesStart: isClosed(from),
    includesEnd: isClosed(to),
  }));

/** The intervals may come in any order, and overlap. */
export function periodsOf(intervals: readonly Interval[]): Timeline {
  const bounds = intervals.map(({ start, end, includesStart = true, includesEnd = true }) => {
    if (checked(start) > checked(end)) throw new UserError("an interval cannot end before it starts");
    return [fromOf(start, includesStart), toOf(end, includesEnd)];
  });
  const periods = new TimelineBuilder(PERIOD);
  for (const [from, to] of bounds.sort((a, b) => a[0] - b[0])) periods.merge(Math.max(from, periods.next), to);
  return periods.finish();
}
