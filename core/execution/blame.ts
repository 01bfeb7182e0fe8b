import type { Context } from "../algebra/context.ts";
import { messageOf, type Span, UserError } from "../errors.ts";
import type { CallPlan } from "../types/plan.ts";

type Called = Pick<CallPlan, "operator" | "nameSpan">;

/** Where an operator stands, and what it is called if it is a plug-in's. */
export interface Culprit {
  readonly span: Span | undefined;
  readonly plugIn: string | undefined;
}

export function culpritOf({ operator, nameSpan }: Called, { registry }: Context): Culprit {
  const plugIn = registry.isPlugIn(operator) ? `${operator.name} of ${registry.algebraOf(operator)?.name}` : undefined;
  return { span: nameSpan && { start: nameSpan.start, end: nameSpan.end }, plugIn };
}

// An error passes through every operator above the one that threw it.
const blamed = new WeakSet<object>();

export function blameOn(error: unknown, { span, plugIn }: Culprit): unknown {
  if (error instanceof Error && blamed.has(error)) return error;
  let result = error;
  if (plugIn && !(error instanceof UserError)) {
    result = new UserError(`operator ${plugIn} failed: ${messageOf(error)}`, { cause: error });
  }
  if (result instanceof UserError) result.span ??= span;
  if (result instanceof Error) blamed.add(result);
  return result;
}

/** The error to throw for one that an operator threw: with the operator's place, and a plug-in's name. */
export const blame = (error: unknown, call: Called, context: Context): unknown =>
  blameOn(error, culpritOf(call, context));
