import { type Column, split } from "../logical/expressions.ts";
import { inTwoSteps } from "../logical/partial-aggregates.ts";
import { extend, grouping } from "../logical/relations.ts";
import type { Rule } from "./rule.ts";

/** Aggregates of the distinct values of one column are plain ones over a grouping by that column. */
export const groupDistinctValues: Rule = {
  name: "group-distinct-values",
  apply(relation) {
    if (relation.kind !== "grouping") return undefined;
    const { input, keys } = relation;
    const [distinct, plain] = split(relation.aggregates, (aggregate) => aggregate.distinct === true);
    const steps = inTwoSteps(plain);
    if (!steps || new Set(distinct.map(({ argument }) => argument)).size !== 1) return undefined;
    const values = grouping(input, [...keys, distinct[0].argument as Column], steps.partial);
    const aggregates = [...steps.final, ...distinct.map((aggregate) => ({ ...aggregate, distinct: false }))];
    return extend(grouping(values, keys, aggregates), steps.results);
  },
};
