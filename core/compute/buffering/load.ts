import { Batch } from "../../columns/batch.ts";
import { compact, concatBatches, concatVectors } from "../../columns/concat.ts";
import { Vector } from "../../columns/vector.ts";
import type { Allowance } from "./allowance.ts";

/** The JavaScript objects behind one attribute of a batch, which outweigh the data of a few rows. */
const BYTES_PER_VECTOR = 400;

/** Rows that are collected in memory in order to be put into one batch. */
export class Load {
  batches: Batch[] = [];
  rowCount = 0;
  byteLength = 0;
  /** What the rows count for in the budget. */
  cost = 0;

  /** `bytesPerRow` is what the operator will need for each row besides its values. */
  constructor(
    readonly allowance: Allowance,
    readonly bytesPerRow: number,
  ) {}

  /** Keeps the rows in any case; false means that no more should follow. */
  add(rows: Batch): boolean {
    const before = this.cost;
    return this.allowance.take(this.keep(rows) - before);
  }

  /** For rows whose memory has been reserved already. Gives the cost of all. */
  keep(rows: Batch): number {
    const batch = compact(rows);
    const { byteLength, length, vectors } = batch;
    this.batches.push(batch);
    this.rowCount += length;
    this.byteLength += byteLength;
    // For a moment the rows exist twice: in pieces and as a whole.
    this.cost += 2 * byteLength + length * this.bytesPerRow + vectors.length * BYTES_PER_VECTOR;
    return this.cost;
  }

  /** Hands the batches over and starts afresh. The allowance is not released. */
  drain(): Batch[] {
    const { batches } = this;
    this.batches = [];
    this.rowCount = 0;
    this.byteLength = 0;
    this.cost = 0;
    return batches;
  }

  /** Like `drain`, as one batch. There must be a row. */
  whole(): Batch {
    return joined(this.drain());
  }
}

export const joined = (batches: readonly Batch[]): Batch =>
  batches.length === 1 ? batches[0] : concatBatches(batches);

/** `concatBatches` of each list, but attribute by attribute: the lists share their columns, which so stay in the cache. */
export function concatEach(lists: readonly Batch[][]): Batch[] {
  const lengths = lists.map((batches) => batches.reduce((sum, { length }) => sum + length, 0));
  const concat = (vectorOf: (batch: Batch) => Vector): Vector[] =>
    lists.map((batches, at) => new Vector(concatVectors(batches.map(vectorOf), lengths[at])));
  const attributes = lists[0]?.[0].vectors.map((_, attribute) => concat(({ vectors }) => vectors[attribute]));
  return concat(({ ids }) => ids).map(
    (ids, at) =>
      new Batch(
        lengths[at],
        attributes.map((vectors) => vectors[at]),
        ids,
      ),
  );
}
