import type { Binding, Operator } from "../algebra/operator.ts";
import type { Span } from "../errors.ts";
import type { NestedList } from "../language/nested-list.ts";
import type { Type } from "./type.ts";

/** A type-checked expression. Plans never change; a rewrite makes new nodes. */
export type Plan =
  ConstantPlan | ObjectPlan | ParameterPlan | IdentifierPlan | ListPlan | FunctionPlan | ApplyPlan | CallPlan;

interface Node {
  readonly type: Type;
  readonly span?: Span | undefined;
}

/** Told apart by identity, not by name. */
export interface Parameter {
  readonly name: string;
  readonly type: Type;
}

export interface ConstantPlan extends Node {
  readonly kind: "constant";
  readonly value: unknown;
}

/** A database object. A stored function never shows as one: its expression stands in its place. */
export interface ObjectPlan extends Node {
  readonly kind: "object";
  readonly name: string;
}

export interface ParameterPlan extends Node {
  readonly kind: "parameter";
  readonly parameter: Parameter;
}

/** An attribute name or a flag. Its type is the name. */
export interface IdentifierPlan extends Node {
  readonly kind: "identifier";
  readonly name: string;
}

export interface ListPlan extends Node {
  readonly kind: "list";
  readonly items: readonly Plan[];
}

export interface FunctionPlan extends Node {
  readonly kind: "function";
  readonly parameters: readonly Parameter[];
  readonly body: Plan;
  /** The expression as the user wrote it, which is the value of a function object. */
  readonly source?: NestedList;
}

export interface ApplyPlan extends Node {
  readonly kind: "apply";
  readonly callee: FunctionPlan;
  readonly args: readonly Plan[];
}

export interface CallPlan extends Node {
  readonly kind: "call";
  /** The operator's own name, also where the script used an alias. */
  readonly name: string;
  readonly operator: Operator;
  readonly args: readonly Plan[];
  /** As bound while checking: good for looking at, but its `run` must not be called. */
  readonly binding: Binding;
  /** Where the operator's name stands. */
  readonly nameSpan?: Span | undefined;
}

export function isCall(plan: Plan | undefined, ...names: string[]): plan is CallPlan {
  return plan?.kind === "call" && names.includes(plan.name);
}

export function childrenOf(plan: Plan): readonly Plan[] {
  switch (plan.kind) {
    case "list":
      return plan.items;
    case "function":
      return [plan.body];
    case "apply":
      return [plan.callee, ...plan.args];
    case "call":
      return plan.args;
    default:
      return [];
  }
}

/** The plan with each child replaced by one of the same type; the plan itself if none changes. */
export function mapChildren(plan: Plan, replace: (child: Plan) => Plan): Plan {
  const before = childrenOf(plan);
  const after = before.map(replace);
  if (after.every((child, i) => child === before[i])) return plan;
  switch (plan.kind) {
    case "list":
      return { ...plan, items: after };
    case "function":
      return { ...plan, body: after[0] };
    case "apply":
      return { ...plan, callee: after[0] as FunctionPlan, args: after.slice(1) };
    case "call":
      return { ...plan, args: after };
    default:
      return plan;
  }
}

/** Replaces, from the top, every part for which `replace` gives a plan. */
export function substitute(plan: Plan, replace: (part: Plan) => Plan | undefined): Plan {
  return replace(plan) ?? mapChildren(plan, (child) => substitute(child, replace));
}

/** Whether the two are written alike and use the same parameters. Functions are the same only if identical. */
export function samePlan(a: Plan, b: Plan): boolean {
  if (a === b) return true;
  if (a.kind === "constant") return b.kind === "constant" && a.type === b.type && Object.is(a.value, b.value);
  if (a.kind === "parameter") return b.kind === "parameter" && a.parameter === b.parameter;
  if (a.kind === "object" || a.kind === "identifier") return b.kind === a.kind && a.name === b.name;
  if (a.kind !== "call" || b.kind !== "call" || a.operator !== b.operator) return false;
  return a.args.length === b.args.length && a.args.every((argument, i) => samePlan(argument, b.args[i]));
}

function remembered<T>(compute: (plan: Plan) => T): (plan: Plan) => T {
  const known = new WeakMap<Plan, T>();
  return (plan) => {
    if (!known.has(plan)) known.set(plan, compute(plan));
    return known.get(plan) as T;
  };
}

/** The parameters that the plan uses but does not declare. */
export const freeParameters: (plan: Plan) => ReadonlySet<Parameter> = remembered((plan) => {
  if (plan.kind === "parameter") return new Set([plan.parameter]);
  const free = new Set(childrenOf(plan).flatMap((child) => [...freeParameters(child)]));
  if (plan.kind === "function") for (const parameter of plan.parameters) free.delete(parameter);
  return free;
});

/** Whether the plan holds no volatile call and none with effects, so that it may be skipped, moved or repeated. */
export const isPure: (plan: Plan) => boolean = remembered(
  (plan) =>
    !(plan.kind === "call" && (plan.operator.volatile || plan.operator.effects)) && childrenOf(plan).every(isPure),
);
