// Moving reals, ints and bools.

import { DAY } from "../../datetime/index.ts";
import { near } from "../../spatial/index.ts";
import { BOOL, Curve, INT, REAL } from "./kinds.ts";
import { equalTimes, integral } from "./numerics.ts";
import { Overlaps } from "./overlaps.ts";
import { aligned } from "./strings.ts";
import { endOf, HALF, startOf } from "./time.ts";
import { type Timeline, TimelineBuilder } from "./timeline.ts";

const left = new Curve();
const right = new Curve();
/** Solutions this far outside an interval are rounded into it. */
const MARGIN = HALF / DAY;

const daysOf = (from: number, to: number): number => (endOf(to) - startOf(from)) / DAY;

/** Loads the curves of the two units, and gives the instant that they count from. */
function loadPair(pair: Overlaps, a: Timeline, b: Timeline): number {
  const start = startOf(pair.from);
  left.load(a.kind, pair.left, pair.leftAt, start);
  right.load(b.kind, pair.right, pair.rightAt, start);
  return start;
}

/** Negative, zero or positive: how the loaded curves, which count from `start`, compare in the middle of an interval. */
function orderDuring(from: number, to: number, start: number): number {
  const middle = (startOf(from) - start + (endOf(to) - start)) / (2 * DAY);
  const difference = left.at(middle) - right.at(middle);
  return difference < 0 ? -1 : difference > 0 ? 1 : 0;
}

/** The two count as equal at each millisecond nearest to a solution; what lies between goes by its middle. */
export function compared(first: Timeline, second: Timeline, holds: (order: number) => boolean): Timeline {
  const [a, b] = aligned([first, second]);
  const result = new TimelineBuilder(BOOL);
  const outcomes = [Number(holds(-1)), Number(holds(0)), Number(holds(1))];
  for (const pair = new Overlaps(a, b); pair.advance(); ) {
    const start = loadPair(pair, a, b);
    const { to } = pair;
    let { from } = pair;
    const solutions = equalTimes(left, right, -MARGIN, daysOf(from, to) + MARGIN);
    for (let i = 0; i < solutions.length; i++) {
      const instant = start + Math.round(solutions[i] * DAY);
      if (!(instant >= from && instant <= to)) continue;
      result.merge(from, instant - HALF, outcomes[1 + orderDuring(from, instant - HALF, start)]);
      result.merge(instant, instant, outcomes[1]);
      from = instant + HALF;
    }
    result.merge(from, to, outcomes[1 + orderDuring(from, to, start)]);
  }
  return result.finish();
}

/** Applies a function to two moving bools, as 0 and 1, wherever both are defined. */
export function combined(a: Timeline, b: Timeline, combine: (x: number, y: number) => number): Timeline {
  const result = new TimelineBuilder(BOOL);
  for (const pair = new Overlaps(a, b); pair.advance(); ) {
    result.merge(pair.from, pair.to, combine(pair.left[pair.leftAt + 2], pair.right[pair.rightAt + 2]));
  }
  return result.finish();
}

/** Leaves the result in the first curve, or gives false if no curve is that result. */
export type Arithmetic = (p: Curve, q: Curve) => boolean;

const isZero = (curve: Curve): boolean => curve.isConstant && curve.c === 0;

export const summed =
  (sign: number): Arithmetic =>
  (p, q) => {
    if (isZero(q)) return true;
    if (p.root || (q.root && !(isZero(p) && sign > 0))) return false;
    p.a += sign * q.a;
    p.b += sign * q.b;
    p.c += sign * q.c;
    p.root = q.root;
    return true;
  };

/** The second curve must be constant. */
export const scaled: Arithmetic = (p, q) => {
  const factor = p.root ? q.c * q.c : q.c;
  p.a = p.a * factor + 0;
  p.b = p.b * factor + 0;
  p.c = p.c * factor + 0;
  return !(p.root && q.c < 0);
};

function dropConstantRoot(curve: Curve): Curve {
  if (curve.root && curve.isConstant) {
    curve.c = curve.at(0);
    curve.root = false;
  }
  return curve;
}

