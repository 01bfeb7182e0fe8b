import type { Context } from "../algebra/context.ts";
import { Cancelled, UserError } from "../errors.ts";
import { mapChildren, type Plan } from "../types/plan.ts";
import { PlanBuilder } from "../types/plan-builder.ts";
import { describeType, sameType } from "../types/type.ts";
import { blame } from "./blame.ts";
import { evaluate } from "./compiler.ts";

export interface Rewritten {
  readonly plan: Plan;
  /** The names of the rules that changed it. */
  readonly rules: readonly string[];
}

/** Guards against plug-in rules that undo each other. */
const MAX_STEPS = 100_000;

/** Applies the core's rules and the algebras' from the leaves up, until none applies. */
export function rewrite(plan: Plan, context: Context): Rewritten {
  const plans = new PlanBuilder(context);
  const rules = new Set<string>();
  const settled = new WeakSet<Plan>();
  let steps = 0;

  function* candidates(node: Plan): Generator<[name: string, replacement: Plan | undefined]> {
    yield ["inline-functions", inlineFunction(node, plans)];
    yield ["fold-constants", foldConstants(node, context)];
    if (node.kind !== "call") return;
    for (const rule of context.registry.rulesFor(node.operator)) {
      try {
        yield [rule.name, rule.apply(node, plans.for(rule))];
      } catch (error) {
        throw blame(error, node, context);
      }
    }
  }

  function fault(name: string, node: Plan, problem: string): Error {
    const { registry } = context;
    const rule = node.kind === "call" ? registry.rulesOn(node.name).find((each) => each.name === name) : undefined;
    if (!rule || !registry.isPlugIn(rule)) return new Error(`the rule ${name} ${problem}`);
    return new UserError(`the rule ${name} of ${registry.algebraOf(rule)?.name} ${problem}`, { span: node.span });
  }

  function step(node: Plan): Plan | undefined {
    for (const [name, replacement] of candidates(node)) {
      if (!replacement) continue;
      if (!replacement.type) throw fault(name, node, "gives something that is not a plan");
      if (!sameType(replacement.type, node.type)) {
        throw fault(name, node, `turns ${describeType(node.type)} into ${describeType(replacement.type)}`);
      }
      if (++steps > MAX_STEPS) throw fault(name, node, "applies without end");
      rules.add(name);
      return replacement;
    }
    return undefined;
  }

  function settle(start: Plan): Plan {
    let node = start;
    while (!settled.has(node) && !(node.kind === "call" && node.operator.quotesArguments === true)) {
      const quoted = node.kind === "call" && node.operator.quotesArguments ? node.args.at(-1) : undefined;
      node = mapChildren(node, (child) => (child === quoted ? child : settle(child)));
      const replacement = step(node);
      if (replacement) node = replacement;
      else settled.add(node);
    }
    return node;
  }

  return { plan: settle(plan), rules: [...rules] };
}

/** A function applied to arguments that cost nothing to repeat becomes its body, and so part of the caller's loop. */
function inlineFunction(plan: Plan, plans: PlanBuilder): Plan | undefined {
  const isTrivial = (argument: Plan): boolean =>
    argument.kind === "call"
      ? "field" in argument.binding && isTrivial(argument.args[0])
      : argument.kind === "constant" || argument.kind === "parameter" || argument.kind === "object";
  return plan.kind === "apply" && plan.args.every(isTrivial) ? plans.inline(plan.callee, ...plan.args) : undefined;
}

/** A scalar operator on constants and objects is computed once. One that fails is left, as no row may need it. */
function foldConstants(plan: Plan, context: Context): Plan | undefined {
  if (plan.kind !== "call" || "run" in plan.binding || plan.operator.volatile || plan.operator.effects)
    return undefined;
  const isKnown = ({ kind, type }: Plan): boolean =>
    (kind === "constant" || kind === "object") && context.registry.dataType(type) !== undefined;
  if (!plan.args.every(isKnown) || !context.registry.dataType(plan.type)) return undefined;
  try {
    return { kind: "constant", type: plan.type, value: evaluate(plan, context), span: plan.span };
  } catch (error) {
    if (error instanceof UserError && !(error instanceof Cancelled)) return undefined;
    throw error;
  }
}
