import { mkdirSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { Stream } from "../columns/batch.ts";
import type { Schema } from "../types/schema.ts";
import { BlobWriter, type StoredBlob } from "./blob.ts";
import { attempt, discardFile } from "./bytes/files.ts";
import type { MemoryBudget } from "./memory.ts";
import { SpilledSegment, type SpillFile } from "./spill.ts";
import { Table } from "./table.ts";
import { uniqueId } from "./unique-id.ts";

export type { SpillFile };

/** Where the tables and temporary files of a session live. */
export class Store {
  /** The files that no commit has claimed, by the id of their blob. */
  readonly #temporary = new Map<string, { path: string; writer: BlobWriter }>();
  #ownFolder: string | undefined;
  /** @internal While a database is open, files are written where a commit wants them. */
  databaseFolder: string | undefined;
  /** @internal The blobs that the running transaction refers to. */
  kept: ReadonlySet<string> = new Set();

  /** While no database is open, files go into a new folder inside `temporaryFolder`. */
  constructor(
    readonly memory: MemoryBudget,
    private readonly temporaryFolder = tmpdir(),
  ) {}

  /** @internal Where helpers make the folders for their own temporary files. */
  get folderForHelpers(): string {
    return this.temporaryFolder;
  }

  /** A new table, with tuple ids from 1. A small one stays in memory. */
  table(schema: Schema, rows: Stream): Table {
    return Table.collect(schema, rows, this);
  }

  spill(schema: Schema): SpillFile {
    const id = uniqueId();
    return new SpilledSegment(schema, this.#writer(id), () => this.#remove(id));
  }

  /** Keeps bytes for a value's `Persistence` to refer to. */
  blob(content: Uint8Array): StoredBlob {
    return this.blobWriter().finishWith(content);
  }

  /** For a blob that is written and read in parts. */
  blobWriter(): BlobWriter {
    return this.#writer(uniqueId());
  }

  /** Removes the temporary files, and with them all values that were not committed, except the given blobs. */
  reclaim(keep = this.kept): void {
    for (const id of this.#temporary.keys()) if (!keep.has(id)) this.#remove(id);
  }

  /** @internal The blob's file now belongs to a database. */
  handOver(id: string): void {
    this.#temporary.delete(id);
  }

  close(): void {
    this.reclaim(new Set());
    if (this.#ownFolder) rmSync(this.#ownFolder, { recursive: true, force: true });
    this.#ownFolder = undefined;
  }

  #writer(id: string): BlobWriter {
    const writer = new BlobWriter(id, this.memory.cache, () => {
      const path = join(this.databaseFolder ?? this.#folder(), id);
      this.#temporary.set(id, { path, writer });
      return path;
    });
    return writer;
  }

  #folder(): string {
    this.#ownFolder ??= attempt(`make a folder in ${this.temporaryFolder}`, () => {
      mkdirSync(this.temporaryFolder, { recursive: true });
      return mkdtempSync(join(this.temporaryFolder, "terzo-"));
    });
    return this.#ownFolder;
  }

  #remove(id: string): void {
    const file = this.#temporary.get(id);
    if (!file) return;
    this.#temporary.delete(id);
    file.writer.abandon();
    discardFile(file.path);
  }
}
