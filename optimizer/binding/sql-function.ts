import type { Context } from "../../core/index.ts";
import type { Expression } from "../logical/expressions.ts";

export type Caller = (operator: string, ...args: Expression[]) => Expression;

/** One of SQL's own functions, where the operator of that name is missing or means something else. */
export interface SqlFunction {
  readonly names: string;
  readonly least: number;
  readonly most?: number;
  /** Calls with other arguments mean the operator of that name. */
  isFor?(args: readonly Expression[]): boolean;
  /** Turns the arguments that are given by name into further ones. */
  byName?(named: ReadonlyMap<string, Expression>, args: Expression[], context: Context): Expression[];
  build(args: Expression[], call: Caller, context: Context): Expression;
}

export const renamed = (names: string, operator: string, least: number, most = least): SqlFunction => ({
  names,
  least,
  most,
  build: (args, call) => call(operator, ...args),
});

export const withDefaults = (
  names: string,
  operator: string,
  least: number,
  ...defaults: Expression[]
): SqlFunction => ({
  names,
  least,
  most: least + defaults.length,
  build: (args, call) => call(operator, ...args, ...defaults.slice(args.length - least)),
});
