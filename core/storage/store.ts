import type { Batch, Stream } from "../columns/batch.ts";
import type { Schema } from "../types/schema.ts";
import { Table } from "./table.ts";

/** Batches set aside on disk. Absent columns stay absent, and tuple ids are kept. */
export interface SpillFile {
  write(batch: Batch): void;
  /** The batches as written; may be called more than once. */
  read(): Stream;
  remove(): void;
}

/** Where the tables and temporary files of a session live. */
export class Store {
  /** A new table, with tuple ids from 1. It stays in memory while the budget allows. */
  table(schema: Schema, rows: Stream): Table {
    return Table.inMemory(schema, [...rows]);
  }

  spill(_schema: Schema): SpillFile {
    const batches: Batch[] = [];
    return { write: (batch) => batches.push(batch), read: () => batches, remove: () => batches.splice(0) };
  }
}
