import type { SystemTable } from "../algebra/algebra.ts";
import type { Objects } from "../algebra/context.ts";
import { UserError } from "../errors.ts";
import { isOriginalName } from "../language/names.ts";
import type { Engine } from "../scopes/engine.ts";
import { type Query, runningQuery } from "../scopes/query.ts";
import { SessionScope, type SessionSetup } from "../scopes/session-scope.ts";
import { DatabaseView } from "../storage/database-view.ts";
import { databaseHome, type Home } from "../storage/home.ts";
import { suggestion } from "../suggest.ts";
import type { Type } from "../types/type.ts";
import { derivedObjectsTable } from "./derived-objects.ts";
import type { ChangeGuard } from "./editor.ts";

/** For the layers above. Every command within a loop or sequence counts as one. */
export interface SessionListener {
  /** Its changes have been committed or undone, unless `Session.inTransaction`. Must not throw. */
  commandEnded?(succeeded: boolean): void;
  /** Its objects can still be read, as the last commit left them. */
  databaseClosing?(name: string): void;
  databaseDeleted?(name: string): void;
  sessionClosed?(): void;
}

const MAX_DATABASE_NAME = 15;

/** Ends an attempt at a command, which begins again once it may write. */
class NotItsTurn extends Error {}

/** Which database is open, whether a transaction runs, and the objects as a query sees them. */
export class Workspace implements Objects {
  readonly listeners: SessionListener[] = [];
  readonly scope: SessionScope;
  readonly home: Home;
  /** Off, plans run as written and read all columns. */
  rewrites = true;
  inTransaction = false;
  /** The commands for other databases work while one is open. */
  isServed = false;
  guard: ChangeGuard | undefined;
  /** The running command has been through the guard. */
  #isGuarded = false;
  #database: DatabaseView | undefined;
  readonly #systemTables: ReadonlyMap<string, SystemTable>;
  readonly #systemValues = new Map<string, unknown>();

  constructor(
    private readonly engine: Engine,
    setup: SessionSetup,
  ) {
    this.scope = new SessionScope(engine, { ...setup, objects: this });
    this.home = engine.use(databaseHome);
    const tables = engine.registry.algebras.flatMap((algebra) => algebra.systemTables ?? []);
    tables.push(derivedObjectsTable(() => this.database));
    this.#systemTables = new Map(tables.map((table) => [table.name, table]));
  }

  get isOpen(): boolean {
    return this.#database !== undefined;
  }

  get database(): DatabaseView {
    return this.requireOpen();
  }

  requireOpen(): DatabaseView {
    if (this.#database) return this.#database;
    const [existing] = this.home.databaseNames();
    const hint = existing
      ? `for example: open database ${existing};`
      : "begin with: create database d; open database d;";
    throw new UserError("no database is open", { hint });
  }

  get databaseName(): string {
    return this.database.shared.name;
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
    return (this.#systemTable(name) ?? this.#database?.entry(name))?.type;
  }

  valueOf(name: string): unknown {
    const table = this.#systemTable(name);
    if (table && !this.#systemValues.has(name)) this.#systemValues.set(name, table.read(this.scope.context));
    if (table) return this.#systemValues.get(name);
    if (this.database.entry(name)?.hasValue) return this.database.value(name);
    throw new UserError(`${name} has no value yet`, { hint: `give it one with update ${name} := ...` });
  }

  hasValue(name: string): boolean {
    return this.isSystemTable(name) || this.#database?.entry(name)?.hasValue === true;
  }

  namedType(name: string): Type | undefined {
    return this.#database?.namedType(name);
  }

  outline(): string {
    return this.#database?.outline() ?? "";
  }

  isSystemTable(name: string): boolean {
    return this.#systemTable(name) !== undefined;
  }

  /** An object hides a table that the first release lacks. */
  #systemTable(name: string): SystemTable | undefined {
    const table = this.#systemTables.get(name);
    return table && !isOriginalName(name) && this.#database?.entry(name) ? undefined : table;
  }

  /** The name as stored, for a command that needs all databases closed. */
  closedDatabase(name: string): string {
    if (this.isServed && this.#database?.hasChanges)
      throw new UserError("the transaction has changed something, so it must end first", { code: "25001" });
    if (this.#database && !this.isServed) {
      throw new UserError(`the database ${this.databaseName} is open`, { hint: "first: close database;" });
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
      throw new UserError(`there is no database ${name} in ${this.home.path}`, {
        hint: suggestion(name, names),
        code: "3D000",
      });
    }
    const shared = this.home.openDatabase(name);
    if (this.#database) this.close();
    this.#database = new DatabaseView(shared, this.scope.context);
    this.scope.moveUnder(this.#database.shared);
  }

  /** Whatever has not been committed is lost. */
  close(): void {
    const { database } = this;
    try {
      this.abort();
      database.endReading();
      for (const listener of this.listeners) listener.databaseClosing?.(database.shared.name);
    } finally {
      this.#database = undefined;
      this.scope.moveUnder(this.engine);
      database.close();
    }
  }

  delete(written: string): void {
    const name = this.closedDatabase(written);
    if (this.#database?.shared.name === name)
      throw new UserError(`the database ${name} is open`, { hint: "first: close database;", code: "55006" });
    this.home.deleteDatabase(name);
    for (const listener of this.listeners) listener.databaseDeleted?.(name);
  }

  /** Makes the changes so far durable and ends the transaction; if that fails, they are all undone. */
  commit(): void {
    const { database } = this;
    try {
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

  /** Aborts between commands. */
  rollBack(): void {
    const { database } = this;
    this.abort();
    database.shared.turn.release(database);
    this.scope.context.store.reclaim();
  }

  /** A command calls this before it has any effect, since it may have to begin again, on what the writer left. */
  willWrite(): void {
    if (!this.database.takeTurn()) throw new NotItsTurn();
  }

  /** Shows the guard what the command has changed, once. No change may follow. */
  guardChanges(): Promise<void> | undefined {
    if (this.#isGuarded) return undefined;
    this.#isGuarded = true;
    const changes = this.#database?.changes() ?? [];
    return changes.length > 0 ? this.guard?.(changes, this.scope.context.use(runningQuery).context) : undefined;
  }

  /** Runs one command, all or nothing. */
  async atomically<T>(command: (query: Query) => T | Promise<T>): Promise<T> {
    for (;;) {
      const query = this.#startQuery();
      let succeeded = false;
      try {
        const outcome = await command(query);
        await this.guardChanges();
        if (this.inTransaction) this.database.keepChanges();
        else if (this.#database) this.commit();
        succeeded = true;
        return outcome;
      } catch (error) {
        if (!(error instanceof NotItsTurn)) throw error;
      } finally {
        this.#endQuery(query, succeeded);
      }
      await this.database.shared.turn.waitFor(this.database, query.cancel);
    }
  }

  #startQuery(): Query {
    const query = this.scope.startQuery();
    this.#isGuarded = false;
    const database = this.#database;
    database?.beginReading();
    query.atEnd(() => database?.endReading());
    return query;
  }

  #endQuery(query: Query, succeeded: boolean): void {
    const database = this.#database;
    try {
      if (!succeeded) database?.dropChanges();
    } finally {
      if (!this.inTransaction) database?.shared.turn.release(database);
      this.#systemValues.clear();
      query.end();
    }
    for (const listener of this.listeners) listener.commandEnded?.(succeeded);
  }
}
