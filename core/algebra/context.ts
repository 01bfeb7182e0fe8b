import type { MemoryAccount } from "../scopes/memory-account.ts";
import type { Store } from "../storage/store.ts";
import type { Type } from "../types/type.ts";
import type { Registry } from "./registry.ts";

/** What a query can see and use. One per command, or per task on a data server. */
export interface Context {
  readonly registry: Registry;
  readonly objects: Objects;
  readonly memory: MemoryAccount;
  readonly store: Store;
  readonly console: Console;
  /** Of the files that are read. */
  readonly encoding: string;
  /** Throws Cancelled once the user has asked to stop. The engine calls it for every batch. */
  checkCancelled(): void;
  /** The one instance of the service in its scope. */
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
  /** @internal Stays the same while the database and the names and types in it do. */
  outline?(): string;
}

export interface Console {
  /** Output that a script asked for, as with `printstream`. */
  print(line: string): void;
  warn(message: string): void;
  /** Reports on long work; cheap enough to call for every batch. It is over when `done` reaches `total`. */
  progress(label: string, done: number, total: number): void;
}

/** From the longest life to the shortest: a process, an open database, a user, a command. */
export type ScopeName = "engine" | "database" | "session" | "query";

/** The part of a context that belongs to no one user. */
export type SharedContext = Pick<Context, "registry" | "memory">;

interface Lifetime<T, S extends ScopeName = ScopeName> {
  /** Default: session. */
  readonly scope?: S;
  /** Called when the scope ends, however it ends. */
  close?(instance: T): void;
}

/** State or a facility, made on first use. The host may provide its own under the same token. */
export interface Service<T> extends Lifetime<T> {
  readonly token: string;
  create(context: Context): T;
}

export function service<T>(
  token: string,
  create: (context: Context) => T,
  lifetime?: Lifetime<T, "session" | "query">,
): Service<T>;
export function service<T>(token: string, create: (context: SharedContext) => T, lifetime: Lifetime<T>): Service<T>;
export function service<T>(token: string, create: (context: Context) => T, lifetime?: Lifetime<T>): Service<T> {
  return { token, create, ...lifetime };
}
