import type { Schema } from "../types/schema.ts";
import { allocate } from "./allocator.ts";
import { type Column, columnOf } from "./column.ts";
import { composeRows, rowRange, sliceColumn } from "./gather.ts";
import { ABSENT_VECTOR, Vector } from "./vector.ts";

const USUAL_ROWS = 16_384;

/** The rows in a full batch. Operators aim for it, and accept any length. */
export const BATCH_ROWS: number = batchRows(process.env.TERZO_TEST_BATCH_ROWS);

/** Tests make batches and stored blocks small, so that a few rows cross their borders. */
function batchRows(wanted: string | undefined): number {
  const rows = Number(wanted || USUAL_ROWS);
  if (rows >= 4 && rows <= USUAL_ROWS && Number.isInteger(Math.log2(rows))) return rows;
  throw new Error(`TERZO_TEST_BATCH_ROWS must be a power of two from 4 to ${USUAL_ROWS}, not ${wanted}`);
}

/** A stream at run time. Its batches are never empty; leaving the loop early closes it. */
export type Stream = Iterable<Batch>;

/** Some rows of a stream, by attribute. A stream of values has one vector. Batches never change. */
export class Batch {
  constructor(
    readonly length: number,
    readonly vectors: readonly Vector[],
    /** The tuple ids, as ints, while the rows are those read from a table. */
    readonly ids: Vector = ABSENT_VECTOR,
  ) {}

  static ofColumns(length: number, columns: readonly Column[]): Batch {
    return new Batch(
      length,
      columns.map((column) => new Vector(column)),
    );
  }

  static ofRows(schema: Schema, rows: readonly (readonly unknown[])[]): Batch {
    const columns = schema.attributes.map(({ dataType, index }) =>
      columnOf(
        dataType,
        rows.map((row) => row[index]),
      ),
    );
    return Batch.ofColumns(rows.length, columns);
  }

  column(attribute: number): Column {
    return this.vectors[attribute].column;
  }

  /** The values of one row. */
  values(row: number): unknown[] {
    return this.vectors.map((vector) => vector.get(row));
  }

  /** The given rows, which may repeat and come in any order. Copies no value, and keeps `rows`. */
  select(rows: Int32Array): Batch {
    // Vectors from one input share their rows, so each distinct array is composed once.
    const seen: Int32Array[] = [];
    const composed: Int32Array[] = [];
    const narrow = (vector: Vector): Vector => {
      if (vector.isAbsent) return vector;
      if (vector.rows === undefined) return vector.through(rows);
      let at = seen.indexOf(vector.rows);
      if (at < 0) {
        at = seen.push(vector.rows) - 1;
        composed.push(composeRows(vector.rows, rows));
      }
      return vector.through(composed[at]);
    };
    return new Batch(rows.length, this.vectors.map(narrow), narrow(this.ids));
  }

  slice(start: number, end: number): Batch {
    const stop = Math.min(end, this.length);
    if (start === 0 && stop === this.length) return this;
    if (stop - start < 64 || this.vectors.some((vector) => vector.rows)) return this.select(rowRange(start, stop));
    const view = (vector: Vector): Vector => {
      if (vector.isAbsent) return vector;
      const sliced = (): Column => sliceColumn(vector.column, start, stop);
      // Values that may be large stay loaded, so that they are weighed.
      return new Vector(vector.isLoaded && vector.source.kind !== "number" ? sliced() : sliced);
    };
    return new Batch(stop - start, this.vectors.map(view), view(this.ids));
  }

  /** One row, `count` times. */
  repeat(row: number, count: number): Batch {
    return this.select(allocate.ints(count).fill(row));
  }

  /** The given attributes, in that order. */
  pick(attributes: readonly number[]): Batch {
    return new Batch(
      this.length,
      attributes.map((attribute) => this.vectors[attribute]),
      this.ids,
    );
  }

  /** These attributes, then those of a batch of the same length. */
  beside(other: Batch): Batch {
    return new Batch(this.length, [...this.vectors, ...other.vectors]);
  }

  /** These attributes, then new ones. */
  extended(columns: readonly Column[]): Batch {
    return new Batch(this.length, [...this.vectors, ...columns.map((column) => new Vector(column))]);
  }

  /** The memory that the batch keeps alive. Loads its columns; see `compact` for batches that are kept. */
  get byteLength(): number {
    let bytes = this.ids.source.byteLength;
    for (const vector of this.vectors) bytes += vector.source.byteLength + (vector.rows?.byteLength ?? 0);
    return bytes;
  }
}

/** A tuple at run time. */
export class Tuple {
  constructor(
    readonly batch: Batch,
    readonly row: number,
  ) {}

  get(attribute: number): unknown {
    return this.batch.vectors[attribute].get(this.row);
  }

  /** Its tuple id, if it was read from a table. */
  get id(): number | undefined {
    return this.batch.ids.get(this.row) as number | undefined;
  }
}
