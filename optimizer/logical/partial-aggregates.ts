import { type Column, copyColumn, type Expression, newColumn, strictCall } from "./expressions.ts";
import type { Aggregate } from "./relations.ts";

/** Aggregates in two steps: `partial` over parts of a group, `final` over those results, and then `results`. */
export interface TwoSteps {
  readonly partial: Aggregate[];
  readonly final: Aggregate[];
  readonly results: Map<Column, Expression>;
}

/** For each aggregate that can be computed in parts, the operator that combines them. */
const COMBINING: Record<string, string | undefined> = {
  count: "sum",
  countdefined: "sum",
  sum: "sum",
  sqlsum: "sqlsum",
  min: "min",
  max: "max",
};

/** Undefined if one of them needs its whole group at once. */
export function inTwoSteps(aggregates: readonly Aggregate[]): TwoSteps | undefined {
  const steps: TwoSteps = { partial: [], final: [], results: new Map() };
  const add = (aggregate: Aggregate): Column => {
    const { column, operator, argument, empty } = aggregate;
    const part = steps.partial.find((other) => other.operator === operator && other.argument === argument) ?? {
      ...aggregate,
      column: copyColumn(column),
    };
    if (!steps.partial.includes(part)) steps.partial.push(part);
    steps.final.push({ column, operator: COMBINING[operator] as string, argument: part.column, empty });
    return column;
  };
  for (const aggregate of aggregates) {
    const { column, operator, argument, distinct } = aggregate;
    if (distinct || !(operator === "avg" || Object.hasOwn(COMBINING, operator))) return undefined;
    if (operator !== "avg") add(aggregate);
    else {
      const total = add({ column: newColumn("Total", (argument as Column).type), operator: "sqlsum", argument });
      const count = add({ column: newColumn("Count", "int"), operator: "countdefined", argument, empty: 0 });
      steps.results.set(column, strictCall("/", "real", total, count));
    }
  }
  return steps;
}
