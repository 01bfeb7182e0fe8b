import type { Context } from "../algebra/context.ts";
import { messageOf, UserError } from "../errors.ts";
import type { CallPlan } from "../types/plan.ts";

// An error passes through every operator above the one that threw it.
const blamed = new WeakSet<object>();

/** The error to throw for one that an operator threw: with the operator's place, and a plug-in's name. */
export function blame(error: unknown, call: Pick<CallPlan, "operator" | "nameSpan">, { registry }: Context): unknown {
  const { operator, nameSpan: span } = call;
  if (error instanceof Error && blamed.has(error)) return error;
  let result = error;
  if (registry.isPlugIn(operator) && !(error instanceof UserError)) {
    const message = `operator ${operator.name} of ${registry.algebraOf(operator)?.name} failed: ${messageOf(error)}`;
    result = new UserError(message, { cause: error });
  }
  if (result instanceof UserError) result.span ??= span;
  if (result instanceof Error) blamed.add(result);
  return result;
}
