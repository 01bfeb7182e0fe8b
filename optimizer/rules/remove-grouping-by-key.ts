import type { Assumption } from "../catalog.ts";
import { choice, coalesce, constant, type Expression, integer, isNull } from "../logical/expressions.ts";
import { type Aggregate, extend, type Grouping, type Relation } from "../logical/relations.ts";
import { whyUnique } from "../logical/uniqueness.ts";
import type { Rule } from "./rule.ts";

/** The aggregate of one row. */
function ofOneRow({ column, operator, argument }: Aggregate): Expression | undefined {
  if (!argument) return integer(1);
  if (operator === "countdefined") return choice(isNull(argument), integer(0), integer(1));
  if (operator === "sum") return coalesce(argument, constant(column.type, 0));
  return ["sqlsum", "min", "max"].includes(operator) ? argument : undefined;
}

export function withoutGrouping({
  input,
  keys,
  aggregates,
}: Grouping): { relation: Relation; assumptions: Assumption[] } | undefined {
  const values = aggregates.map(ofOneRow).filter((value) => value !== undefined);
  const assumptions =
    keys.length > 0 && values.length === aggregates.length ? whyUnique(input, new Set(keys)) : undefined;
  return (
    assumptions && {
      relation: extend(
        input,
        aggregates.map(({ column }, i) => [column, values[i]]),
      ),
      assumptions,
    }
  );
}

/** Where the keys tell all rows apart, each row is its own group. */
export const removeGroupingByKey: Rule = {
  name: "remove-grouping-by-key",
  apply(relation, planning) {
    const simpler = relation.kind === "grouping" ? withoutGrouping(relation) : undefined;
    planning.assumptions.push(...(simpler?.assumptions ?? []));
    return simpler?.relation;
  },
};
