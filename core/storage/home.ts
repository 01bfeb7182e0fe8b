import { existsSync, mkdirSync, readdirSync, renameSync, rmSync } from "node:fs";
import { join, resolve } from "node:path";
import { service } from "../algebra/context.ts";
import { UserError } from "../errors.ts";
import type { Engine } from "../scopes/engine.ts";
import { attempt, ifPossible, syncPath } from "./bytes/files.ts";
import { Catalog } from "./catalog/catalog.ts";
import { CATALOG_FILE, DATA_FOLDER } from "./catalog/committed.ts";
import { type DatabaseLock, lockDatabase } from "./catalog/lock.ts";
import { Database } from "./database.ts";

const NAME = /^[A-Z][A-Z0-9_]*$/;

/** Names become folders, so none is trusted. */
function checkName(name: string): void {
  if (!NAME.test(name)) throw new UserError(`${name} cannot name a database`);
}

/** The folder in which databases live. Their names are in upper case. */
export class Home {
  readonly path: string;
  readonly #databases: string;
  readonly #open = new Map<string, Database>();

  constructor(
    protected readonly engine: Engine,
    path: string,
    /** Where clients reach the server that holds its databases. */
    private readonly address?: string,
  ) {
    this.path = resolve(path);
    this.#databases = join(this.path, "databases");
  }

  databaseNames(): string[] {
    if (!existsSync(this.#databases)) return [];
    const names = attempt(`read ${this.#databases}`, () => readdirSync(this.#databases));
    return names.filter((name) => NAME.test(name)).sort();
  }

  #exists(name: string): boolean {
    return this.databaseNames().includes(name);
  }

  /** The database appears, as it disappears, by the renaming of a folder: whole or not at all. */
  createDatabase(name: string): void {
    const refuseTwin = (): void => {
      if (this.#exists(name)) throw new UserError(`the database ${name} exists already`);
    };
    refuseTwin();
    this.#changing(name, "create", (folder, aside) => {
      refuseTwin();
      mkdirSync(join(aside, DATA_FOLDER), { recursive: true });
      Catalog.create(join(aside, CATALOG_FILE));
      syncPath(aside);
      renameSync(aside, folder);
    });
  }

  /** Does nothing if there is no such database. */
  deleteDatabase(name: string): void {
    this.requireUnused(name, "deleted");
    if (!this.#exists(name)) return;
    this.#changing(name, "delete", (folder, aside) => {
      if (existsSync(folder)) renameSync(folder, aside);
    });
  }

  requireUnused(name: string, purpose: "deleted" | "restored"): void {
    if (!this.#open.has(name)) return;
    throw new UserError(`the database ${name} is open in another session, so it cannot be ${purpose}`, {
      hint: "every session must close it first",
    });
  }

  /** The database must exist. The caller must `leave` it. */
  openDatabase(name: string): Database {
    const database = this.#open.get(name) ?? this.#load(name);
    this.#open.set(name, database);
    database.enter();
    return database;
  }

  protected folderOf(name: string): string {
    return join(this.#databases, name);
  }

  #load(name: string): Database {
    const { release: unlock, refusal } = this.#lock(name);
    const closed = (): void => {
      this.#open.delete(name);
      unlock();
    };
    try {
      const folder = this.folderOf(name);
      return attempt(`open database ${name}`, () => new Database(this.engine, name, folder, closed, refusal));
    } catch (error) {
      unlock();
      throw error;
    }
  }

  #lock(name: string): DatabaseLock {
    checkName(name);
    return lockDatabase(join(this.path, "locks", name), name, this.address);
  }

  #changing(name: string, action: string, change: (folder: string, aside: string) => void): void {
    const { release: unlock, refusal } = this.#lock(name);
    if (refusal) {
      unlock();
      throw refusal;
    }
    const aside = join(this.#databases, `.${name}`);
    try {
      attempt(`${action} database ${name}`, () => {
        rmSync(aside, { recursive: true, force: true });
        change(join(this.#databases, name), aside);
        syncPath(this.#databases);
      });
    } finally {
      ifPossible(() => rmSync(aside, { recursive: true, force: true }));
      unlock();
    }
  }
}

export const databaseHome = service<Home>(
  "home",
  () => {
    throw new UserError("this engine has no databases");
  },
  { scope: "engine" },
);
