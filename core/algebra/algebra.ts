import type { Table } from "../storage/table.ts";
import type { CallPlan, Plan } from "../types/plan.ts";
import type { PlanBuilder } from "../types/plan-builder.ts";
import type { Type } from "../types/type.ts";
import type { Context } from "./context.ts";
import type { DataType } from "./data-type.ts";
import type { IndexAccess } from "./index-access.ts";
import type { Operator } from "./operator.ts";
import type { TypeConstructor, TypeOperator } from "./type-constructor.ts";

export interface Algebra {
  readonly name: string;
  /** The names of the algebras whose types or operators it uses. */
  readonly requires?: readonly string[];
  readonly types?: readonly DataType[];
  readonly constructors?: readonly TypeConstructor[];
  readonly typeOperators?: readonly TypeOperator[];
  readonly operators?: readonly Operator[];
  readonly rules?: readonly RewriteRule[];
  readonly systemTables?: readonly SystemTable[];
  readonly indexes?: readonly IndexAccess[];
}

/** Replaces a call by a plan of the same type, result and promised order. */
export interface RewriteRule {
  readonly name: string;
  /** The names of the operators that it may replace. */
  readonly on: readonly string[];
  /** The arguments have been rewritten already. Gives undefined where the rule does not apply. */
  apply(call: CallPlan, plans: PlanBuilder): Plan | undefined;
}

/** A read-only relation that every open database offers. */
export interface SystemTable {
  readonly name: string;
  readonly type: Type;
  read(context: Context): Table;
}

/** Only gives the definition its type. */
export const algebra = (definition: Algebra): Algebra => definition;
