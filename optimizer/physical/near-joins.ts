// Joins on nearness, through an index on space and time that is made for the occasion.

import { type Column, type Expression, isFixed, test } from "../logical/expressions.ts";
import { asNearTest, type Measure, oneFromEach, type Sides, sideOf, timeWindowOf } from "../logical/nearness.ts";
import { type Join, join, outputsOf } from "../logical/relations.ts";
import { ExpressionWriter } from "./expressions.ts";
import type { Flow, Joined } from "./flow.ts";
import { HASH_JOINS } from "./join-operators.ts";
import type { Condition, JoinInputs } from "./joins.ts";
import type { Planner } from "./planner.ts";
import { inBestOrder } from "./predicate-order.ts";
import type { Operand, Writer } from "./writer.ts";

/** Where equal keys leave no more partners than this, testing them all is faster than a search. */
const FEW_PARTNERS = 16;

/** What an operator needs to know to find the neighbours of a row. */
export interface Vicinity {
  /** For each input the geometry or trip, and then its times. */
  readonly places: readonly (readonly Expression[])[];
  /** The geoid and the lag, as far as there are any. */
  readonly options: readonly Expression[];
}

export interface Nearness extends Vicinity {
  /** The same for all rows, or from one input. */
  readonly distance: Expression;
  readonly distanceSide: number;
}

export const sidesOf = ({ left, right }: Join): Sides => [outputsOf(left), outputsOf(right)];

export function vicinityOf(relation: Join, { operands, geoid }: Measure): Vicinity | undefined {
  const shapes = oneFromEach(operands, sidesOf(relation));
  const window = timeWindowOf(relation.predicates, sidesOf(relation));
  const places = shapes?.map((shape, side) => [shape, ...(window?.times[side] ?? [])]);
  return places && { places, options: [geoid, window?.lag].filter((option) => option !== undefined) };
}

const equalitiesOf = ({ keys }: Condition): Expression[] =>
  keys.map(({ left, right, nullSafe }) => test(nullSafe ? "same" : "=", left, right));

export function hasSharpKeys({ left, right }: Join, keys: readonly Expression[], { estimator }: Planner): boolean {
  const pairs = estimator.rows(join("inner", left, right, keys));
  return keys.length > 0 && pairs <= FEW_PARTNERS * Math.max(estimator.rows(left), estimator.rows(right));
}

/** Undefined unless a search for neighbours is the way to run this join. */
export function nearnessOf(relation: Join, condition: Condition, planner: Planner): Nearness | undefined {
  const [first] = relation.predicates.flatMap((predicate) => {
    const near = asNearTest(predicate);
    const vicinity = near && vicinityOf(relation, near);
    if (!vicinity) return [];
    const distanceSide = sideOf(near.distance, sidesOf(relation));
    return distanceSide >= 0 || isFixed(near.distance) ? { ...vicinity, distance: near.distance, distanceSide } : [];
  });
  const isKeyed = () => hasSharpKeys(relation, keysIn(relation, condition), planner);
  return first && !relation.comparison && !isKeyed() ? first : undefined;
}

/** As the relation has them, since the statistics know nothing of the columns that a shuffle has computed. */
const keysIn = ({ predicates }: Join, { residual }: Condition): Expression[] =>
  predicates.filter((predicate) => !residual.includes(predicate));

export const fixedOperands = (values: readonly Expression[], { context }: Writer): Operand[] =>
  values.map(new ExpressionWriter(context).value);

/** The flow of one input with its place as columns, and the distance as an operand if that can be one here. */
export function withPlace(flow: Flow, side: number, nearness: Nearness, writer: Writer): [Flow, Column[], Operand?] {
  const { places, distance, distanceSide } = nearness;
  const [extended, columns] = writer.withColumns(flow, [...places[side], ...(distanceSide === side ? [distance] : [])]);
  const [radius] = distanceSide < 0 ? fixedOperands([distance], writer) : columns.slice(places[side].length);
  return [extended, columns.slice(0, places[side].length), radius];
}

export function nearJoin(relation: Join, inputs: JoinInputs, planner: Planner): Joined | undefined {
  const { writer, estimator } = planner;
  const { condition, build } = inputs;
  const nearness = nearnessOf(relation, condition, planner);
  if (!nearness) return undefined;
  const sides = [inputs.left, inputs.right].map((flow, side) => withPlace(flow, side, nearness, writer));
  const [plain, exchanged] = HASH_JOINS[relation.type];
  // The search for a row that needs only one partner ends early, which is worth a larger index.
  const isSmaller = inputs.left.step.rows * (["semi", "anti"].includes(relation.type) ? 8 : 1) < inputs.right.step.rows;
  const buildsLeft = exchanged !== undefined && (build ? build === "left" : isSmaller);
  const [[first, a, radius], [second, b, otherRadius]] = buildsLeft ? sides.toReversed() : sides;
  const name = buildsLeft ? exchanged : plain;
  const tests = [...equalitiesOf(condition), ...condition.residual];
  const flow = writer.piped(
    first,
    name === "innerjoin" ? "nearjoin" : `near${name}`,
    second,
    a,
    b,
    [(radius ?? otherRadius) as Operand, ...fixedOperands(nearness.options, writer)],
    writer.predicate([first, second], inBestOrder(tests, estimator.lookup(relation.left, relation.right))),
    ...(relation.mark ? [relation.mark] : []),
  );
  return { flow, algorithm: "temporary index" };
}
