// A sort for consumers that read all attributes in order. Rows are first moved into parts that fit the processor's cache,
// by a hash or by ranges, so that neither sorting a part nor reading it waits for memory.

import type { Context } from "../../algebra/context.ts";
import { allocate } from "../../columns/allocator.ts";
import { BATCH_ROWS, Batch, type Stream } from "../../columns/batch.ts";
import type { Column, NumberColumn } from "../../columns/column.ts";
import { concatBatches, concatVectors } from "../../columns/concat.ts";
import { rowRange } from "../../columns/gather.ts";
import { batchFromShared, type SharedBatch, shareBatch } from "../../columns/shared-batch.ts";
import { Vector } from "../../columns/vector.ts";
import { type PortableRecipe, portableFrom, recipeOf } from "../../execution/portable.ts";
import { byRuns } from "../../pipelines/aligned.ts";
import { eachMorsel, layerKind, type Wrapping } from "../../pipelines/layers.ts";
import { runTasks } from "../../pipelines/morsels.ts";
import { type Round, roundsOf, SplitStream } from "../../pipelines/rounds.ts";
import { boundsOf, inBlocks, type Source } from "../../pipelines/sources.ts";
import type { Schema } from "../../types/schema.ts";
import { Allowance } from "../buffering/allowance.ts";
import { compacted } from "../buffering/collecting.ts";
import { Load } from "../buffering/load.ts";
import { Reader } from "../buffering/reader.ts";
import { mix } from "../hashing/arrays.ts";
import { quickKeyHashes } from "../hashing/key-hashes.ts";
import { StringCoder } from "../hashing/string-coder.ts";
import { partsOf, rowsByGroup } from "../partitioning/parts.ts";
import { SORT_BYTES_PER_ROW, sortStream } from "./external-sort.ts";
import { firstNot, isOrdered, type SortKey } from "./order.ts";
import { sortedRows } from "./sorted-rows.ts";

const ROWS_PER_PART = 4 * BATCH_ROWS;
const ROWS_PER_TASK = 4 * BATCH_ROWS;
const [LEAST_PARTS, MOST_PARTS] = [16, 512];
const SAMPLES_PER_PART = 16;
/** A part is sorted by one thread. */
const LARGEST_SHARE = 1 / 4;
const MS_PER_ROW = 2e-5;
/** Not one that placed the rows before. */
const SEED = 1 << 11;

/** By the hash of some attributes, or by the ranges of the first key that the limits begin. */
type Routing = { readonly count: number } & (
  | { readonly hashed: readonly number[] }
  | { readonly key: SortKey; readonly limits: Float64Array }
);

/** Rows in the order of their parts, and where each part begins. */
interface Routed<B = Batch> {
  readonly batch: B;
  readonly starts: Int32Array;
}

/** Numbers that ascend as the key's values do, though some that differ may be equal. */
function placesOf(rows: Batch, { index, descending, undefinedIsGreatest }: SortKey): Float64Array {
  const { data, valid } = rows.column(index) as NumberColumn;
  const sign = descending ? -1 : 1;
  const places = allocate.doubles(data.length);
  places.set(data);
  for (let row = 0; row < places.length; row++)
    places[row] = sign * (Number.isNaN(places[row]) ? Infinity : places[row]);
  const missing = sign * (undefinedIsGreatest ? Infinity : -Infinity);
  if (valid) for (let row = 0; row < places.length; row++) if (valid[row] === 0) places[row] = missing;
  return places;
}

/** There is one limit less than a power of two. Four binary searches run side by side, so that none waits for its last step. */
function rangesOf(places: Float64Array, limits: Float64Array): Int32Array {
  const last = places.length - 1;
  const ranges = allocate.ints(last + 4);
  for (let row = 0; row <= last; row += 4) {
    const a = places[row];
    const b = places[Math.min(row + 1, last)];
    const c = places[Math.min(row + 2, last)];
    const d = places[Math.min(row + 3, last)];
    let i = 0;
    let j = 0;
    let k = 0;
    let l = 0;
    for (let step = (limits.length + 1) >> 1; step > 0; step >>= 1) {
      i += Math.imul(step, +(limits[i + step - 1] <= a));
      j += Math.imul(step, +(limits[j + step - 1] <= b));
      k += Math.imul(step, +(limits[k + step - 1] <= c));
      l += Math.imul(step, +(limits[l + step - 1] <= d));
    }
    ranges[row] = i;
    ranges[row + 1] = j;
    ranges[row + 2] = k;
    ranges[row + 3] = l;
  }
  return ranges;
}

