import type { Context } from "../../algebra/context.ts";
import { BATCH_ROWS, type Batch, type Stream } from "../../columns/batch.ts";
import { cutByBytes } from "../../columns/weights.ts";
import { type Round, roundsOf, SplitStream } from "../../pipelines/rounds.ts";
import { type Arranged, sourceOfArranged } from "../../pipelines/sources.ts";
import type { SpillFile } from "../../storage/store.ts";
import type { Schema } from "../../types/schema.ts";
import { Allowance } from "../buffering/allowance.ts";
import { compacted, joinedOnThreads } from "../buffering/collecting.ts";
import { joined, Load } from "../buffering/load.ts";
import { sortedOnThreads } from "./in-ranges.ts";
import { mergeRuns } from "./merge-runs.ts";
import { isOrdered, type SortKey } from "./order.ts";
import { writeSorted } from "./sorted-run.ts";

/** Row numbers and words, each with a spare. */
export const SORT_BYTES_PER_ROW = 16;
const FAN_IN = 64;
/** Of the budget. The first run has filled it, and later ones leave room for those that await the garbage collector. */
const LATER_RUN_SHARE = 1 / 2;
/** Merging holds about three blocks of each run, which then take no more memory than sorting one run did. */
const BLOCKS_PER_RUN = 2 * FAN_IN;

/** The rows in the order of the keys, with their tuple ids. Ties keep their order. Spills what the budget cannot hold. */
export function sortStream(context: Context, schema: Schema, input: Stream, keys: readonly SortKey[]): Stream {
  return new SplitStream(context, () => sortedRounds(context, schema, compacted(context, input), keys));
}

function* sortedRounds(context: Context, schema: Schema, input: Stream, keys: readonly SortKey[]): Generator<Round> {
  const allowance = new Allowance(context);
  const load = new Load(allowance, SORT_BYTES_PER_ROW);
  const runs = new Runs(context, schema, keys);
  try {
    for (const batch of input) {
      if (runs.isEmpty ? load.add(batch) : load.keep(batch) < runs.bytesPerRun) continue;
      runs.add(load);
    }
    if (runs.isEmpty) {
      yield { input: sourceOfArranged(arranged(context, load.drain(), keys)), layers: [] };
      return;
    }
    if (load.rowCount > 0) runs.add(load);
    allowance.release();
    allowance.take(runs.mergeBytes);
    yield* roundsOf(runs.merged());
  } finally {
    allowance.release();
    runs.remove();
  }
}

/** Empties `batches`, so that their memory is free once they are copied. */
function arranged(context: Context, batches: Batch[], keys: readonly SortKey[]): Arranged[] {
  if (isOrdered(batches, keys)) return batches.map((batch) => ({ batch }));
  const batch = joinedOnThreads(context, batches.splice(0));
  return [{ batch, order: sortedOnThreads(context, batch, keys) }];
}

function* sortBatches(context: Context, batches: Batch[], keys: readonly SortKey[], blockRows: number): Stream {
  for (const { batch, order } of arranged(context, batches, keys)) {
    for (let start = 0; start < batch.length; start += blockRows) {
      yield order ? batch.select(order.subarray(start, start + blockRows)) : batch.slice(start, start + blockRows);
    }
  }
}

/** Sorted parts of the input on disk, in the order in which they arrived. */
class Runs {
  readonly #files: SpillFile[] = [];
  /** What a load may cost, once the first has reserved the memory. */
  bytesPerRun = 0;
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
    this.bytesPerRun ||= Math.min(load.cost, this.context.memory.limit * LATER_RUN_SHARE);
    const blockRows = Math.min(Math.ceil(load.rowCount / BLOCKS_PER_RUN), BATCH_ROWS);
    this.#blockRows = Math.max(this.#blockRows, blockRows);
    this.#blockBytes = Math.max(this.#blockBytes, Math.ceil((blockRows * load.byteLength) / load.rowCount));
    const { context, schema, keys } = this;
    const [batches, position] = [load.drain(), this.#files.length];
    const shape = { schema, keys, blockRows: this.#blockRows, blockBytes: this.#blockBytes };
    if (isOrdered(batches, keys))
      this.#write(position, this.#cut(sortBatches(context, batches, keys, shape.blockRows)));
    else writeSorted(context, batches, shape, this.#newFile(position));
  }

  *merged(): Stream {
    const files = this.#files;
    // Only neighbours are merged, which keeps ties in order, and no more of them than needed.
    for (let at = 0; files.length > FAN_IN; at = at + 2 < files.length ? at + 1 : 0) {
      const some = files.slice(at, at + Math.min(FAN_IN, files.length - FAN_IN + 1));
      this.#write(at, this.#cut(this.#merge(some, this.#blockRows)));
      for (const file of files.splice(at + 1, some.length)) file.remove();
    }
    yield* this.#merge(files, BATCH_ROWS);
  }

  remove(): void {
    for (const file of this.#files.splice(0)) file.remove();
  }

  /** Rows may be much wider in one part of the input than in another. */
  *#cut(blocks: Stream): Stream {
    for (const block of blocks) yield* cutByBytes(block, this.#blockBytes);
  }

  *#merge(files: readonly SpillFile[], blockRows: number): Stream {
    for (const round of mergeRuns(files, this.keys, this.#blockRows, this.#blockBytes))
      yield* sortBatches(this.context, [joined(round)], this.keys, blockRows);
  }

  #newFile(position: number): SpillFile {
    const file = this.context.store.spill(this.schema);
    this.#files.splice(position, 0, file);
    return file;
  }

  #write(position: number, rows: Stream): void {
    const file = this.#newFile(position);
    for (const batch of rows) {
      this.context.checkCancelled();
      file.write(batch);
    }
  }
}
