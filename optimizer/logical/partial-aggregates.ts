// What the planner may do with an aggregate follows from what its operator declares.

import { PlanBuilder, resolveCall } from "../../core/host.ts";
import { type Aggregation, type Context, stateTypesOf } from "../../core/index.ts";
import type { Estimator } from "../costs/estimates.ts";
import { fixedPlans } from "../physical/expressions.ts";
import { type Column, copyColumn, type Expression, newColumn, storedType, strictCall } from "./expressions.ts";
import { type Aggregate, argumentsOfAggregate, type Relation } from "./relations.ts";

/** Messages of the checker that name such an attribute are about an argument's type. */
export const ARGUMENT_PREFIX = "Argument_";

/** The operator on a stream with one attribute of each type, and constants. Throws a UserError if it does not take those. */
export function checkAggregate(
  operator: string,
  types: readonly string[],
  constants: readonly Expression[],
  context: Context,
) {
  const names = types.map((_, k) => ARGUMENT_PREFIX + k);
  const fields = types.length > 0 ? types.map((type, k) => [names[k], type]) : [[ARGUMENT_PREFIX, "int"]];
  const plans = new PlanBuilder(context);
  const args = [plans.parameter("rows", ["stream", ["tuple", fields]]), ...names.map((name) => plans.identifier(name))];
  const { type, binding } = resolveCall(operator, [...args, ...fixedPlans(constants, context)], context);
  return { type: type as string, aggregation: "run" in binding ? binding.aggregation : undefined };
}

const declared = new WeakMap<Aggregate, Aggregation | undefined>();

function declarationOf(aggregate: Aggregate, context: Context): Aggregation | undefined {
  if (!declared.has(aggregate)) {
    const types = argumentsOfAggregate(aggregate).map(({ type }) => storedType(type));
    declared.set(aggregate, checkAggregate(aggregate.operator, types, aggregate.constants ?? [], context).aggregation);
  }
  return declared.get(aggregate);
}

/** The types of its state's columns, and whether states may be merged in any order. Undefined if they cannot merge. */
export function mergingOf(aggregate: Aggregate, context: Context) {
  const aggregation = aggregate.distinct ? undefined : declarationOf(aggregate, context);
  const types = aggregation && stateTypesOf(aggregation, context.registry);
  return types && { types, anyOrder: aggregation.anyOrder === true };
}

/** Aggregates in two steps: `partial` over parts of a group, `final` over those results, and then `results`. */
export interface TwoSteps {
  readonly partial: Aggregate[];
  readonly final: Aggregate[];
  readonly results: Map<Column, Expression>;
}

interface Surroundings {
  readonly context: Context;
  readonly estimator: Estimator;
}

/**
 * For rules that put other operators between the steps, and so need results rather than states. Undefined unless the
 * results for parts of a group, in any order, give that for the whole.
 */
export function inTwoSteps(
  aggregates: readonly Aggregate[],
  input: Relation,
  planning: Surroundings,
): TwoSteps | undefined {
  const steps: TwoSteps = { partial: [], final: [], results: new Map() };
  const parts = aggregates.flatMap((aggregate) => {
    const { column, operator, argument, distinct } = aggregate;
    if (operator !== "avg" || distinct || !(argument?.type === "int" || argument?.type === "real")) return [aggregate];
    const [total, count] = [newColumn("Total", "real"), newColumn("Count", "int")];
    steps.results.set(column, strictCall("/", "real", total, count));
    return [
      { column: total, operator: argument.type === "int" ? "sqltotal" : "sqlsum", argument },
      { column: count, operator: "countdefined", argument, empty: 0 },
    ];
  });
  for (const aggregate of parts) {
    const { column, operator, argument, empty, distinct, moreArguments, constants } = aggregate;
    const aggregation = distinct || moreArguments || constants ? undefined : declarationOf(aggregate, planning.context);
    if (!aggregation?.combinedBy || !aggregation.anyOrder) return undefined;
    if ("record" in aggregation && partMayOverflow(aggregate, input, planning)) return undefined;
    const part = steps.partial.find((other) => other.operator === operator && other.argument === argument) ?? {
      ...aggregate,
      column: copyColumn(column),
    };
    if (!steps.partial.includes(part)) steps.partial.push(part);
    steps.final.push({ column, operator: aggregation.combinedBy, argument: part.column, empty });
  }
  return steps;
}

/** The sum of some whole numbers may be out of range although that of all is not. */
function partMayOverflow({ column, argument }: Aggregate, input: Relation, { estimator }: Surroundings): boolean {
  if (!argument || column.type !== "int") return false;
  const { least = 0, most = 0 } = estimator.lookup(input)(argument);
  return Math.max(-least, most) * estimator.rows(input) > Number.MAX_SAFE_INTEGER;
}
