// The sorts of step that the rules rearrange, told by what their operators declare.

import {
  attributeNamesOf,
  type CallPlan,
  copiesIn,
  declaredBy,
  isStream,
  type OrderKey,
  type Plan,
  type PlanBuilder,
  sameType,
} from "../../../core/index.ts";

export const itemsOf = (list: Plan): readonly Plan[] => (list.kind === "list" ? list.items : []);

/** The name in an identifier, or at the head of `A desc` or `A: value`. */
export function nameIn(plan: Plan): string {
  return plan.kind === "identifier" ? plan.name : nameIn(itemsOf(plan)[0]);
}

/** What the call declares, if it passes on every tuple of its first argument and may be replaced. */
function replaceable(plan: Plan, { context }: PlanBuilder) {
  if (plan.kind !== "call" || plan.operator.volatile || plan.operator.effects || !isStream(plan.type)) return undefined;
  const { keeps, makes } = declaredBy(plan, context);
  return keeps?.everyTuple && keeps.nothingElse && !keeps.from ? { call: plan, keeps, makes } : undefined;
}

export interface Reshaping {
  readonly call: CallPlan;
  /** A stream, or a relation that it scans. */
  readonly input: Plan;
  /** The list of `Name: function`; missing if it only picks attributes. */
  readonly computed: Plan | undefined;
}

/** A step like `feed`, `project` or `extend`: each attribute of a tuple is computed, or kept under its name. */
export function asReshaping(plan: Plan, plans: PlanBuilder): Reshaping | undefined {
  const step = replaceable(plan, plans);
  if (!step?.keeps.order) return undefined;
  const { call, keeps } = step;
  const computed = keeps.computes === undefined ? undefined : call.args[keeps.computes];
  const defined = computed ? itemsOf(computed).map(nameIn) : [];
  const copies = copiesIn(call, plans.context);
  const isKnown = (name: string) => copies.get(name) === name || defined.includes(name);
  return attributeNamesOf(call).every(isKnown) ? { call, input: call.args[0], computed } : undefined;
}

/** A step that only sorts a stream. */
export function asSorting(plan: Plan, plans: PlanBuilder): { input: Plan; order: readonly OrderKey[] } | undefined {
  const step = replaceable(plan, plans);
  const order = step?.makes.order;
  return order && sameType(plan.type, step.call.args[0].type) ? { input: step.call.args[0], order } : undefined;
}

/** The step on another input of the same type. */
export const onInput = (call: CallPlan, input: Plan): CallPlan => ({ ...call, args: call.args.with(0, input) });

/** As `sortby` takes it. */
export const orderList = (order: readonly OrderKey[], plans: PlanBuilder): Plan =>
  plans.list(
    order.map(({ attribute, descending }) =>
      descending ? plans.labelled(attribute, plans.identifier("desc")) : plans.identifier(attribute),
    ),
  );
