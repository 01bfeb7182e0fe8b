import type { SystemTable } from "../algebra/algebra.ts";
import type { Context, Objects } from "../algebra/context.ts";
import { UserError } from "../errors.ts";
import type { Database } from "../storage/database.ts";
import type { Home } from "../storage/home.ts";
import { suggestion } from "../suggest.ts";
import type { Type } from "../types/type.ts";

/** For the layers above. Every command within a loop or sequence counts as one. */
export interface SessionListener {
  commandStarted?(): void;
  /** Changes are about to become durable; throwing fails the command. */
  committing?(): void;
  /** Its changes have been committed or undone, unless `Session.inTransaction`. Must not throw. */
  commandEnded?(succeeded: boolean): void;
  databaseOpened?(name: string): void;
  /** Its objects can still be read. */
  databaseClosing?(name: string): void;
  databaseDeleted?(name: string): void;
  sessionClosing?(): void | Promise<void>;
}

const MAX_DATABASE_NAME = 15;

/** Which database is open, whether a transaction runs, and the objects as a query sees them. */
export class Workspace implements Objects {
  readonly listeners: SessionListener[] = [];
  inTransaction = false;
  #database: Database | undefined;
  readonly #systemTables: ReadonlyMap<string, SystemTable>;
  readonly #systemValues = new Map<string, unknown>();

  constructor(
    readonly home: Home,
    systemTables: readonly SystemTable[],
    private readonly context: () => Context,
  ) {
    this.#systemTables = new Map(systemTables.map((table) => [table.name, table]));
  }

  get isOpen(): boolean {
    return this.#database !== undefined;
  }

  get database(): Database {
    return this.requireOpen();
  }

  requireOpen(): Database {
    if (this.#database) return this.#database;
    const [existing] = this.home.databaseNames();
    const hint = existing
      ? `for example: open database ${existing};`
      : "begin with: create database d; open database d;";
    throw new UserError("no database is open", { hint });
  }

  get databaseName(): string {
    return this.database.name;
  }

  names(): string[] {
    const database = this.#database;
    if (!database) return [];
    return [...database.objectNames().filter((name) => !database.problem(name)), ...this.#systemTables.keys()];
  }

  /** Also for an object that cannot be used, about which `typeOf` would complain. */
  has(name: string): boolean {
    return this.#systemTables.has(name) || this.#database?.entry(name) !== undefined;
  }

  typeOf(name: string): Type | undefined {
    const problem = this.#database?.problem(name);
    if (problem) throw problem;
    return (this.#systemTables.get(name) ?? this.#database?.entry(name))?.type;
  }

  valueOf(name: string): unknown {
    const table = this.#systemTables.get(name);
    if (table && !this.#systemValues.has(name)) this.#systemValues.set(name, table.read(this.context()));
    if (table) return this.#systemValues.get(name);
    if (this.database.entry(name)?.hasValue) return this.database.value(name);
    throw new UserError(`${name} has no value yet`, { hint: `give it one with update ${name} := ...` });
  }

  hasValue(name: string): boolean {
    return this.#systemTables.has(name) || this.#database?.entry(name)?.hasValue === true;
  }

  namedType(name: string): Type | undefined {
    return this.#database?.namedType(name);
  }

  isSystemTable(name: string): boolean {
    return this.#systemTables.has(name);
  }

  /** The name as stored, for a command that needs all databases closed. */
  closedDatabase(name: string): string {
    if (this.#database) {
      throw new UserError(`the database ${this.#database.name} is open`, { hint: "first: close database;" });
    }
    if (!/^[A-Za-z]\w*$/.test(name) || name.length > MAX_DATABASE_NAME) {
      throw new UserError(`a database name is a letter and up to ${MAX_DATABASE_NAME - 1} letters, digits or _`);
    }
    return name.toUpperCase();
  }

  open(written: string): void {
    const name = this.closedDatabase(written);
    const names = this.home.databaseNames();
    if (!names.includes(name)) {
      throw new UserError(`there is no database ${name} in ${this.home.path}`, { hint: suggestion(name, names) });
    }
    this.#database = this.home.openDatabase(name, this.context());
    for (const listener of this.listeners) listener.databaseOpened?.(name);
  }

  /** Whatever has not been committed is lost. */
  close(): void {
    const { database } = this;
    try {
      this.abort();
      for (const listener of this.listeners) listener.databaseClosing?.(database.name);
    } finally {
      this.#database = undefined;
      database.close();
    }
  }

  delete(written: string): void {
    const name = this.closedDatabase(written);
    this.home.deleteDatabase(name);
    for (const listener of this.listeners) listener.databaseDeleted?.(name);
  }

  /** Makes the changes so far durable and ends the transaction; if that fails, they are all undone. */
  commit(): void {
    const { database } = this;
    try {
      for (const listener of this.listeners) listener.committing?.();
      database.keepChanges();
      database.commit();
      this.inTransaction = false;
    } catch (error) {
      this.abort();
      throw error;
    }
  }

  abort(): void {
    this.inTransaction = false;
    this.database.abort();
  }

  /** Runs one command, all or nothing. */
  atomically<T>(command: () => T): T {
    let succeeded = false;
    try {
      for (const listener of this.listeners) listener.commandStarted?.();
      const outcome = command();
      if (this.inTransaction) this.database.keepChanges();
      else if (this.#database) this.commit();
      succeeded = true;
      return outcome;
    } finally {
      if (!succeeded) this.#database?.dropChanges();
      this.#systemValues.clear();
      for (const listener of this.listeners) listener.commandEnded?.(succeeded);
    }
  }
}