const partsIn = (rows: Batch, routing: Routing): Int32Array =>
  "hashed" in routing
    ? partsOf(quickKeyHashes(rows.pick(routing.hashed).vectors, rows.length, SEED), routing.count)
    : rangesOf(placesOf(rows, routing.key), routing.limits);

/** Undefined if parts would not pay. It depends on the rows alone, and not on how they were cut into batches. */
function routingFor(
  batches: readonly Batch[],
  hashed: readonly number[],
  keys: readonly SortKey[],
): Routing | undefined {
  const bounds = boundsOf(batches);
  const total = bounds[batches.length];
  if (total <= ROWS_PER_PART || batches[0].vectors.some(({ source }) => source.kind === "object")) return undefined;
  if ((hashed.length === 0 && batches[0].column(keys[0].index).kind !== "number") || isOrdered(batches, keys))
    return undefined;
  const count = Math.max(LEAST_PARTS, Math.min(2 ** Math.round(Math.log2(total / ROWS_PER_PART)), MOST_PARTS));
  const positions = rowRange(1, SAMPLES_PER_PART * count + 1).map((at) => (mix(at) >>> 0) % total);
  positions.sort();
  const firstAt = (bound: number) => firstNot((at) => positions[at] < bound, 0, positions.length);
  const within = (at: number) => positions.subarray(firstAt(bounds[at]), firstAt(bounds[at + 1]));
  const samples = batches.map((batch, at) => batch.select(within(at).map((position) => position - bounds[at])));
  const sample = concatBatches(samples.filter(({ length }) => length > 0));
  const places = hashed.length === 0 ? placesOf(sample, keys[0]).sort() : undefined;
  const limits = places?.filter((_, at) => at > 0 && at % SAMPLES_PER_PART === 0);
  const routing: Routing = limits ? { count, key: keys[0], limits } : { count, hashed };
  const { starts } = rowsByGroup(partsIn(sample, routing), sample.length, count);
  const isEven = starts.every(
    (start, part) => part >= count || starts[part + 1] - start <= LARGEST_SHARE * sample.length,
  );
  return isEven ? routing : undefined;
}

/** `concatBatches`, but a string of these attributes is kept once. It is then moved and compared as a number. */
function joinedByKeys(batches: readonly Batch[], keys: readonly number[]): Batch {
  const bounds = boundsOf(batches);
  const length = bounds[batches.length];
  function interned(vectors: readonly Vector[]): Column | undefined {
    const [coder, words] = [new StringCoder(), allocate.ints(length)];
    for (const [at, { length: rows }] of batches.entries())
      words.set(coder.encode(vectors[at], rows, true).subarray(0, rows), bounds[at]);
    return coder.most < 0 ? undefined : coder.decode(words);
  }
  const vectors = [...batches[0].vectors, batches[0].ids].map(({ source }, attribute) => {
    const pieces = batches.map(({ vectors, ids }) => vectors[attribute] ?? ids);
    const isKey = source.kind === "string" && keys.includes(attribute);
    return new Vector((isKey && interned(pieces)) || concatVectors(pieces, length));
  });
  return new Batch(length, vectors.slice(0, -1), vectors.at(-1));
}

const routingTasks =
  (tasks: (task: number) => Batch[], routing: Routing): Wrapping =>
  () =>
  (task): Routed<SharedBatch>[] => {
    const batch = joinedByKeys(tasks(task), "hashed" in routing ? routing.hashed : []);
    const { rows, starts } = rowsByGroup(partsIn(batch, routing), batch.length, routing.count);
    return [{ batch: shareBatch(batch.select(rows)), starts }];
  };

const routeLayer = layerKind<[SharedBatch[][], Routing]>("route to parts", ([tasks, routing], { context }) =>
  routingTasks((task) => tasks[task].map((batch) => batchFromShared(batch, context.registry)), routing),
);

/** Empties `batches`. */
function route(context: Context, batches: Batch[], routing: Routing): Routed<SharedBatch>[] {
  const tasks: Batch[][] = [];
  let rows = 0;
  for (const batch of batches.splice(0)) {
    if (rows >= tasks.length * ROWS_PER_TASK) tasks.push([]);
    tasks[tasks.length - 1].push(batch);
    rows += batch.length;
  }
  const layer = routeLayer(
    routingTasks((task) => tasks[task], routing),
    () => [tasks.map((some) => some.map(shareBatch)), routing],
  );
  return runTasks(context, "route to parts", layer, tasks.length, rows * MS_PER_ROW);
}

type Parts = readonly [routed: readonly Routed<SharedBatch>[], keys: readonly SortKey[], bounds: readonly number[]];

