import type { DataType } from "../algebra/data-type.ts";
import { Cancelled, UserError } from "../errors.ts";
import type { Schema } from "../types/schema.ts";
import { BATCH_ROWS, Batch, type Stream, Tuple } from "./batch.ts";
import { columnOf } from "./column.ts";
import { concatBatches } from "./concat.ts";
import { BATCH_BYTES, loadedWeightOf, rowWeigherOf, type Weigh, weigherOf } from "./weights.ts";

/**
 * How far a producer may work ahead: `full` batches if all of its output will be read,
 * `growing` ones if the consumer may stop early, `single` rows if working ahead would show.
 */
export type Pace = "full" | "growing" | "single";

const FIRST_SIZE: Record<Pace, number> = { full: BATCH_ROWS, growing: 4, single: 1 };
const nextSize = (size: number): number => (size === 1 ? 1 : Math.min(size * 4, BATCH_ROWS));

/** A chunk also ends once its items `weigh` a batch's bytes, and before one that does not go `together` with its first. */
export function* chunks<T>(
  items: Iterable<T>,
  pace: Pace,
  weigh: Weigh<T> | undefined,
  together?: (a: T, b: T) => boolean,
): Generator<T[]> {
  let bytes = 0;
  let size = FIRST_SIZE[pace];
  let chunk: T[] = [];
  try {
    for (const item of items) {
      if (together && chunk.length > 0 && !together(chunk[0], item)) yield chunk.splice(0);
      if (weigh) bytes = (chunk.length > 0 ? bytes : 0) + weigh(item);
      if (chunk.push(item) < size && bytes < BATCH_BYTES) continue;
      const full = chunk;
      chunk = [];
      yield full;
      size = nextSize(size);
    }
  } catch (error) {
    // The rows before a failing one come first: the consumer may never ask for more.
    if (chunk.length > 0 && pace !== "full") yield chunk;
    throw error;
  }
  if (chunk.length > 0) yield chunk;
}

export function* streamOfRows(schema: Schema, rows: Iterable<readonly unknown[]>, pace: Pace = "full"): Stream {
  const weigh = rowWeigherOf(schema.attributes.map(({ dataType }) => dataType));
  for (const chunk of chunks(rows, pace, weigh)) yield Batch.ofRows(schema, chunk);
}

export function streamOfValues(dataType: DataType, values: Iterable<unknown>, pace: Pace = "full"): Stream {
  // Functions open such streams once per tuple, where generators would cost more than the few elements.
  if (Array.isArray(values) && values.length <= FIRST_SIZE[pace]) {
    return values.length === 0 ? [] : [batchOfValues(dataType, values.slice())];
  }
  return batchesOfValues(dataType, values, pace);
}

const batchOfValues = (dataType: DataType, values: unknown[]): Batch =>
  Batch.ofColumns(values.length, [columnOf(dataType, values)]);

function* batchesOfValues(dataType: DataType, values: Iterable<unknown>, pace: Pace): Stream {
  for (const chunk of chunks(values, pace, weigherOf(dataType))) yield batchOfValues(dataType, chunk);
}

export function* tuplesOf(stream: Stream): Generator<Tuple> {
  for (const batch of stream) for (let row = 0; row < batch.length; row++) yield new Tuple(batch, row);
}

/** The values of one attribute; by default the elements of a stream of values. */
export function* valuesOf<T = unknown>(stream: Stream, attribute = 0): Generator<T | undefined> {
  for (const batch of stream) {
    const vector = batch.vectors[attribute];
    for (let row = 0; row < batch.length; row++) yield vector.get(row) as T | undefined;
  }
}

/** Cuts batches down to the pace. */
export function* paced(stream: Stream, pace: Pace): Stream {
  let size = FIRST_SIZE[pace];
  for (const batch of stream) {
    for (let start = 0; start < batch.length; size = nextSize(size)) {
      yield batch.slice(start, start + size);
      start += size;
    }
  }
}

/** Joins small batches, so that what follows pays its cost per batch less often. Reads ahead. */
export function* coalesced(stream: Stream, least = BATCH_ROWS / 8): Stream {
  let pending: Batch[] = [];
  let rows = 0;
  let bytes = 0;
  for (const batch of stream) {
    if (batch.length >= least && rows === 0) {
      yield batch;
      continue;
    }
    pending.push(batch);
    rows += batch.length;
    bytes += loadedWeightOf(batch);
    if (rows < least && bytes < BATCH_BYTES) continue;
    yield pending.length === 1 ? batch : concatBatches(pending);
    pending = [];
    rows = 0;
    bytes = 0;
  }
  if (rows > 0) yield pending.length === 1 ? pending[0] : concatBatches(pending);
}

/**
 * Transforms each batch, dropping empty results. Where a batch fails, the rows before the failing one
 * are still delivered, so that a row that the consumer never asks for raises no error.
 */
export function* mapBatches(stream: Stream, transform: (batch: Batch) => Batch): Stream {
  for (const batch of stream) {
    let result: Batch;
    try {
      result = transform(batch);
    } catch (error) {
      if (batch.length > 1 && error instanceof UserError && !(error instanceof Cancelled)) {
        yield* mapBatches(paced([batch], "single"), transform);
      }
      throw error;
    }
    if (result.length > 0) yield result;
  }
}
