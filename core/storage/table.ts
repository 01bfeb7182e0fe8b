import { Batch, type Stream } from "../columns/batch.ts";
import { NumberColumn } from "../columns/column.ts";
import { rowRange } from "../columns/gather.ts";
import { Vector } from "../columns/vector.ts";
import type { Schema } from "../types/schema.ts";

/** Only rows whose attribute (of layout int or real) lies between the bounds, inclusive, are wanted. */
export interface ScanRange {
  readonly attribute: number;
  readonly least: number;
  readonly most: number;
}

/** The value of a relation. */
export class Table {
  private constructor(
    readonly schema: Schema,
    private readonly batches: readonly Batch[],
  ) {}

  /** Wraps batches that are in memory anyway, such as a group. Costs next to nothing. */
  static inMemory(schema: Schema, batches: readonly Batch[]): Table {
    return new Table(schema, batches);
  }

  get rowCount(): number {
    return this.batches.reduce((rows, batch) => rows + batch.length, 0);
  }

  /** The rows in insertion order, with their ids. Blocks that lie outside one of the ranges may be left out. */
  *scan(_ranges: readonly ScanRange[] = []): Stream {
    let next = 1;
    for (const { length, vectors } of this.batches) {
      const first = next;
      next += length;
      yield new Batch(length, vectors, new Vector(() => new NumberColumn("int", rowRange(first, first + length))));
    }
  }
}
