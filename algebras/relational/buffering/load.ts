import { type Batch, compact, concatBatches } from "../../../core/index.ts";
import type { Allowance } from "./allowance.ts";

/** The JavaScript objects behind one attribute of a batch, which outweigh the data of a few rows. */
const BYTES_PER_VECTOR = 400;

/** Rows that are collected in memory in order to be put into one batch. */
export class Load {
  batches: Batch[] = [];
  rowCount = 0;
  byteLength = 0;

  /** `bytesPerRow` is what the operator will need for each row besides its values. */
  constructor(
    readonly allowance: Allowance,
    readonly bytesPerRow: number,
  ) {}

  /** Keeps the rows in any case; false means that no more should follow. */
  add(rows: Batch): boolean {
    const batch = compact(rows);
    const { byteLength, length, vectors } = batch;
    this.batches.push(batch);
    this.rowCount += length;
    this.byteLength += byteLength;
    // For a moment the rows exist twice: in pieces and as a whole.
    return this.allowance.take(2 * byteLength + length * this.bytesPerRow + vectors.length * BYTES_PER_VECTOR);
  }

  /** Hands the batches over and starts afresh. The allowance is not released. */
  drain(): Batch[] {
    const { batches } = this;
    this.batches = [];
    this.rowCount = 0;
    this.byteLength = 0;
    return batches;
  }

  /** Like `drain`, as one batch. There must be a row. */
  whole(): Batch {
    return joined(this.drain());
  }
}

export const joined = (batches: readonly Batch[]): Batch =>
  batches.length === 1 ? batches[0] : concatBatches(batches);
