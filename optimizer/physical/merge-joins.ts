import { hashJoinCost, mergeJoinCost, sortCost } from "../costs/costs.ts";
import { type Column, newColumn, test } from "../logical/expressions.ts";
import { type Join, join } from "../logical/relations.ts";
import { whyUnique } from "../logical/uniqueness.ts";
import type { Flow, Joined } from "./flow.ts";
import type { JoinInputs } from "./joins.ts";
import type { Planner } from "./planner.ts";
import { inBestOrder } from "./predicate-order.ts";

/** Where an input is in the order of a key already. The other is sorted if need be. Undefined if hashing is cheaper. */
export function mergeJoin(
  relation: Join,
  { left, right, condition }: JoinInputs,
  planner: Planner,
): Joined | undefined {
  const { writer, estimator } = planner;
  if (relation.type !== "inner" && relation.type !== "semi") return undefined;
  const [a, b] = [left.step.rows, right.step.rows];
  const options = condition.keys.flatMap((pair) => {
    const keys = [pair.left, pair.right].filter((side) => side.kind === "column");
    const unsorted = [left, right].filter((flow, i) => !writer.ascending(flow).includes(keys[i]));
    if (pair.nullSafe || keys.length < 2 || unsorted.length > 1) return [];
    const matches = estimator.rows(join("inner", relation.left, relation.right, [test("=", ...keys)]));
    return [{ pair, keys, cost: mergeJoinCost(a, b, matches) + sortCost(unsorted[0]?.step.rows ?? 0) }];
  });
  const [best] = options.sort((x, y) => x.cost - y.cost);
  if (!best || best.cost >= hashJoinCost(a, b, estimator.rows(relation))) return undefined;

  const { keys } = best;
  const inOrder = (flow: Flow, key: Column): Flow =>
    writer.ascending(flow).includes(key) ? flow : writer.piped(flow, "sortby", [key]);
  const [first, second] = [inOrder(left, keys[0]), inOrder(right, keys[1])];
  const otherKeys = condition.keys
    .filter((pair) => pair !== best.pair)
    .map((pair) => test(pair.nullSafe ? "same" : "=", pair.left, pair.right));
  const residual = inBestOrder([...otherKeys, ...condition.residual], estimator.lookup(relation.left, relation.right));
  const merged = (outer: Flow) => writer.filter(writer.piped(outer, "mergejoin", second, ...keys), residual);
  if (relation.type === "inner") return { flow: merged(first), algorithm: "merge" };

  const leftOnly = (flow: Flow): Joined => ({ flow: writer.project(flow, new Set(left.columns)), algorithm: "merge" });
  const unique = whyUnique(relation.right, new Set([keys[1]]));
  writer.assumptions.push(...(unique ?? []));
  if (unique) return leftOnly(merged(first));

  // The partners of a left row follow each other, so all but the first go as duplicates of its number.
  const number = newColumn("RowNumber", "int");
  return leftOnly(writer.piped(merged(writer.piped(first, "addcounter", number, 1)), "krdup", [number]));
}
