import type { Context } from "../algebra/context.ts";
import type { Type } from "../types/type.ts";
import type { StoredBlob } from "./blob.ts";

/** A value as it is kept. It never changes. */
export interface Saved {
  /** Numbers, strings, arrays, plain objects and typed arrays. Written whole by every commit that changes the value. */
  readonly data: unknown;
  /** Written only once, however many values and commits refer to them. */
  readonly blobs?: readonly StoredBlob[];
}

/** How the values of a type constructor are kept in a database and sent to other processes. */
export interface Persistence<T> {
  save(value: T, type: Type, context: Context): Saved;
  /** Loading what was just saved makes a copy, so the result must share nothing that changes with the original. */
  load(saved: Required<Saved>, type: Type, context: Context): T;
  /** For values that operators change in place: anything that is no longer the same (`===`) after a change. */
  revision?(value: T): unknown;
}
