import type { Context } from "../../algebra/context.ts";
import { BATCH_ROWS, type Batch, type Stream } from "../../columns/batch.ts";
import type { SpillFile } from "../../storage/store.ts";
import type { Schema } from "../../types/schema.ts";
import { Allowance } from "../buffering/allowance.ts";
import { concatEach, joined, Load } from "../buffering/load.ts";
import { mergeRuns } from "./merge-runs.ts";
import { isOrdered, type SortKey } from "./order.ts";
import { sortedRows } from "./sorted-rows.ts";

/** Row numbers and words, each with a spare. */
export const SORT_BYTES_PER_ROW = 16;
const FAN_IN = 64;
/** Merging holds about three blocks of each run, which then take no more memory than sorting one run did. */
const BLOCKS_PER_RUN = 2 * FAN_IN;

/** The rows in the order of the keys, with their tuple ids. Ties keep their order. Spills what the budget cannot hold. */
export function* sortStream(context: Context, schema: Schema, input: Stream, keys: readonly SortKey[]): Stream {
  const allowance = new Allowance(context);
  const load = new Load(allowance, SORT_BYTES_PER_ROW);
  const runs = new Runs(context, schema, keys);
  try {
    for (const batch of input) {
      if (load.add(batch)) continue;
      runs.add(load);
      allowance.release();
    }
    if (runs.isEmpty) {
      yield* sortBatches(load.drain(), keys, BATCH_ROWS);
      return;
    }
    if (load.rowCount > 0) runs.add(load);
    allowance.release();
    allowance.take(runs.mergeBytes);
    yield* runs.merged();
  } finally {
    allowance.release();
    runs.remove();
  }
}

/** Empties `batches`, so that their memory is free once they are copied. */
function* sortBatches(batches: Batch[], keys: readonly SortKey[], blockRows: number): Stream {
  if (isOrdered(batches, keys)) {
    for (const batch of batches) yield* inBlocks(batch, blockRows);
    return;
  }
  const all = joined(batches.splice(0));
  const rows = sortedRows(all, keys);
  for (let start = 0; start < rows.length; start += blockRows)
    yield all.select(rows.subarray(start, start + blockRows));
}

function* inBlocks(batch: Batch, blockRows: number): Stream {
  for (let start = 0; start < batch.length; start += blockRows) yield batch.slice(start, start + blockRows);
}

/** Sorted parts of the input on disk, in the order in which they arrived. */
class Runs {
  readonly #files: SpillFile[] = [];
  #blockRows = 1;
  #blockBytes = 0;

  constructor(
    readonly context: Context,
    readonly schema: Schema,
    readonly keys: readonly SortKey[],
  ) {}

  get isEmpty(): boolean {
    return this.#files.length === 0;
  }

  get mergeBytes(): number {
    return 3 * Math.min(this.#files.length, FAN_IN) * this.#blockBytes;
  }

  add(load: Load): void {
    const blockRows = Math.min(Math.ceil(load.rowCount / BLOCKS_PER_RUN), BATCH_ROWS);
    this.#blockRows = Math.max(this.#blockRows, blockRows);
    this.#blockBytes = Math.max(this.#blockBytes, (blockRows * load.byteLength) / load.rowCount);
    const blocks = Array.from(sortBatches(load.drain(), this.keys, this.#blockRows), (block) => [block]);
    this.#write(this.#files.length, concatEach(blocks));
  }

  *merged(): Stream {
    const files = this.#files;
    // Only neighbours are merged, which keeps ties in order, and no more of them than needed.
    for (let at = 0; files.length > FAN_IN; at = at + 2 < files.length ? at + 1 : 0) {
      const some = files.slice(at, at + Math.min(FAN_IN, files.length - FAN_IN + 1));
      this.#write(at, this.#merge(some, this.#blockRows));
      for (const file of files.splice(at + 1, some.length)) file.remove();
    }
    yield* this.#merge(files, BATCH_ROWS);
  }

  remove(): void {
    for (const file of this.#files.splice(0)) file.remove();
  }

  *#merge(files: readonly SpillFile[], blockRows: number): Stream {
    for (const round of mergeRuns(files, this.keys, this.#blockRows)) yield* sortBatches(round, this.keys, blockRows);
  }

  #write(position: number, rows: Stream): void {
    const file = this.context.store.spill(this.schema);
    this.#files.splice(position, 0, file);
    for (const batch of rows) {
      this.context.checkCancelled();
      file.write(batch);
    }
  }
}
