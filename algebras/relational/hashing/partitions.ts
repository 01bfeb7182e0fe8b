import {
  Batch,
  type Context,
  compact,
  concatVectors,
  Vector,
  type Schema,
  type SpillFile,
  type Stream,
} from "../../../core/index.ts";
import { rowsByGroup } from "./arrays.ts";
import { hashKeys } from "./key-hashes.ts";

const FAN_OUT_BITS = 5;
const FAN_OUT = 1 << FAN_OUT_BITS;
const MAX_BUFFERED_BYTES = 16 << 20;
const MAX_BUFFERED_BATCHES = 256;

/** The rows of one partition, in the order in which they were written. */
export interface Partition {
  readonly rowCount: number;
  /** What the rows take in memory. */
  readonly byteLength: number;
  read(): Stream;
  remove(): void;
}

class PartitionFile implements Partition {
  rowCount = 0;
  byteLength = 0;
  pending: Batch[] = [];
  #file: SpillFile | undefined;

  constructor(readonly create: () => SpillFile) {}

  write(batch: Batch): void {
    this.rowCount += batch.length;
    this.byteLength += batch.byteLength;
    this.#file ??= this.create();
    this.#file.write(batch);
  }

  read(): Stream {
    return this.#file?.read() ?? [];
  }

  remove(): void {
    this.#file?.remove();
    this.#file = undefined;
    this.pending = [];
  }
}

/**
 * Splits rows into spill files by the hash of their key. Inputs split at the same level agree on where a key goes;
 * a partition that is still too large is split at the next level.
 */
export class Partitions {
  readonly #files: PartitionFile[];
  readonly #bufferLimit: number;
  #bufferedBytes = 0;
  #bufferedBatches = 0;

  /** `keys` are the positions of the key attributes. */
  constructor(
    readonly context: Context,
    schema: Schema,
    readonly keys: readonly number[],
    readonly level: number,
  ) {
    this.#files = Array.from({ length: FAN_OUT }, () => new PartitionFile(() => context.store.spill(schema)));
    this.#bufferLimit = Math.min(context.memory.limit / 16, MAX_BUFFERED_BYTES);
  }

  /** Rows that belong to the first `kept` partitions are not written, but given back. */
  write(rows: Batch, kept = 0): Batch {
    this.context.checkCancelled();
    const batch = compact(rows);
    const numbers = hashKeys(batch.pick(this.keys).vectors, batch.length, this.level);
    for (let row = 0; row < numbers.length; row++) numbers[row] >>>= 32 - FAN_OUT_BITS;
    const { starts, rows: ordered } = rowsByGroup(numbers, batch.length, FAN_OUT);
    this.#files.forEach((file, at) => {
      if (at >= kept && starts[at + 1] > starts[at]) file.pending.push(batch.select(ordered.subarray(starts[at], starts[at + 1])));
    });
    // Several batches are gathered first, since a thirty-second of one is too little to write.
    this.#bufferedBytes += batch.byteLength + ordered.byteLength;
    if (this.#bufferedBytes >= this.#bufferLimit || ++this.#bufferedBatches >= MAX_BUFFERED_BATCHES) this.finish();
    return batch.select(ordered.subarray(0, starts[kept]));
  }

  /** Writes what is buffered, and gives all partitions, the empty ones too. */
  finish(): readonly Partition[] {
    const files = this.#files.filter(({ pending }) => pending.length > 0);
    concatEach(files.map(({ pending }) => pending.splice(0))).forEach((batch, at) => {
      files[at].write(batch);
    });
    this.#bufferedBytes = 0;
    this.#bufferedBatches = 0;
    return this.#files;
  }

  /** To be called in any case, also after a failure. */
  remove(): void {
    for (const file of this.#files) file.remove();
  }
}

/** `concatBatches` of each list, but attribute by attribute: the lists share their columns, which so stay in the cache. */
function concatEach(lists: readonly Batch[][]): Batch[] {
  const lengths = lists.map((batches) => batches.reduce((sum, { length }) => sum + length, 0));
  const concat = (vectorOf: (batch: Batch) => Vector): Vector[] =>
    lists.map((batches, at) => new Vector(concatVectors(batches.map(vectorOf), lengths[at])));
  const attributes = lists[0]?.[0].vectors.map((_, attribute) => concat(({ vectors }) => vectors[attribute]));
  return concat(({ ids }) => ids).map((ids, at) => new Batch(lengths[at], attributes.map((vectors) => vectors[at]), ids));
}
