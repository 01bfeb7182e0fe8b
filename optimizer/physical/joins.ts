// The join algorithms, for two inputs that are in the same place.

import { streamType } from "../../core/index.ts";
import { boxJoinCost, nestedLoopCost } from "../costs/costs.ts";
import { ifAccepted, isServed } from "../costs/index-choice.ts";
import {
  coalesce,
  constant,
  type Expression,
  integer,
  isNull,
  isVolatile,
  lenientCall,
  storedType,
  test,
  usesAny,
  usesOnly,
} from "../logical/expressions.ts";
import { asKeyPair, type KeyPair } from "../logical/predicates.ts";
import { type Join, outputsOf } from "../logical/relations.ts";
import { bytesOf, described, type Flow, type Joined } from "./flow.ts";
import { HASH_JOINS } from "./join-operators.ts";
import { mergeJoin } from "./merge-joins.ts";
import { nearJoin } from "./near-joins.ts";
import type { Planner } from "./planner.ts";
import { inBestOrder } from "./predicate-order.ts";

/** A join's predicates, with the equalities that can be hashed set apart. */
export interface Condition {
  readonly keys: readonly KeyPair[];
  readonly residual: readonly Expression[];
}

export function conditionOf({ left, right, predicates }: Join): Condition {
  const pairs = predicates.map((predicate) => asKeyPair(predicate, outputsOf(left), outputsOf(right)));
  return { keys: pairs.filter((pair) => pair !== undefined), residual: predicates.filter((_, i) => !pairs[i]) };
}

/** What a test of geometries costs, in comparisons of numbers. */
const COSTLY_PREDICATE = 20;

const FILLERS: Record<string, unknown> = {
  int: 0,
  real: 0,
  instant: 0,
  duration: 0,
  bool: false,
  string: "",
  text: "",
};

/** NULL keys match nothing. Where they should, a filler stands in, and a second key tells it from the real value.
 * A type without a filler is joined by its hash, and then compared. */
function withoutNullSafeKeys({ keys, residual }: Condition): Condition {
  const canFill = ({ left }: KeyPair) => Object.hasOwn(FILLERS, left.type);
  const each = (pair: KeyPair, make: (side: Expression) => Expression): KeyPair => ({
    left: make(pair.left),
    right: make(pair.right),
    nullSafe: false,
  });
  const filled = (side: Expression) => coalesce(side, constant(side.type, FILLERS[side.type]));
  const hashed = (side: Expression) => filled(lenientCall("hashvalue", "int", [side, integer(2 ** 30)]));
  return {
    keys: keys.flatMap((pair) =>
      !pair.nullSafe ? [pair] : canFill(pair) ? [each(pair, filled), each(pair, isNull)] : [each(pair, hashed)],
    ),
    residual: [
      ...residual,
      ...keys.filter((pair) => pair.nullSafe && !canFill(pair)).map(({ left, right }) => test("same", left, right)),
    ],
  };
}

export interface JoinInputs {
  readonly left: Flow;
  readonly right: Flow;
  readonly condition: Condition;
  /** The input to hold in memory. Default: the smaller. */
  readonly build?: "left" | "right";
  /** How the inputs came together, for `explain`. */
  readonly strategy?: string;
}

/** The result has the job of the first input that has one. */
export function joinInPlace(relation: Join, inputs: JoinInputs, planner: Planner): Flow {
  const { flow, algorithm } =
    mergeJoin(relation, inputs, planner) ??
    nearJoin(relation, inputs, planner) ??
    streamJoin(relation, inputs, planner) ??
    hashJoin(relation, inputs, planner);
  const label = [inputs.strategy, algorithm, relation.type === "inner" ? "" : relation.type, "join"]
    .filter(Boolean)
    .join(" ");
  const job = inputs.left.job ?? inputs.right.job;
  return described({ ...flow, job }, label, planner.estimator.rows(relation), [inputs.left, inputs.right]);
}

function hashJoin(relation: Join, inputs: JoinInputs, { writer, estimator }: Planner): Joined {
  const { type, mark, comparison } = relation;
  const { keys: equalities, residual } = withoutNullSafeKeys(inputs.condition);
  const sought = comparison && asKeyPair(comparison, outputsOf(relation.left), outputsOf(relation.right));
  const keys = sought ? [...equalities, sought] : equalities;
  const [left, leftKeys] = writer.withColumns(
    inputs.left,
    keys.map((pair) => pair.left),
  );
  const [right, rightKeys] = writer.withColumns(
    inputs.right,
    keys.map((pair) => pair.right),
  );

  const [plain, exchanged] = HASH_JOINS[type];
  const weight = (flow: Flow) => bytesOf(flow) / 4 + 20 * flow.step.rows;
  const buildsLeft = exchanged !== undefined && (inputs.build ? inputs.build === "left" : weight(left) < weight(right));
  const [first, second] = buildsLeft ? [right, left] : [left, right];
  const lists = buildsLeft ? [rightKeys, leftKeys] : [leftKeys, rightKeys];
  const predicate = writer.predicate(
    [first, second],
    inBestOrder(residual, estimator.lookup(relation.left, relation.right)),
  );
  const operator = sought ? "injoin" : buildsLeft ? exchanged : plain;
  return {
    flow: writer.piped(first, operator, second, ...lists, predicate, ...(mark ? [mark] : [])),
    algorithm: keys.length > 0 ? "hash" : "nested-loop",
  };
}

/** For a predicate that some kind of index serves, by an operator that builds one for the occasion. */
function streamJoin(
  relation: Join,
  { left, right, condition }: JoinInputs,
  { writer, context }: Planner,
): Joined | undefined {
  const [a, b] = [left.step.rows, right.step.rows];
  if (
    relation.type !== "inner" ||
    condition.keys.length > 0 ||
    boxJoinCost(a, b) >= nestedLoopCost(a, b) * COSTLY_PREDICATE
  )
    return undefined;
  const isFrom = (flow: Flow) => (side: Expression) =>
    usesAny(side, new Set(flow.columns)) && usesOnly(side, new Set(flow.columns));
  const streamOf = (name: string, { type }: Expression) =>
    writer.plans.parameter(name, streamType(["tuple", [[name, storedType(type)]]]));
  for (const predicate of condition.residual) {
    if (predicate.kind !== "call" || predicate.args.length !== 2 || isVolatile(predicate)) continue;
    const [x, y] = [left, right].map((flow) => predicate.args.find(isFrom(flow)));
    if (!x || !y) continue;
    const operator = context.registry.algebras
      .flatMap(({ indexes }) => indexes ?? [])
      .find(
        ({ streamJoin, searches }) => streamJoin && searches.some((each) => isServed(each, predicate.name, predicate)),
      )?.streamJoin;
    if (!operator || !ifAccepted(() => writer.callNamed(operator, streamOf("A", x), streamOf("B", y), "A", "B")))
      continue;
    const [[first, [p]], [second, [q]]] = [writer.withColumns(left, [x]), writer.withColumns(right, [y])];
    const candidates = writer.continued(first, writer.callNamed(operator, first, second, p, q));
    return { flow: writer.filter(candidates, condition.residual), algorithm: "temporary index" };
  }
  return undefined;
}
