import type { Context } from "../../algebra/context.ts";
import { allocate } from "../../columns/allocator.ts";
import type { Batch, Stream } from "../../columns/batch.ts";
import type { Attribute, Schema } from "../../types/schema.ts";
import { Allowance } from "../buffering/allowance.ts";
import { Partitions } from "../buffering/partitions.ts";
import { Scratch } from "../hashing/arrays.ts";
import { KeyTable } from "../hashing/key-table.ts";

/** What to do with rows once their keys have numbers. */
export interface KeyedConsumer {
  readonly bytesPerKey: number;
  /** What it holds besides. */
  heldBytes?(): number;
  /** `ids` are good until the next call; `table` holds all of them. May give rows of the result. */
  add(batch: Batch, ids: Int32Array, table: KeyTable): Batch | undefined;
  finish(table: KeyTable): Stream;
}

export interface KeyedInput {
  readonly context: Context;
  readonly schema: Schema;
  readonly keys: readonly Attribute[];
}

/** Takes the rows whose keys found no room in memory. */
export interface Overflow {
  write(rows: Batch): void;
  /** Their part of the result. */
  results(): Stream;
  /** Called in any case, also after a failure. */
  remove(): void;
}

/** Rows go to partitions on disk as they are, and each partition gets a consumer of its own. */
export function spilledRows(input: KeyedInput, start: () => KeyedConsumer, level = 0): Overflow {
  const positions = input.keys.map(({ index }) => index);
  const partitions = new Partitions(input.context, input.schema, positions, level);
  return {
    write: (rows) => partitions.write(rows),
    *results() {
      for (const partition of partitions.finish()) {
        if (partition.rowCount > 0)
          yield* byKey(partition.read(), input, start, () => spilledRows(input, start, level + 1));
        partition.remove();
      }
    },
    remove: () => partitions.remove(),
  };
}

/**
 * Numbers the keys of a stream for a consumer. Once the budget is used up, rows with known keys still go to it, and
 * the others to the overflow. The rows of a key keep their order.
 */
export function* byKey(
  stream: Stream,
  input: KeyedInput,
  start: () => KeyedConsumer,
  startOverflow = (): Overflow => spilledRows(input, start),
): Stream {
  const { context, keys } = input;
  const positions = keys.map(({ index }) => index);
  let overflow: Overflow | undefined;

  function* whileItFits(): Stream {
    const table = new KeyTable(keys.map(({ dataType }) => dataType));
    const consumer = start();
    const scratch = new Scratch();
    const allowance = new Allowance(context);
    try {
      for (let batch of stream) {
        const { length, vectors } = batch.pick(positions);
        let ids = scratch.take(length).subarray(0, length);
        if (overflow) {
          table.find(vectors, length, ids);
          const [known, unknown] = splitBySign(ids);
          if (unknown.length > 0) overflow.write(batch.select(unknown));
          if (known.length === 0) continue;
          batch = batch.select(known);
          ids = ids.filter((id) => id >= 0);
        } else {
          table.insert(vectors, length, ids);
          const bytes = table.byteLength + table.size * consumer.bytesPerKey + (consumer.heldBytes?.() ?? 0);
          if (bytes > allowance.held && !allowance.take(bytes - allowance.held)) overflow = startOverflow();
        }
        const result = consumer.add(batch, ids, table);
        if (result) yield result;
      }
      yield* consumer.finish(table);
    } finally {
      allowance.release();
    }
  }

  try {
    yield* whileItFits();
    if (overflow) yield* overflow.results();
  } finally {
    overflow?.remove();
  }
}

/** The rows with an id, and those without. */
function splitBySign(ids: Int32Array): [Int32Array, Int32Array] {
  const rows = allocate.ints(ids.length);
  let known = 0;
  for (let row = 0; row < ids.length; row++) if (ids[row] >= 0) rows[known++] = row;
  for (let row = 0, at = known; row < ids.length; row++) if (ids[row] < 0) rows[at++] = row;
  return [rows.subarray(0, known), rows.subarray(known)];
}
