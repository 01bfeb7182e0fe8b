import { groupingCost, hashJoinCost } from "../costs/costs.ts";
import { type Column, test } from "../logical/expressions.ts";
import { equatedColumns } from "../logical/predicates.ts";
import { type Grouping, inputsOf, join, mayCopy, outputsOf, type Relation } from "../logical/relations.ts";
import { orderJoins } from "./order-joins.ts";
import type { Planning, Rule } from "./rule.ts";

/** The relation, and the inputs below it through which the column has come. Each has at least its values. */
function originsOf(column: Column, relation: Relation): Relation[] {
  const input = relation.kind === "union" ? undefined : inputsOf(relation).find((each) => outputsOf(each).has(column));
  return [relation, ...(input ? originsOf(column, input) : [])];
}

/** Columns of the relation's inner joins that equal this one, itself included. */
function equalsOf(column: Column, relation: Relation): Column[] {
  const pairs = originsOf(column, relation)
    .flatMap((origin) => (origin.kind === "join" && origin.type === "inner" ? origin.predicates : []))
    .map(equatedColumns);
  return [column, ...pairs.flatMap((pair) => (pair?.includes(column) ? pair.filter((other) => other !== column) : []))];
}

function bestReduction(groups: Grouping, other: Relation, pairs: readonly (readonly Column[])[], planning: Planning) {
  const { estimator } = planning;
  const rows = estimator.rows(groups.input);
  const fullCost = groupingCost(rows, estimator.rows(groups));
  const options = pairs.flatMap(([key, partner]) =>
    (groups.keys.includes(key) && outputsOf(other).has(partner) ? equalsOf(partner, other) : []).flatMap((column) =>
      originsOf(column, other)
        .filter((origin) => outputsOf(origin).has(column) && mayCopy(origin))
        .map((origin) => {
          const reduced = join("semi", groups.input, origin, [test("=", key, column)]);
          const kept = estimator.rows(reduced);
          const cost =
            estimator.work(origin) + hashJoinCost(rows, estimator.rows(origin), kept) + (fullCost * kept) / rows;
          return { reduced, cost };
        }),
    ),
  );
  const [best] = options.toSorted((a, b) => a.cost - b.cost);
  return best && best.cost < fullCost / 2 ? orderJoins(best.reduced, planning) : undefined;
}

/** Computes only the groups that a join will ask for, where their keys can be had cheaply beforehand. */
export const reduceGroupsBySemijoin: Rule = {
  name: "reduce-groups-by-semijoin",
  apply(relation, planning) {
    if (relation.kind !== "join" || relation.type === "full") return undefined;
    const pairs = relation.predicates.map(equatedColumns).flatMap((pair) => (pair ? [pair, pair.toReversed()] : []));
    const reduce = (side: Relation, other: Relation): Relation | undefined => {
      if (side.kind === "filter" || side.kind === "extend") {
        const input = reduce(side.input, other);
        return input && { ...side, input };
      }
      const input = side.kind === "grouping" ? bestReduction(side, other, pairs, planning) : undefined;
      return input && { ...(side as Grouping), input };
    };
    const right = reduce(relation.right, relation.left);
    if (right) return { ...relation, right };
    const left = relation.type === "inner" ? reduce(relation.left, relation.right) : undefined;
    return left && { ...relation, left };
  },
};
