import type { Context } from "../../algebra/context.ts";
import { allocate } from "../../columns/allocator.ts";
import { BATCH_ROWS, type Batch, type Stream } from "../../columns/batch.ts";
import type { NumberColumn } from "../../columns/column.ts";
import { compact } from "../../columns/concat.ts";
import type { SpillFile } from "../../storage/store.ts";
import type { Schema } from "../../types/schema.ts";
import { partsByHash, rowsByGroup } from "../partitioning/parts.ts";
import { concatEach } from "./load.ts";

const FAN_OUT = 32;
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

/** Ranges of the first key attribute, all `width` wide, which are dealt to the partitions in turn. */
export interface Stripes {
  readonly origin: number;
  readonly width: number;
}

/** A load of rows in memory makes this many stripes, so that a partition may get several and still fit. */
const STRIPES_PER_LOAD = 4;

/**
 * Stripes for an input whose first rows ascend by an int key; undefined for any other. Most batches of such an input,
 * and of one stored in the same order, lie within a stripe and are written as they are.
 */
export function stripesFor(first: readonly Batch[], key: number): Stripes | undefined {
  const { source } = first[0].vectors[key];
  if (source.kind !== "number" || source.layout !== "int" || first.length < STRIPES_PER_LOAD) return undefined;
  const ends = first.flatMap(({ vectors, length }) => [vectors[key].get(0), vectors[key].get(length - 1)]) as number[];
  const width = Math.floor((ends[ends.length - 1] - ends[0]) / STRIPES_PER_LOAD);
  const ascends = ends.every((end, at) => at === 0 || ends[at - 1] <= end);
  return ascends && width > 0 ? { origin: ends[0], width } : undefined;
}

/**
 * Splits rows into spill files by the hash of their key, or by stripes. Inputs split at the same level agree on where
 * a key goes; a partition that is still too large is split at the next level.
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
    readonly stripes: Stripes | undefined = undefined,
  ) {
    this.#files = Array.from({ length: FAN_OUT }, () => new PartitionFile(() => context.store.spill(schema)));
    this.#bufferLimit = Math.min(context.memory.limit / 16, MAX_BUFFERED_BYTES);
  }

  /** Rows that belong to the first `kept` partitions are not written, but given back. */
  write(rows: Batch, kept = 0): Batch {
    this.context.checkCancelled();
    const batch = compact(rows);
    const numbers = this.#numbersOf(batch);
    if (isConstant(numbers)) {
      if (numbers[0] < kept) return batch;
      const file = this.#files[numbers[0]];
      if (file.pending.length === 0 && batch.length >= BATCH_ROWS / 8) {
        file.write(batch);
        return batch.slice(0, 0);
      }
    }
    const { starts, rows: ordered } = rowsByGroup(numbers, batch.length, FAN_OUT);
    this.#files.forEach((file, at) => {
      if (at >= kept && starts[at + 1] > starts[at])
        file.pending.push(batch.select(ordered.subarray(starts[at], starts[at + 1])));
    });
    // Several batches are gathered first, since a thirty-second of one is too little to write.
    this.#bufferedBytes += batch.byteLength + ordered.byteLength;
    const isFull = this.#bufferedBytes >= this.#bufferLimit || ++this.#bufferedBatches >= MAX_BUFFERED_BATCHES;
    if (isFull || this.#files.some(({ pending }) => (pending.at(-1)?.length ?? 0) >= BATCH_ROWS / 2)) this.finish();
    return batch.select(ordered.subarray(0, starts[kept]));
  }

  #numbersOf(batch: Batch): Int32Array {
    if (this.stripes) return stripeNumbers(batch.column(this.keys[0]) as NumberColumn, this.stripes);
    return partsByHash(batch.pick(this.keys).vectors, batch.length, FAN_OUT, this.level);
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

function stripeNumbers({ data, valid }: NumberColumn, { origin, width }: Stripes): Int32Array {
  const numbers = allocate.ints(data.length);
  for (let row = 0; row < data.length; row++) {
    if (valid === undefined || valid[row] !== 0)
      numbers[row] = Math.floor((data[row] - origin) / width) & (FAN_OUT - 1);
  }
  return numbers;
}

function isConstant(numbers: Int32Array): boolean {
  for (let row = 1; row < numbers.length; row++) if (numbers[row] !== numbers[0]) return false;
  return true;
}
