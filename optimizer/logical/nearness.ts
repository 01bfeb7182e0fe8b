// What predicates say about how near in space and time the partners of a join must be.

import { WGS84 } from "../../algebras/geodesy/index.ts";
import {
  type Column,
  constant,
  type Expression,
  isComparison,
  isFixed,
  isVolatile,
  keyOf,
  MIRRORED,
  usesAny,
  usesOnly,
} from "./expressions.ts";

/** The distance of two geometries or trips. */
export interface Measure {
  readonly operands: readonly Expression[];
  readonly geoid: Expression | undefined;
}

export interface NearTest extends Measure {
  readonly distance: Expression;
}

/** The columns of a join's left and right input. */
export type Sides = readonly [ReadonlySet<Column>, ReadonlySet<Column>];

function declared(expression: Expression, type: string): NearTest | undefined {
  if (expression.kind !== "call" || expression.type !== type || !expression.proximity) return undefined;
  const { args, proximity } = expression;
  const operands = args.slice(0, 2);
  const implied = operands.some(({ type }) => type === "geography") ? constant("geoid", WGS84) : undefined;
  const [distance = constant("real", 0), geoid = implied] = [proximity.distance, proximity.geoid].map(
    (at = -1): Expression | undefined => args[at],
  );
  const isUsable = !isVolatile(expression) && (!geoid || (geoid.type === "geoid" && isFixed(geoid)));
  return isUsable && isNumber(distance) ? { operands, geoid, distance } : undefined;
}

const isNumber = ({ type }: Expression): boolean => type === "int" || type === "real";

export const asMeasure = (expression: Expression): Measure | undefined => declared(expression, "real");

/** A predicate that declares a distance, or an upper limit on a measure. */
export function asNearTest(predicate: Expression): NearTest | undefined {
  if (!isComparison(predicate)) return declared(predicate, "bool");
  const [small, large] = predicate.name.startsWith(">") ? predicate.args.toReversed() : predicate.args;
  const measure = predicate.name === "#" ? undefined : asMeasure(small);
  return measure && isNumber(large) && !isVolatile(large) ? { ...measure, distance: large } : undefined;
}

/** The input that alone gives the value; -1 if there is none. */
export const sideOf = (value: Expression, sides: Sides): number =>
  isVolatile(value) ? -1 : sides.findIndex((columns) => usesAny(value, columns) && usesOnly(value, columns));

/** The one from the left input and the one from the right. */
export function oneFromEach(values: readonly Expression[], sides: Sides): Expression[] | undefined {
  const [first, second] = values.map((value) => sideOf(value, sides));
  return first < 0 || first + second !== 1 ? undefined : first === 0 ? [...values] : values.toReversed();
}

/** `early <= late + slack` */
interface Precedence {
  readonly early: Expression;
  readonly late: Expression;
  readonly slack: number;
  readonly isEquality?: boolean;
  /** The same without slack, as it was written. */
  readonly written?: Precedence;
}

const numberIn = (value: Expression | undefined): number =>
  value?.kind === "constant" && typeof value.value === "number" ? value.value : Number.NaN;

const argumentsIf = (value: Expression, name: string): readonly Expression[] =>
  value.kind === "call" && !value.own && value.name === name ? value.args : [];

/** The value as something and a constant that is added to it. */
function withoutOffset(value: Expression): [Expression, number] {
  for (const [name, sign] of [["+", 1] as const, ["-", -1] as const]) {
    const [subject, offset] = argumentsIf(value, name);
    const fits = subject?.type === value.type && (value.type !== "instant" || offset.type === "duration");
    if (fits && Number.isFinite(numberIn(offset))) return [subject, sign * numberIn(offset)];
  }
  return [value, 0];
}

/** What follows from `sign * value <= limit`, for a difference that may be taken as absolute or in seconds. */
function limitedDifference(value: Expression, sign: number, limit: number): Precedence[] {
  const [absolute] = argumentsIf(value, "abs");
  if (absolute) return sign < 0 ? [] : [1, -1].flatMap((each) => limitedDifference(absolute, each, limit));
  const [period, field] = argumentsIf(value, "sqlextractreal");
  if (period?.type === "duration" && field.kind === "constant" && field.value === "epoch")
    return limitedDifference(period, sign, Math.ceil(limit * 1000));
  const [a, b] = argumentsIf(value, "-");
  if (!a || !areOnOneScale(a, b) || (a.type === "instant") !== (value.type === "duration")) return [];
  return [sign > 0 ? { early: a, late: b, slack: limit } : { early: b, late: a, slack: limit }];
}

const areOnOneScale = (a: Expression, b: Expression): boolean =>
  (a.type === "instant" && b.type === "instant") || (isNumber(a) && isNumber(b));

function precedencesIn(predicate: Expression): Precedence[] {
  if (!isComparison(predicate) || predicate.name === "#") return [];
  const atMost = (early: Expression, late: Expression): Precedence[] => {
    if (Number.isFinite(numberIn(late))) return limitedDifference(early, 1, numberIn(late));
    if (Number.isFinite(numberIn(early))) return limitedDifference(late, -1, -numberIn(early));
    if (!areOnOneScale(early, late)) return [];
    const [[first, added], [second, more]] = [withoutOffset(early), withoutOffset(late)];
    const isEquality = predicate.name === "=";
    return [{ early: first, late: second, slack: more - added, isEquality, written: { early, late, slack: 0 } }];
  };
  const [a, b] = predicate.args;
  const rises = (name: string) => name === "=" || name.startsWith("<");
  return [...(rises(predicate.name) ? atMost(a, b) : []), ...(rises(MIRRORED[predicate.name]) ? atMost(b, a) : [])];
}

/** The intervals of two partners come within the lag of each other. Any number may serve as the time. */
export interface TimeWindow {
  /** For each input the start and the end, or just one for both. */
  readonly times: readonly (readonly Expression[])[];
  readonly lag: Expression;
}

export function timeWindowOf(predicates: readonly Expression[], sides: Sides): TimeWindow | undefined {
  const all = predicates.flatMap(precedencesIn);
  const [forth, back] = [0, 1].map((side) =>
    all.filter(({ early, late }) => sideOf(early, sides) === side && sideOf(late, sides) === 1 - side),
  );
  const options = forth.flatMap((first) =>
    back.flatMap((second) => {
      const shared = [keyOf(first.early) === keyOf(second.late), keyOf(first.late) === keyOf(second.early)];
      const isTime = first.early.type === "instant";
      if (!areOnOneScale(first.early, second.early) || !(isTime || shared.includes(true))) return [];
      // A window is likely to say more than an equality, which is often of a day or a kind.
      const rank =
        8 * Number(!first.isEquality && !second.isEquality) + 4 * Number(isTime) + shared.filter(Boolean).length;
      return { first, second, rank, width: first.slack + second.slack };
    }),
  );
  const [best] = options.sort((a, b) => b.rank - a.rank || a.width - b.width);
  if (!best) return undefined;
  // One lag for both directions would be far too wide for a window that lies to one side.
  const isAside = Math.min(best.first.slack, best.second.slack) < -best.width;
  const [first, second] = [best.first, best.second].map((each) => (isAside && each.written) || each);
  const interval = (from: Expression, to: Expression) => (keyOf(from) === keyOf(to) ? [from] : [from, to]);
  return {
    times: [interval(first.early, second.late), interval(second.early, first.late)],
    lag: constant(first.early.type === "instant" ? "duration" : "real", Math.max(first.slack, second.slack, 0)),
  };
}
