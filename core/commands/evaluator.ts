import { assumptions } from "../algebra/assumptions.ts";
import type { Context } from "../algebra/context.ts";
import { UserError } from "../errors.ts";
import { evaluate } from "../execution/compiler.ts";
import { type Rewritten, rewrite } from "../execution/rewrite.ts";
import type { Part } from "../language/command-forms.ts";
import type { Query } from "../scopes/query.ts";
import { checkExpression } from "../types/checker.ts";
import { childrenOf, isPure, type Plan } from "../types/plan.ts";
import { declaredBy } from "../types/properties.ts";
import { constructorName, fieldsOf, isStream, unwrap } from "../types/type.ts";
import type { Shape, TypedValue } from "./result.ts";
import type { Workspace } from "./workspace.ts";

/** An expression that may come with its typed plan, which then counts instead of the list; or a command that ends in one. */
export type Planned = Part & {
  readonly plan?: (() => Plan) | undefined;
  /** Those of the last plan that was given. */
  readonly headings?: (() => Shape["headings"]) | undefined;
};

/** Whether an operator with effects is given a value that can be changed in place, or an object to replace. */
function mayWrite(plan: Plan, context: Context): boolean {
  if (isPure(plan)) return false;
  const changesInPlace = ({ type }: Plan) =>
    context.registry.typeConstructor(constructorName(type))?.persistence?.revision !== undefined;
  const hasEffects = plan.kind === "call" && plan.operator.effects;
  if (hasEffects && (plan.args.some(changesInPlace) || declaredBy(plan, context).touches?.replaces)) return true;
  return childrenOf(plan).some((child) => mayWrite(child, context));
}

/** Takes the expression of a command through checking, rewriting and evaluation. */
export class Evaluator {
  readonly context: Context;

  constructor(
    readonly query: Query,
    private readonly workspace: Workspace,
  ) {
    this.context = query.context;
  }

  check({ list, span, plan: given }: Planned): Plan {
    const plan = given?.() ?? checkExpression(list, this.context, span);
    if (!isStream(plan.type)) return plan;
    const ending = fieldsOf(unwrap(plan.type, "stream")) ? "consume" : "transformstream consume";
    throw new UserError("a stream cannot be the result of a command", {
      span: span && { start: span.end, end: span.end + 1 },
      hint: `add ${ending} to see its elements, or count`,
    });
  }

  rewrite(plan: Plan): Rewritten {
    return this.workspace.rewrites ? rewrite(plan, this.context) : { plan, rules: [] };
  }

  /** Runs a plan that has been rewritten. */
  execute(plan: Plan): unknown {
    if (plan.kind !== "function" && mayWrite(plan, this.context)) this.workspace.willWrite();
    return evaluate(plan, this.context, { profile: this.query.profile, readAllColumns: !this.workspace.rewrites });
  }

  /** The value of the plan that `check` gives. Both may run twice, so that operators can guess at their types. */
  checkedValue(check: () => Plan): TypedValue {
    const assumed = this.context.use(assumptions);
    return assumed.allowIn(this.context, () => {
      const plan = check();
      if (!isPure(plan)) assumed.settle(this.context);
      return this.value(plan);
    });
  }

  value(plan: Plan): TypedValue {
    // A function is kept as written.
    return { type: plan.type, value: this.execute(plan.kind === "function" ? plan : this.rewrite(plan).plan) };
  }
}
