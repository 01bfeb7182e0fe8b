import type { Context } from "../../algebra/context.ts";
import { BATCH_ROWS, type Batch, type Stream } from "../../columns/batch.ts";
import type { NumberColumn, StringColumn } from "../../columns/column.ts";
import { compact } from "../../columns/concat.ts";
import { eachMorsel, layerKind } from "../../pipelines/layers.ts";
import { readAlone, roundsOf, runRound, splitOr, withLayers } from "../../pipelines/rounds.ts";
import type { Schema } from "../../types/schema.ts";
import type { Type } from "../../types/type.ts";
import { Allowance } from "../buffering/allowance.ts";
import { Load } from "../buffering/load.ts";
import { Reader } from "../buffering/reader.ts";
import { Scratch } from "../hashing/arrays.ts";
import { SORT_BYTES_PER_ROW, sortStream } from "./external-sort.ts";
import { rowComparator, type SortKey } from "./order.ts";
import { sortedRows } from "./sorted-rows.ts";

const topLayer = layerKind<[Type, readonly SortKey[], number]>("top", ([type, keys, count], { context }) =>
  eachMorsel((rows) => firstInOrder(context, context.registry.schemaOf(type), rows, keys, count)),
);

/** The first `count` rows that `sortStream` would give. */
export function topK(context: Context, schema: Schema, input: Stream, keys: readonly SortKey[], count: number): Stream {
  const alone = (rows: Stream) => firstInOrder(context, schema, rows, keys, count);
  if (count <= 0 || count > BATCH_ROWS) return alone(input);
  const plainKeys = keys.map(({ index, descending = false }) => ({ index, descending }));
  const layer = topLayer(eachMorsel(alone), () => [schema.type, plainKeys, count]);
  return splitOr(context, input, layer, alone, (rounds) => {
    function* best(): Stream {
      for (const round of rounds) yield* runRound<Batch>(withLayers(round, layer), context, "tapering");
    }
    return roundsOf(alone(best()));
  });
}

function* firstInOrder(
  context: Context,
  schema: Schema,
  input: Stream,
  keys: readonly SortKey[],
  count: number,
): Stream {
  if (count <= 0) return;
  const reader = new Reader(() => input);
  const allowance = new Allowance(context);
  try {
    const candidates = candidatesIn(reader, new Load(allowance, SORT_BYTES_PER_ROW), keys, count);
    allowance.release();
    let left = count;
    for (const batch of readAlone(sortStream(context, schema, reader.rest(candidates), keys))) {
      yield batch.slice(0, left);
      left -= batch.length;
      if (left <= 0) return;
    }
  } finally {
    allowance.release();
    reader.close();
  }
}

/** Rows among which the best are. Stops reading if even the best do not fit in memory. */
function candidatesIn(reader: Reader, load: Load, keys: readonly SortKey[], count: number): Batch[] {
  const scratch = new Scratch();
  /** The last of the best rows so far. */
  let bar: Batch | undefined;
  for (let batch = reader.next(); batch; batch = reader.next()) {
    const better = bar ? rowsBefore(batch, bar, keys, scratch) : batch;
    if (better.length === 0) continue;
    const fits = load.add(better);
    if (fits && load.rowCount < (bar ? 2 * count + BATCH_ROWS / 32 : 2 * count)) continue;
    if (load.rowCount < 1.5 * count) break;
    const all = load.whole();
    const best = all.select(sortedRows(all, keys).subarray(0, count));
    load.allowance.release();
    load.add(best);
    bar = compact(best.slice(count - 1, count));
  }
  return load.drain();
}

function rowsBefore(batch: Batch, bar: Batch, keys: readonly SortKey[], scratch: Scratch): Batch {
  const rows = scratch.take(batch.length);
  const near = batch.select(rows.slice(0, rowsUpTo(batch, bar, keys[0], rows)));
  if (near.length === 0) return near;
  const compare = rowComparator(near, bar, keys);
  let count = 0;
  for (let row = 0; row < near.length; row++) if (compare(row, 0) < 0) rows[count++] = row;
  return near.select(rows.slice(0, count));
}

/** Lists the rows that the first key does not rule out at a glance, and gives their number. */
function rowsUpTo(batch: Batch, bar: Batch, { index, descending }: SortKey, found: Int32Array): number {
  const { source, rows } = batch.vectors[index];
  const limit = bar.vectors[index].get(0);
  const sign = descending ? -1 : 1;
  if (source.kind === "string" && typeof limit === "string")
    return stringsUpTo(source, rows, batch.length, Buffer.from(limit), sign, found);
  if (source.kind === "number" && limit !== undefined)
    return numbersUpTo(source, rows, batch.length, sign * Number(limit), sign, found);
  for (let row = 0; row < batch.length; row++) found[row] = row;
  return batch.length;
}

type Rows = Int32Array | undefined;

function numbersUpTo(column: NumberColumn, rows: Rows, length: number, limit: number, sign: number, found: Int32Array) {
  const { data, valid } = column;
  let count = 0;
  for (let row = 0; row < length; row++) {
    const at = rows === undefined ? row : rows[row];
    if (!(sign * data[at] > limit) || (valid !== undefined && valid[at] === 0)) found[count++] = row;
  }
  return count;
}

function stringsUpTo(column: StringColumn, rows: Rows, length: number, limit: Buffer, sign: number, found: Int32Array) {
  const { codes, valid } = column;
  const { bytes, offsets } = column.dictionary;
  let count = 0;
  for (let row = 0; row < length; row++) {
    const at = rows === undefined ? row : rows[row];
    const start = offsets[codes[at]];
    const shared = Math.min(offsets[codes[at] + 1] - start, limit.length);
    let order = 0;
    for (let k = 0; order === 0 && k < shared; k++) order = bytes[start + k] - limit[k];
    if (Math.imul(sign, order) <= 0 || (valid !== undefined && valid[at] === 0)) found[count++] = row;
  }
  return count;
}
