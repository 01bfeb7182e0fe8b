// A GeoPackage is an SQLite database.
import { mkdtempSync, realpathSync, rmSync, statSync, symlinkSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { Database, NormalQueryResult } from "node-sqlite3-wasm";
import { UserError, userFile } from "../../../core/index.ts";
import { InputFile } from "../io/files.ts";
import { library } from "../io/library.ts";

const sqlite = () => library<typeof import("node-sqlite3-wasm")>("node-sqlite3-wasm");

export type Record = NormalQueryResult;

const MAGIC = "SQLite format 3\0";

export const quoted = (name: string): string => `"${name.replaceAll('"', '""')}"`;

/** The file's own path, if it is an SQLite database that no program is changing. */
function settledFile(path: string): string {
  const start = (name: string) => {
    const file = new InputFile(name);
    try {
      return file.read(Buffer.alloc(MAGIC.length), 0);
    } finally {
      file.close();
    }
  };
  if (start(path).toString("latin1") !== MAGIC)
    throw new UserError(`${path} is no GeoPackage: it does not start as an SQLite database does`);
  const target = realpathSync(userFile(path));
  for (const ending of ["-wal", "-journal"]) {
    if (!statSync(userFile(target + ending), { throwIfNoEntry: false })?.size || start(target + ending)[0] === 0)
      continue;
    throw new UserError(`${path} has changes that are still in its ${ending} file`, {
      hint: "close the program that writes it, or open and close it once in QGIS or sqlite3",
    });
  }
  return target;
}

export class GeoPackage {
  readonly #folder: string;
  #database: Database | undefined;

  constructor(readonly path: string) {
    const target = settledFile(path);
    // The library locks even for reading, by making a folder beside the file. Beside a link, that hinders nobody.
    this.#folder = mkdtempSync(join(tmpdir(), "terzo-geopackage-"));
    try {
      const link = join(this.#folder, "file");
      symlinkSync(target, link);
      this.#database = new (sqlite().Database)(link, { readOnly: true });
      // The library has no shared memory, which a file in WAL mode would otherwise need.
      this.#database.exec("pragma locking_mode = exclusive; pragma trusted_schema = off");
    } catch (error) {
      this.close();
      throw this.#explained(error);
    }
  }

  *rows(query: string, ...values: string[]): Generator<Record> {
    try {
      const statement = (this.#database as Database).prepare(query);
      try {
        yield* statement.iterate(values) as Iterable<Record>;
      } finally {
        statement.finalize();
      }
    } catch (error) {
      throw this.#explained(error);
    }
  }

  /** The kind of a table: `table` for one that is stored, else `view` or `virtual`. A query of those might never end. */
  kindOf(table: string): unknown {
    const [found] = this.rows("select type from pragma_table_list(?)", table);
    const [computed] =
      found?.type === "table" ? this.rows("select 1 from pragma_table_xinfo(?) where hidden = 2", table) : [];
    return computed ? "virtual" : found?.type;
  }

  close(): void {
    this.#database?.close();
    rmSync(this.#folder, { recursive: true, force: true });
  }

  #explained(cause: unknown): unknown {
    if (!(cause instanceof sqlite().SQLite3Error)) return cause;
    return new UserError(`${this.path} is damaged or no GeoPackage (${cause.message})`, { cause });
  }
}
