import type { GroupFold } from "../../../core/index.ts";
import {
  type Aggregation,
  aggregatedAttributes,
  Batch,
  type Call,
  type CallPlan,
  type DataType,
  type FunctionPlan,
  freeParameters,
  isPure,
  type Plan,
  Schema,
  stateTypesOf,
  substitute,
  type Type,
} from "../../../core/index.ts";
import { RowView } from "../rules/row-view.ts";

/** An aggregate in a group function, with the steps between `group` and it turned into functions of one tuple. */
export interface GroupAggregate {
  readonly call: CallPlan;
  readonly aggregation: Aggregation;
  readonly condition: FunctionPlan | undefined;
  readonly value: FunctionPlan | undefined;
  readonly moreValues: readonly FunctionPlan[];
}

const aggregationIn = ({ binding }: CallPlan) => ("run" in binding ? binding.aggregation : undefined);

function asAggregate(plan: Plan, group: FunctionPlan, start: RowView): GroupAggregate | undefined {
  const declared = plan.kind === "call" && aggregationIn(plan);
  if (!declared || !isPure(plan) || plan.args.slice(1).some((argument) => freeParameters(argument).size > 0)) {
    return undefined;
  }
  const [parameter] = group.parameters;
  const isGroup = (part: Plan): boolean => part.kind === "parameter" && part.parameter === parameter;
  const viewOf = (part: Plan): RowView | undefined => {
    if (isGroup(part)) return start;
    if (part.kind !== "call" || part.args.length === 0) return undefined;
    if (part.args.slice(1).some((argument) => freeParameters(argument).has(parameter))) return undefined;
    return viewOf(part.args[0])?.after(part);
  };
  const view = viewOf(plan.args[0]);
  if (!view) return undefined;
  const hasValues = plan.args.slice(1).some(({ kind }) => kind !== "identifier");
  const aggregation = (hasValues && aggregationIn(start.plans.rebound(plan))) || declared;
  const [value, ...moreValues] = aggregatedAttributes(aggregation).map(({ name }) => view.attribute(name));
  return { call: plan, aggregation, condition: view.condition(), value, moreValues };
}

/** The aggregates in the functions, if these use their group in no other way. `start` shows the group's tuples. */
export function aggregatesIn(functions: readonly FunctionPlan[], start: RowView): GroupAggregate[] | undefined {
  const aggregates: GroupAggregate[] = [];
  let usesGroupOtherwise = false;
  for (const fn of functions) {
    substitute(fn.body, (part) => {
      const aggregate = asAggregate(part, fn, start);
      // One that depends on a parameter declared inside the function has no single value per group.
      const closed = [...freeParameters(part)].every(
        (free) => free === fn.parameters[0] || freeParameters(fn).has(free),
      );
      if (aggregate && closed) {
        aggregates.push(aggregate);
        return part;
      }
      if (part.kind === "parameter" && part.parameter === fn.parameters[0]) usesGroupOtherwise = true;
      return undefined;
    });
  }
  return usesGroupOtherwise || !functions.every(isPure) ? undefined : aggregates;
}

/** Folds all groups at once, without making a relation of each. Undefined if the functions need that. */
export function foldOfGroupFunctions(
  call: Call,
  functions: readonly FunctionPlan[],
  tuple: Type,
): GroupFold | undefined {
  const { plans } = call;
  const aggregates = aggregatesIn(functions, RowView.of(tuple, plans));
  if (!aggregates) return undefined;
  const states = new Schema(
    aggregates.map(({ call: { type } }, i) => ({
      name: `A${i}`,
      dataType: call.context.registry.dataType(type) as DataType,
    })),
  );
  const finishers = functions.map((fn) => {
    const finisher = plans.function([states.type], (row) =>
      substitute(fn.body, (part) => {
        const position = aggregates.findIndex((aggregate) => aggregate.call === part);
        return position < 0 ? undefined : plans.attribute(row, `A${position}`);
      }),
    );
    return call.argumentFor(finisher).function([states.type]);
  });

  const stored = aggregates.map(({ aggregation }) => stateTypesOf(aggregation, call.context.registry));
  const bytes = aggregates.map(({ aggregation }, i) => {
    if ("start" in aggregation) return OBJECT_BYTES * (stored[i]?.length ?? 1);
    return 8 + 8 * (stored[i]?.length ?? 2);
  });
  return call.portable<GroupFold>({
    bytesPerGroup: bytes.reduce((sum, each) => sum + each, 0),
    isLight: aggregates.every(({ aggregation }) => aggregation.isLight || !("start" in aggregation)),
    stateTypes: stored.every((types) => types !== undefined) ? stored.flat() : undefined,
    results: (batch) =>
      Batch.ofColumns(
        batch.length,
        finishers.map((finisher) => finisher.map(batch)),
      ),
    start: call.aggregates(tuple, aggregates),
  });
}

const OBJECT_BYTES = 96;

export const stateBytes = ({ layout }: DataType): number => (layout === "int" || layout === "real" ? 24 : OBJECT_BYTES);
