import type { Context } from "../algebra/context.ts";
import type { Type } from "../types/type.ts";
import type { Held, Saved } from "./blob.ts";

export type { Saved };

/** How the values of a type constructor are kept in a database and sent to other processes. */
export interface Persistence<T> {
  save(value: T, type: Type, context: Context): Saved;
  /** Loading what was just saved makes a copy, so the result must share nothing that changes with the original. */
  load(saved: Required<Saved>, type: Type, context: Context): T;
  /** For values that operators change in place: anything that is no longer the same (`===`) after a change. */
  revision?(value: T): unknown;
  /** @internal Spares a changed value being saved before the commit. Undefined if too much of it is unsaved. */
  hold?(value: T): Held<T> | undefined;
}
