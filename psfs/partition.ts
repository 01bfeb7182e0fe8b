import { type Batch, type DataType, type Schema, type Stream, UserError, type Vector } from "../core/index.ts";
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
  } else {
    for (let i = 0; i < length; i++) {
      const value = column.get(i);
      if (value !== undefined) buckets[i] = type.hash(value) % modulus;
    }
  }
  if (column.kind === "string" && column.valid) for (let i = 0; i < length; i++) buckets[i] *= column.valid[i];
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
  const { rows, ends } = sortedByPart(parts);
  for (let part = 0, start = 0; part < ends.length; start = ends[part++]) {
    if (ends[part] > start) yield [part, rows.subarray(start, ends[part])];
  }
}

function sortedByPart(parts: Float64Array): { rows: Int32Array; ends: Int32Array } {
  let last = 0;
  for (let i = 0; i < parts.length; i++) if (parts[i] > last) last = parts[i] | 0;
  const ends = new Int32Array(last + 2);
  for (let i = 0; i < parts.length; i++) ends[(parts[i] | 0) + 1]++;
  for (let part = 1; part < ends.length; part++) ends[part] += ends[part - 1];
  const rows = new Int32Array(parts.length);
  for (let i = 0; i < parts.length; i++) rows[ends[parts[i] | 0]++] = i;
  return { rows, ends: ends.subarray(0, last + 1) };
}

/** Routes by the hash of one attribute. */
export function* byHash(stream: Stream, schema: Schema, key: number, count: number): Generator<Routed> {
  const { dataType } = schema.attributes[key];
  for (const batch of stream) yield [batch, bucketsOf(batch.vectors[key], dataType, batch.length, count)];
}
