import { mostIn, partsByHash, rowsByGroup } from "../core/host.ts";
import {
  allocate,
  BATCH_ROWS,
  type Batch,
  bucketsOf,
  type Schema,
  type Stream,
  UserError,
  type Vector,
} from "../core/index.ts";
import type { PsfsNode } from "./node.ts";
import { PieceWriter, type WriteOptions, type Written } from "./piece-writer.ts";

/** More would come from a key with a file for each of its values, and would help nobody. */
export const MAX_PARTS = 65_536;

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

function* rowsByPart(numbers: Float64Array): Generator<[part: number, rows: Int32Array]> {
  const parts = allocate.intsOf(numbers);
  const count = mostIn(parts, 0, parts.length) + 1;
  const { starts, rows } = rowsByGroup(parts, parts.length, count);
  for (let part = 0; part < count; part++) {
    if (starts[part + 1] > starts[part]) yield [part, rows.subarray(starts[part], starts[part + 1])];
  }
}

/** Routes by the hash of one attribute. */
export function* byHash(stream: Stream, schema: Schema, key: number, count: number): Generator<Routed> {
  const { dataType } = schema.attributes[key];
  for (const batch of stream) yield [batch, bucketsOf(batch.vectors[key], dataType, batch.length, count)];
}

/** Threads and spill files split a server's rows again by small seeds, and must not find them all in one part. */
const SEED_BETWEEN_SERVERS = 0x5eed_5eed;

/** For each row one of `count` parts, by a hash of all its keys. */
export const mixedParts = (keys: readonly Vector[], length: number, count: number): Int32Array =>
  partsByHash(keys, length, count, SEED_BETWEEN_SERVERS);