/** Undefined if some unit cannot hold its result. */
export function calculated(a: Timeline, b: Timeline, operation: Arithmetic): Timeline | undefined {
  const ofInts = a.kind === INT && b.kind === INT;
  const result = new TimelineBuilder(ofInts ? INT : REAL);
  for (const pair = new Overlaps(a, b); pair.advance(); ) {
    loadPair(pair, a, b);
    if (!operation(dropConstantRoot(left), dropConstantRoot(right))) return undefined;
    if (!ofInts) result.add(pair.from, pair.to, left.a, left.b, left.c, Number(left.root));
    else if (Number.isSafeInteger(left.c)) result.add(pair.from, pair.to, left.c);
    else return undefined;
  }
  return result.finish();
}

/** The days into a unit at which its curve may be least or greatest. */
function extremeTimes(curve: Curve, days: number): number[] {
  const { vertex } = curve;
  return vertex > 0 && vertex < days ? [0, vertex, days] : [0, days];
}

export function extremeOf(timeline: Timeline, pick: (a: number, b: number) => number): number | undefined {
  const { numbers, start, end, kind } = timeline;
  let extreme: number | undefined;
  for (let at = start; at < end; at += kind.stride) {
    left.load(kind, numbers, at, startOf(numbers[at]));
    for (const days of extremeTimes(left, daysOf(numbers[at], numbers[at + 1]))) {
      extreme = pick(left.at(days), extreme ?? left.at(days));
    }
  }
  return extreme;
}

type Solver = (curve: Curve, days: number) => readonly number[];

function whereValueIs(timeline: Timeline, value: number, solve: Solver, atOpenEnds: boolean): Timeline {
  const { numbers, start, end, kind } = timeline;
  const result = new TimelineBuilder(kind);
  for (let at = start; at < end; at += kind.stride) {
    const [from, to] = [numbers[at], numbers[at + 1]];
    if (left.load(kind, numbers, at, startOf(from)).isConstant) {
      if (!near(left.at(0), value)) continue;
      // The instant at the open end of the unit before may be this unit's first.
      if (from < result.next) result.pop();
      result.copy(numbers, at, at + kind.stride);
      continue;
    }
    const [first, last] = atOpenEnds ? [startOf(from), endOf(to)] : [from, to];
    for (const days of solve(left, daysOf(from, to))) {
      const instant = startOf(from) + Math.round(days * DAY);
      if (instant >= Math.max(first, result.next) && instant <= last) result.add(instant, instant, 0, 0, value);
    }
  }
  return result.finish();
}

/** The units that have the value throughout, and the instants at which other units of a moving real reach it. */
export function atValue(timeline: Timeline, value: number, atOpenEnds = true): Timeline {
  const level = Object.assign(new Curve(), { c: value });
  return whereValueIs(timeline, value, (curve, days) => equalTimes(curve, level, -MARGIN, days + MARGIN), atOpenEnds);
}

export function atExtreme(timeline: Timeline, pick: (a: number, b: number) => number): Timeline {
  const value = extremeOf(timeline, pick);
  if (value === undefined) return timeline;
  const solve: Solver = (curve, days) => extremeTimes(curve, days).filter((t) => near(curve.at(t), value));
  return whereValueIs(timeline, value, solve, true);
}

/** Whether some unit of a moving bool has this value. */
export function everIs({ numbers, start, end }: Timeline, value: boolean): boolean {
  for (let at = start; at < end; at += BOOL.stride) if ((numbers[at + 2] !== 0) === value) return true;
  return false;
}

export function integralOf({ numbers, start, end }: Timeline): number {
  let sum = 0;
  for (let at = start; at < end; at += REAL.stride) {
    sum += integral(left.load(REAL, numbers, at, startOf(numbers[at])), daysOf(numbers[at], numbers[at + 1]));
  }
  return sum;
}

/** A moving bool that has the value during some periods, and the opposite during the others. */
export function truthDuring(value: boolean, periods: Timeline, others: Timeline): Timeline {
  const result = new TimelineBuilder(BOOL);
  const marked = (times: Timeline, mark: boolean) => times.units.map(({ from, to }) => ({ from, to, mark }));
  const pieces = [...marked(periods, value), ...marked(others, !value)].sort((a, b) => a.from - b.from);
  for (const { from, to, mark } of pieces) result.merge(from, to, Number(mark));
  return result.finish();
}
