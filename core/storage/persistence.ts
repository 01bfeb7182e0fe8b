import type { Context } from "../algebra/context.ts";
import type { Type } from "../types/type.ts";

/** How the values of a type constructor are kept in a database. */
export interface Persistence<T> {
  save(value: T, type: Type, context: Context): unknown;
  load(saved: unknown, type: Type, context: Context): T;
}
