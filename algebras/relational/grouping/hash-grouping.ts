import {
  type Attribute,
  allocate,
  Batch,
  type Context,
  KeyTable,
  oneGroup,
  Partitions,
  type Schema,
  Scratch,
  type Stream,
} from "../../../core/index.ts";
import { keepRows } from "../selecting/filters.ts";
import { type GroupFold, groupResults } from "./group-state.ts";

/** What to do with rows once their keys have numbers. */
export interface KeyedConsumer {
  readonly bytesPerKey: number;
  /** `ids` are good until the next call; `table` holds all of them. May give rows of the result. */
  add(batch: Batch, ids: Int32Array, table: KeyTable): Batch | undefined;
  finish(table: KeyTable): Stream;
}

export interface KeyedInput {
  readonly context: Context;
  readonly schema: Schema;
  readonly keys: readonly Attribute[];
}

/**
 * Numbers the keys of a stream for a consumer. Once the budget is used up, rows with known keys still go to it, and
 * the others to partitions on disk, each of which then gets a consumer of its own. The rows of a key keep their order.
 */
export function* byKey(stream: Stream, input: KeyedInput, start: () => KeyedConsumer, level = 0): Stream {
  const { context, schema, keys } = input;
  const positions = keys.map(({ index }) => index);
  let overflow: Partitions | undefined;

  function* whileItFits(): Stream {
    const table = new KeyTable(keys.map(({ dataType }) => dataType));
    const consumer = start();
    const scratch = new Scratch();
    const reservation = context.memory.reserve();
    let reserved = 0;
    try {
      for (let batch of stream) {
        const { length, vectors } = batch.pick(positions);
        let ids = scratch.take(length).subarray(0, length);
        if (overflow) {
          table.find(vectors, length, ids);
          const [known, unknown] = splitBySign(ids);
          if (unknown.length > 0) overflow.write(keepRows(batch, unknown));
          if (known.length === 0) continue;
          batch = keepRows(batch, known);
          ids = ids.filter((id) => id >= 0);
        } else {
          table.insert(vectors, length, ids);
          const bytes = table.byteLength + table.size * consumer.bytesPerKey;
          if (bytes > reserved) {
            if (!reservation.grow(bytes - reserved)) overflow = new Partitions(context, schema, positions, level);
            reserved = bytes;
          }
        }
        const result = consumer.add(batch, ids, table);
        if (result) yield result;
      }
      yield* consumer.finish(table);
    } finally {
      reservation.release();
    }
  }

  try {
    yield* whileItFits();
    for (const partition of overflow?.finish() ?? []) {
      if (partition.rowCount > 0) yield* byKey(partition.read(), input, start, level + 1);
      partition.remove();
    }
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

/** One row per distinct key: the key, then the fold's results. */
export function hashGroups(stream: Stream, input: KeyedInput, fold: GroupFold): Stream {
  if (input.keys.length === 0) return singleGroup(stream, fold, false);
  return byKey(stream, input, () => {
    const states = fold.start();
    return {
      bytesPerKey: fold.bytesPerGroup,
      add(batch, ids, { size }) {
        states.add(batch, ids, size);
        return undefined;
      },
      finish: (table) =>
        groupResults(
          Batch.ofColumns(table.size, table.keys()),
          Batch.ofColumns(table.size, states.finish(table.size)),
          fold,
        ),
    };
  });
}

export function* singleGroup(stream: Stream, fold: GroupFold, evenIfEmpty: boolean): Stream {
  const states = fold.start();
  let exists = evenIfEmpty;
  for (const batch of stream) {
    states.add(batch, oneGroup(batch.length), 1);
    exists = true;
  }
  if (exists) yield fold.results(Batch.ofColumns(1, states.finish(1)));
}
