// What planning notes on its way, so that the plan can be kept for as long as it is right.

import { type Context, type Plan, service } from "../core/index.ts";
import type { Parameter } from "./logical/expressions.ts";

/** Something that planning asked of the session, and the answer that it got. */
export interface Observation {
  ask(context: Context): unknown;
  readonly answer: unknown;
}

export class Draft {
  isKept = true;
  readonly observations = new Map<string, Observation>();
  /** The constants of the plan that stand for parameters. */
  readonly slots = new Map<Plan, Parameter>();
  /** For each parameter, as far as it is known. */
  readonly types: (string | undefined)[] = [];

  /** Unless the plan `isForAnyValues`, parameters are bound as constants. */
  constructor(readonly isForAnyValues: boolean) {}
}

export const drafts = service("the SQL plan in the making", () => ({ current: new Draft(false) }), { scope: "query" });

export const draftOf = (context: Context): Draft => context.use(drafts).current;

/** For a plan that rests on what may change unnoticed, such as the clock or a file. */
export function planOnce(context: Context): void {
  draftOf(context).isKept = false;
}

/** Gives the answer, and keeps the plan only while that stays the same. `question` tells one from another. */
export function relyOn<T>(context: Context, question: string, ask: (now: Context) => T): T {
  const { observations } = draftOf(context);
  const observation = observations.get(question) ?? { ask, answer: ask(context) };
  observations.set(question, observation);
  return observation.answer as T;
}