function sortingParts([shared, keys, bounds]: Parts, { registry }: Context): Wrapping {
  const routed = shared.map(({ batch, starts }): Routed => ({ batch: batchFromShared(batch, registry), starts }));
  return inBlocks(bounds, function* (part, start) {
    // A part belongs to the morsel in which it begins.
    if (start > 0 || bounds[part] === bounds[part + 1]) return;
    const slices = routed.map(({ batch, starts }) => batch.slice(starts[part], starts[part + 1]));
    const filled = slices.filter(({ length }) => length > 0);
    const batch = joinedByKeys(
      filled,
      keys.map(({ index }) => index),
    );
    const order = sortedRows(batch, keys);
    for (let at = 0; at < order.length; at += BATCH_ROWS) yield batch.select(order.subarray(at, at + BATCH_ROWS));
  });
}

const partsLayer = layerKind<Parts>("sorted parts", (parts, { context }) => sortingParts(parts, context));

function sourceOfParts(context: Context, batches: Batch[], routing: Routing, keys: readonly SortKey[]): Source {
  const routed = route(context, batches, routing);
  const startOf = (part: number) => routed.reduce((sum, { starts }) => sum + starts[part], 0);
  const parts: Parts = [routed, keys, Array.from({ length: routing.count + 1 }, (_, part) => startOf(part))];
  return { bounds: parts[2], isCoarse: true, layer: partsLayer(sortingParts(parts, context), () => parts) };
}

type OnPartitions = (rows: Stream) => Stream;

const partitionsLayer = layerKind<PortableRecipe>("partitions", (recipe, workshop) =>
  eachMorsel(portableFrom<OnPartitions>(recipe, workshop)),
);

/** Gets the rows of one range, the number of rows before it, and that of all. */
type OnRange = (rows: Stream, before: number, total: number) => Stream;

const eachRange =
  (onRange: OnRange, bounds: readonly number[]): Wrapping =>
  (below) =>
    inBlocks(bounds, (part, start) =>
      start > 0 ? [] : onRange(below(bounds[part], bounds[part + 1]), bounds[part], bounds[bounds.length - 1]),
    )(below);

const rangesLayer = layerKind<[PortableRecipe, readonly number[]]>("ranges", ([recipe, bounds], workshop) =>
  eachRange(portableFrom<OnRange>(recipe, workshop), bounds),
);

export interface Partitioned {
  readonly schema: Schema;
  /** The positions of the attributes on which a partition's rows agree. */
  readonly partition: readonly number[];
  readonly order: readonly SortKey[];
  /** Gets any number of whole partitions at a time, or without such attributes all rows. Must be portable. */
  readonly onPartitions: OnPartitions;
  /** May be called instead for all rows, on ranges that keep rows with equal keys together. Must be portable. */
  readonly onRange?: OnRange | undefined;
}

/** Sorts each partition, stably. The partitions come in no promised order. Spills what the budget cannot hold. */
export function sortedPartitions(context: Context, input: Stream, work: Partitioned): Stream {
  const { schema, partition, order, onPartitions, onRange } = work;
  const keys = [...partition.map((index) => ({ index })), ...order];
  if (keys.length === 0) return onPartitions(input);
  const layer = partitionsLayer(eachMorsel(onPartitions), (enlist) => recipeOf(onPartitions, enlist));
  // Objects may be equal within a tolerance, and then a run depends on where it began.
  const hasObjectKeys = partition.some((index) => schema.attributes[index].dataType.layout === "object");
  return new SplitStream(context, function* (): Generator<Round> {
    const load = new Load(new Allowance(context), SORT_BYTES_PER_ROW);
    const reader = new Reader(() => compacted(context, input));
    try {
      let batch = reader.next();
      while (batch && load.add(batch)) batch = reader.next();
      const routing = batch ? undefined : routingFor(load.batches, partition, keys);
      if (routing) {
        const source = sourceOfParts(context, load.drain(), routing, keys);
        const { bounds } = source;
        const ranges =
          onRange && rangesLayer(eachRange(onRange, bounds), (enlist) => [recipeOf(onRange, enlist), bounds]);
        const top = partition.length > 0 ? layer : ranges;
        if (top) return yield { input: source, layers: [top] };
        return yield* roundsOf(onPartitions(new SplitStream(context, () => [{ input: source, layers: [] }])));
      }
      load.allowance.release();
      const sorted = sortStream(context, schema, reader.rest(load.drain()), keys);
      if (partition.length === 0 || hasObjectKeys) yield* roundsOf(onPartitions(sorted));
      else yield* byRuns(context, sorted, partition, layer, onPartitions);
    } finally {
      load.allowance.release();
      reader.close();
    }
  });
}
