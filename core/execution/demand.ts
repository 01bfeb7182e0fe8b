import { TUPLE_IDS } from "../algebra/call.ts";
import { type CallPlan, childrenOf, type FunctionPlan, freeParameters, isPure, type Plan } from "../types/plan.ts";
import { fieldsOf, type Type, tupleWithin } from "../types/type.ts";

/** The names of the attributes that are read from a tuple, stream or relation. Undefined stands for all. */
export type Needed = ReadonlySet<string> | undefined;

/** What a consumer wants of a plan. */
export interface Demand {
  readonly needed: Needed;
  /** It will read a stream to its end. */
  readonly drained: boolean;
}

export const EVERYTHING: Demand = { needed: undefined, drained: true };

/** Whether the call reads its streams to their ends, given whether its own is read to the end. */
export function drainsInputs(call: CallPlan, drained: boolean): boolean {
  const { pulls } = call.operator;
  return pulls === "all" || (drained && (pulls === "onDemand" || (pulls === "inStep" && isPure(call))));
}

function spelledOut(needed: Needed, type: Type): ReadonlySet<string> {
  const fields = fieldsOf(tupleWithin(type));
  if (!fields) return new Set();
  return needed ?? new Set([TUPLE_IDS, ...fields.map(([name]) => name)]);
}

/** The arguments and the items of argument lists, however nested. */
export function leavesOf(plans: readonly Plan[]): Plan[] {
  return plans.flatMap((plan) => (plan.kind === "list" ? leavesOf(plan.items) : [plan]));
}

const known = new WeakMap<CallPlan, Map<string, Needed>>();

/** The attributes that a call reads from its inputs, given those that are read from its result. */
export function neededByCall(call: CallPlan, neededOfResult: Needed): Needed {
  if ("field" in call.binding) return new Set([fieldsOf(call.args[0].type)?.[call.binding.field][0] as string]);
  const { reads } = call.operator;
  if (reads === undefined) return undefined;

  const passed = spelledOut(neededOfResult, call.type);
  // Without this, the work would double with each level of nested functions.
  const answers = known.get(call) ?? new Map<string, Needed>();
  known.set(call, answers);
  const question = [...passed].join();
  if (answers.has(question)) return answers.get(question);

  const leaves = leavesOf(call.args);
  const declared: ReadonlySet<string> = new Set(
    reads === "named"
      ? [...passed, ...leaves.flatMap((leaf) => (leaf.kind === "identifier" ? [leaf.name] : []))]
      : reads(call, passed),
  );
  const needed = new Set(declared);
  for (const leaf of leaves) {
    if (leaf.kind === "function") for (const name of neededByFunction(leaf, declared)) needed.add(name);
  }
  answers.set(question, needed);
  return needed;
}

/** The attributes that a function reads from its parameters, given those that are read from its result. */
export function neededByFunction(fn: FunctionPlan, neededOfResult?: Needed): Set<string> {
  const names = new Set<string>();
  function visit(plan: Plan, needed: Needed): void {
    const free = freeParameters(plan);
    if (!fn.parameters.some((parameter) => free.has(parameter))) return;
    if (plan.kind === "parameter") for (const name of spelledOut(needed, plan.type)) names.add(name);
    const below = plan.kind === "call" ? neededByCall(plan, needed) : plan.kind === "apply" ? undefined : needed;
    for (const child of childrenOf(plan)) visit(child, below);
  }
  visit(fn.body, neededOfResult);
  return names;
}
