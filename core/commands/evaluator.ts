import type { Context } from "../algebra/context.ts";
import { UserError } from "../errors.ts";
import { evaluate } from "../execution/compiler.ts";
import type { Profile } from "../execution/profile.ts";
import { type Rewritten, rewrite } from "../execution/rewrite.ts";
import type { Part } from "../language/command-forms.ts";
import { checkExpression } from "../types/checker.ts";
import type { Plan } from "../types/plan.ts";
import { fieldsOf, isStream, unwrap } from "../types/type.ts";
import type { TypedValue } from "./result.ts";

/** Takes the expression of a command through checking, rewriting and evaluation. */
export class Evaluator {
  constructor(
    readonly context: Context,
    /** Off, plans run as written and read all columns. */
    public rewrites: boolean,
  ) {}

  check({ list, span }: Part): Plan {
    const plan = checkExpression(list, this.context, span);
    if (!isStream(plan.type)) return plan;
    const ending = fieldsOf(unwrap(plan.type, "stream")) ? "consume" : "transformstream consume";
    throw new UserError("a stream cannot be the result of a command", {
      span: span && { start: span.end, end: span.end + 1 },
      hint: `add ${ending} to see its elements, or count`,
    });
  }

  rewrite(plan: Plan): Rewritten {
    return this.rewrites ? rewrite(plan, this.context) : { plan, rules: [] };
  }

  /** Runs a plan that has been rewritten. */
  execute(plan: Plan, profile?: Profile): unknown {
    return evaluate(plan, this.context, { profile, readAllColumns: !this.rewrites });
  }

  value(plan: Plan): TypedValue {
    // A function is kept as written.
    return { type: plan.type, value: this.execute(plan.kind === "function" ? plan : this.rewrite(plan).plan) };
  }
}
