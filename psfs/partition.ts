import {
  BATCH_ROWS,
  type Batch,
  type DataType,
  type Schema,
  type Stream,
  UserError,
  type Vector,
} from "../core/index.ts";
import type { PsfsNode } from "./node.ts";
import { PieceWriter, type WriteOptions, type Written } from "./piece-writer.ts";

/** More would come from a key with a file for each of its values, and would help nobody. */
export const MAX_PARTS = 65_536;

/** The hash of each row's value, reduced modulo `modulus` if that is given. Undefined hashes to 0. */
export function bucketsOf(vector: Vector, type: DataType, length: number, modulus = Infinity): Float64Array {
  const buckets = new Float64Array(length);
  const { column } = vector;
  if (column.kind === "string") {
    const { codes, dictionary } = column;
    // Hashing all entries of a dictionary pays only if the batch uses a good share of them.
    if (dictionary.size > 8 * length)
      for (let i = 0; i < length; i++) buckets[i] = type.hash(dictionary.get(codes[i])) % modulus;
    else reduceEntries(dictionary.hashes, codes, buckets, modulus);
  } else if (column.kind === "number" && column.data instanceof Int32Array && modulus < 2 ** 31) {
    reduceSmallInts(column.data, buckets, modulus);
  } else if (column.kind === "number" && column.layout !== "real") {
    reduceInts(column.data, buckets, modulus);
  } else {
    for (let i = 0; i < length; i++) {
      const value = column.get(i);
      if (value !== undefined) buckets[i] = type.hash(value) % modulus;
    }
  }
  if ("valid" in column && column.valid) for (let i = 0; i < length; i++) buckets[i] *= column.valid[i];
  return buckets;
}

function reduceEntries(hashes: Int32Array, codes: Int32Array, buckets: Float64Array, modulus: number): void {
  const divisor = Math.min(modulus, 2 ** 31) >>> 0;
  for (let i = 0; i < buckets.length; i++) buckets[i] = (hashes[codes[i]] >>> 0) % divisor;
}

function reduceSmallInts(values: Int32Array, buckets: Float64Array, modulus: number): void {
  const divisor = modulus >>> 0;
  for (let i = 0; i < buckets.length; i++) buckets[i] = (Math.abs(values[i]) >>> 0) % divisor;
}

function reduceInts(values: ArrayLike<number>, buckets: Float64Array, modulus: number): void {
  for (let i = 0; i < buckets.length; i++) buckets[i] = Math.abs(values[i]) % modulus;
}

/** Numbers the distinct values from 0, in the order in which they first occur. */
export class Numbering<K> {
  readonly keys: K[] = [];
  readonly #numbers = new Map<K, number>();

  of(key: K): number {
    let number = this.#numbers.get(key);
    if (number === undefined) {
      if (this.keys.length === MAX_PARTS) {
        throw new UserError(`more than ${MAX_PARTS} files would be written`, {
          hint: "give the number of parts after the key",
        });
      }
      number = this.keys.push(key) - 1;
      this.#numbers.set(key, number);
    }
    return number;
  }
}

/** A batch, and for each of its rows the number of its part, which is less than `MAX_PARTS`. */
export type Routed = readonly [batch: Batch, parts: Float64Array];

/** Writes each row to the piece of its part, keeping their order. Parts without rows get no piece. */
export function writeParts(
  self: PsfsNode,
  schema: Schema,
  routed: Iterable<Routed>,
  options?: WriteOptions,
): Map<number, Written> {
  const writers = new Map<number, PieceWriter>();
  const limit = Math.min(self.context.memory.limit / 8, 64 << 20);
  let buffered = 0;
  try {
    for (const [batch, parts] of routed) {
      for (const [part, rows] of rowsByPart(parts)) {
        const writer = writers.get(part) ?? new PieceWriter(self, schema, options);
        writers.set(part, writer);
        buffered -= writer.bufferedBytes;
        writer.write(rows.length === batch.length ? batch : batch.select(rows));
        // A fair part of a block is written as it is, since filling it up would copy it again.
        if (rows.length >= BATCH_ROWS / 4) writer.flush();
        buffered += writer.bufferedBytes;
      }
      if (buffered <= limit) continue;
      for (const writer of writers.values()) writer.flush();
      buffered = 0;
    }
    return new Map([...writers].sort(([a], [b]) => a - b).map(([part, writer]) => [part, writer.finish()]));
  } catch (error) {
    for (const writer of writers.values()) writer.discard();
    throw error;
  }
}

/** A counting sort. */
function* rowsByPart(parts: Float64Array): Generator<[part: number, rows: Int32Array]> {
  const count = greatest(parts) + 1;
  const ends = new Int32Array(count + 1);
  const rows = new Int32Array(parts.length);
  countAfter(parts, ends);
  for (let part = 1; part < count; part++) ends[part] += ends[part - 1];
  placeRows(parts, ends, rows);
  for (let part = 0, start = 0; part < count; start = ends[part++]) {
    if (ends[part] > start) yield [part, rows.subarray(start, ends[part])];
  }
}

// Each loop has a function of its own, so that V8 does not compile the later ones before they have run.
function greatest(parts: Float64Array): number {
  let most = 0;
  for (let i = 0; i < parts.length; i++) if (parts[i] > most) most = parts[i] | 0;
  return most;
}

function countAfter(parts: Float64Array, counts: Int32Array): void {
  for (let i = 0; i < parts.length; i++) counts[(parts[i] | 0) + 1]++;
}

function placeRows(parts: Float64Array, next: Int32Array, rows: Int32Array): void {
  for (let i = 0; i < parts.length; i++) rows[next[parts[i] | 0]++] = i;
}

/** Routes by the hash of one attribute. */
export function* byHash(stream: Stream, schema: Schema, key: number, count: number): Generator<Routed> {
  const { dataType } = schema.attributes[key];
  for (const batch of stream) yield [batch, bucketsOf(batch.vectors[key], dataType, batch.length, count)];
}
