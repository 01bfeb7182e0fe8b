// The hash exchange between threads: rows are split by key, each part is grouped by one thread, and the groups are put
// back in the order in which their keys first came.

import type { Context } from "../../algebra/context.ts";
import { allocate } from "../../columns/allocator.ts";
import { BATCH_ROWS, Batch, type Stream } from "../../columns/batch.ts";
import { concatVectors } from "../../columns/concat.ts";
import { batchFromShared, type SharedBatch, shareBatch, sharedArray } from "../../columns/shared-batch.ts";
import { coalesced } from "../../columns/streams.ts";
import { ABSENT_VECTOR, Vector } from "../../columns/vector.ts";
import {
  type Enlist,
  eachMorsel,
  type Layer,
  layerKind,
  type Workshop,
  type Wrapping,
} from "../../pipelines/layers.ts";
import { runTasks } from "../../pipelines/morsels.ts";
import { type Round, roundsOf } from "../../pipelines/rounds.ts";
import { LEAST_SPLIT_ROWS } from "../../pipelines/schedule.ts";
import { boundsOf, evenBounds } from "../../pipelines/sources.ts";
import { threadPool } from "../../pool/pool.ts";
import { Allowance } from "../buffering/allowance.ts";
import { joined } from "../buffering/load.ts";
import { quickKeyHashes } from "../hashing/key-hashes.ts";
import { KeyTable } from "../hashing/key-table.ts";
import { partsOf, rowsByGroup } from "../partitioning/parts.ts";
import { firstNot } from "../sorting/order.ts";
import type { KeyedConsumer, KeyedInput } from "./by-key.ts";

/** Not one that spilling uses, which may have split the same rows before. */
const SEED = 1 << 10;
const MS_PER_ROW = 5e-5;
/** The groups may be as many as the rows, and exist twice for a moment. */
export const ROUTED_COPIES = 3;

/** Rows in the order of their parts. `rows` says where each was before, and `starts` where each part begins. */
export interface Routed {
  readonly batch: SharedBatch;
  readonly rows: Int32Array;
  readonly starts: Int32Array;
  readonly byteLength: number;
}

function routing([keys, parts]: readonly [readonly number[], number]): Wrapping {
  return eachMorsel(function* (stream): Generator<Routed> {
    for (const batch of coalesced(stream, BATCH_ROWS / 2)) {
      const { length, vectors } = batch.pick(keys);
      const { rows, starts } = rowsByGroup(partsOf(quickKeyHashes(vectors, length, SEED), parts), length, parts);
      const shared = shareBatch(batch.select(rows));
      const byteLength = shared.byteLength + rows.byteLength;
      yield { batch: shared, rows: sharedArray(rows), starts: sharedArray(starts), byteLength };
    }
  });
}

const routeLayer = layerKind("route", routing);

/** So many keys and their states fit the processor's cache. */
const KEYS_PER_PART = 2 * BATCH_ROWS;
const [LEAST_PARTS, MOST_PARTS] = [16, 128];

/** The top layer of a pipeline whose rows go to `inParts`. */
export function routedBy({ context, keys }: KeyedInput, expectedKeys = 0): Layer {
  const wanted = Math.max(4 * context.use(threadPool).size, LEAST_PARTS, Math.ceil(expectedKeys / KEYS_PER_PART));
  const data = [keys.map(({ index }) => index), Math.min(wanted, MOST_PARTS)] as const;
  return { ...routeLayer(routing(data), () => data), name: "hash exchange" };
}

/** One row for each key of a part, and the position at which that key first came. */
interface Groups {
  readonly batch: SharedBatch | undefined;
  readonly positions: Int32Array;
  readonly byteLength: number;
}

interface Keyed {
  readonly keys: readonly { readonly index: number; readonly type: string }[];
  readonly routed: readonly Routed[];
}

function grouping({ keys, routed }: Keyed, start: () => KeyedConsumer, context: Context): Wrapping {
  const { registry } = context;
  const offsets = boundsOf(routed.map(({ rows }) => rows));
  const batches = routed.map(({ batch }) => batchFromShared(batch, registry));
  const types = keys.flatMap(({ type }) => registry.dataType(type) ?? []);
  return () =>
    function* (part): Generator<Groups> {
      const table = new KeyTable(types);
      const consumer = start();
      const results: Batch[] = [];
      const positions = allocate.ints(routed.reduce((sum, { starts }) => sum + starts[part + 1] - starts[part], 0));
      for (let at = 0, row = 0; at < routed.length; ) {
        context.checkCancelled();
        const slices: Batch[] = [];
        const first = row;
        for (; at < routed.length && row - first < BATCH_ROWS / 2; at++) {
          const { rows, starts } = routed[at];
          if (starts[part] === starts[part + 1]) continue;
          slices.push(batches[at].slice(starts[part], starts[part + 1]));
          row = addPositions(rows, starts[part], starts[part + 1], offsets[at], positions, row);
        }
        if (slices.length === 0) break;
        const batch = joined(slices);
        const known = table.size;
        const ids = table.insert(batch.pick(keys.map(({ index }) => index)).vectors, batch.length);
        if (table.size > known) keepFirsts(ids, known, first, positions);
        const result = consumer.add(batch, ids, table);
        if (result) results.push(result);
      }
      if (table.size > 0) results.push(...consumer.finish(table));
      const batch = table.size > 0 ? shareBatch(joined(results)) : undefined;
      yield { batch, positions: sharedArray(positions.subarray(0, table.size)), byteLength: batch?.byteLength ?? 0 };
    };
}

