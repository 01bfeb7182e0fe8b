import type { MemoryBudget } from "../storage/memory.ts";
import type { Store } from "../storage/store.ts";
import type { Type } from "../types/type.ts";
import type { Registry } from "./registry.ts";

/** What a query can see and use. One per session, or per task on a data server. */
export interface Context {
  readonly registry: Registry;
  readonly objects: Objects;
  readonly memory: MemoryBudget;
  readonly store: Store;
  readonly console: Console;
  /** Of the files that are read. */
  readonly encoding: string;
  /** Throws Cancelled once the user has asked to stop. The engine calls it for every batch. */
  checkCancelled(): void;
  /** The session's one instance of the service. */
  use<T>(service: Service<T>): T;
}

/** The objects and named types of the open database. */
export interface Objects {
  /** In upper case. */
  readonly databaseName: string;
  names(): Iterable<string>;
  typeOf(name: string): Type | undefined;
  /**
   * The same instance throughout a command. For a function, the list form of its expression.
   * Throws a UserError for an object that has no value yet.
   */
  valueOf(name: string): unknown;
  /** False for an object that was created without one. */
  hasValue(name: string): boolean;
  namedType(name: string): Type | undefined;
}

export interface Console {
  /** Output that a script asked for, as with `printstream`. */
  print(line: string): void;
  warn(message: string): void;
  /** Reports on long work; cheap enough to call for every batch. It is over when `done` reaches `total`. */
  progress(label: string, done: number, total: number): void;
}

/** State or a facility that lives as long as a session. The host may register its own under the same token. */
export interface Service<T> {
  readonly token: string;
  create(context: Context): T;
}

export const service = <T>(token: string, create: (context: Context) => T): Service<T> => ({ token, create });
