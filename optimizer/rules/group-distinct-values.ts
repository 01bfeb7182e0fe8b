import { split } from "../logical/expressions.ts";
import { inTwoSteps } from "../logical/partial-aggregates.ts";
import { argumentsOfAggregate, extend, grouping } from "../logical/relations.ts";
import type { Rule } from "./rule.ts";

/** Aggregates of the distinct values of one column are plain ones over a grouping by that column. */
export const groupDistinctValues: Rule = {
  name: "group-distinct-values",
  apply(relation, planning) {
    if (relation.kind !== "grouping") return undefined;
    const { input, keys } = relation;
    const [distinct, plain] = split(relation.aggregates, (aggregate) => aggregate.distinct === true);
    const lists = distinct.map(argumentsOfAggregate);
    if (new Set(lists.map((columns) => columns.map(({ id }) => id).join())).size !== 1) return undefined;
    const steps = inTwoSteps(plain, input, planning);
    if (!steps) return undefined;
    const values = grouping(input, [...keys, ...lists[0]], steps.partial);
    const aggregates = [...steps.final, ...distinct.map((aggregate) => ({ ...aggregate, distinct: false }))];
    return extend(grouping(values, keys, aggregates), steps.results);
  },
};
