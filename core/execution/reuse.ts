import type { Context } from "../algebra/context.ts";
import type { Parameter, Plan } from "../types/plan.ts";
import { Compiler } from "./compiler.ts";
import { rewrite } from "./rewrite.ts";

/** Rewrites and compiles a plan once, as if it were the body of a function of these parameters. */
export function compileForReuse(plan: Plan, parameters: readonly Parameter[], context: Context) {
  const body = rewrite(plan, context).plan;
  const compiler = new Compiler(context, body, {});
  const cells = parameters.map((parameter) => compiler.cellOf(parameter));
  const run = compiler.compile(body, { needed: undefined, drained: true });
  return (values: readonly unknown[]): unknown => {
    for (const [i, cell] of cells.entries()) cell.value = values[i];
    return run();
  };
}