function addPositions(
  rows: Int32Array,
  start: number,
  end: number,
  offset: number,
  positions: Int32Array,
  filled: number,
) {
  for (let at = start; at < end; at++) positions[filled + at - start] = offset + rows[at];
  return filled + end - start;
}

/** The positions of the rows begin at `first`. Those of new keys move down to their ids. */
function keepFirsts(ids: Int32Array, known: number, first: number, positions: Int32Array): void {
  for (let row = 0, next = known; row < ids.length; row++)
    if (ids[row] === next) positions[next++] = positions[first + row];
}

/** A way to treat keys that every thread can start. Its consumers give one row per key, in the order of the ids. */
export function keyedKind<D>(kind: string, build: (data: D, workshop: Workshop) => () => KeyedConsumer) {
  const layer = layerKind<[Keyed, D]>(kind, ([keyed, data], workshop) =>
    grouping(keyed, build(data, workshop), workshop.context),
  );
  return (start: () => KeyedConsumer, data: (enlist: Enlist) => D): KeyedWork => ({
    start,
    layer: (keyed, context) => layer(grouping(keyed, start, context), (enlist) => [keyed, data(enlist)]),
  });
}

export interface KeyedWork {
  start(): KeyedConsumer;
  layer(keyed: Keyed, context: Context): Layer;
}

function interleaving(parts: readonly Groups[], { registry }: Context): Wrapping {
  const filled = parts.flatMap(({ batch, positions }) =>
    batch ? { batch: batchFromShared(batch, registry), positions } : [],
  );
  function between(start: number, end: number): Batch | undefined {
    const order = allocate.ints(end - start);
    const slices: Batch[] = [];
    let count = 0;
    for (const { batch, positions } of filled) {
      const [from, to] = [start, end].map((bound) => firstNot((at) => positions[at] < bound, 0, positions.length));
      if (from === to) continue;
      slices.push(batch.slice(from, to));
      mark(order, positions.subarray(from, to), start, count);
      count += to - from;
    }
    if (count === 0) return undefined;
    const lazily = (vectors: Vector[]) =>
      vectors[0].isAbsent ? ABSENT_VECTOR : new Vector(() => concatVectors(vectors, count));
    const vectors = slices[0].vectors.map((_, attribute) => lazily(slices.map((slice) => slice.vectors[attribute])));
    return new Batch(count, vectors, lazily(slices.map(({ ids }) => ids))).select(closeGaps(order));
  }
  return () =>
    function* (start, end) {
      for (let at = start; at < end; at += 2 * BATCH_ROWS) {
        const batch = between(at, Math.min(at + 2 * BATCH_ROWS, end));
        if (batch) yield batch;
      }
    };
}

/** Rows are numbered from 1 here, so that 0 is a gap. */
function mark(order: Int32Array, positions: Int32Array, start: number, before: number): void {
  for (let i = 0; i < positions.length; i++) order[positions[i] - start] = before + i + 1;
}

function closeGaps(order: Int32Array): Int32Array {
  let count = 0;
  for (let at = 0; at < order.length; at++) {
    const row = order[at];
    order[count] = row - 1;
    count += -row >>> 31;
  }
  return order.subarray(0, count);
}

const interleavedLayer = layerKind<readonly Groups[]>("interleaved", (parts, { context }) =>
  interleaving(parts, context),
);

function unrouted({ batch, rows }: Routed, { registry }: Context): Batch {
  const back = allocate.ints(rows.length);
  for (let at = 0; at < rows.length; at++) back[rows[at]] = at;
  return batchFromShared(batch, registry).select(back);
}

/** What the consumer gives for all rows. Too few rows, or more than memory holds, are left to `alone`. */
export function* inParts(
  input: KeyedInput,
  source: Iterable<Routed>,
  work: KeyedWork,
  alone: (rows: Stream) => Stream,
): Generator<Round> {
  const { context } = input;
  const allowance = new Allowance(context);
  const rest = source[Symbol.iterator]();
  const routed: Routed[] = [];
  try {
    let [rowCount, fits] = [0, true];
    for (let next = rest.next(); !next.done; next = rest.next()) {
      routed.push(next.value);
      rowCount += next.value.rows.length;
      fits = allowance.take(ROUTED_COPIES * next.value.byteLength);
      if (!fits) break;
    }
    if (!fits || rowCount < LEAST_SPLIT_ROWS) {
      allowance.release();
      function* all(): Stream {
        for (let each = routed.shift(); each; each = routed.shift()) yield unrouted(each, context);
        for (let next = rest.next(); !next.done; next = rest.next()) yield unrouted(next.value, context);
      }
      return yield* roundsOf(alone(all()));
    }
    const keys = input.keys.map(({ index, dataType }) => ({ index, type: dataType.name }));
    const partCount = routed[0].starts.length - 2;
    const task = work.layer({ keys, routed: routed.splice(0) }, context);
    const parts = runTasks<Groups>(context, "group parts", task, partCount, rowCount * MS_PER_ROW);
    allowance.release();
    allowance.take(parts.reduce((sum, { byteLength }) => sum + byteLength, 0));
    const layer = interleavedLayer(interleaving(parts, context), () => parts);
    yield { input: { bounds: evenBounds(rowCount), layer }, layers: [], isPart: true };
  } finally {
    allowance.release();
    rest.return?.();
  }
}
