// The range exchange between threads: rows are split at the keys of a sample, and each range is sorted by one thread.

import type { Context } from "../../algebra/context.ts";
import { allocate, sharing } from "../../columns/allocator.ts";
import { Batch } from "../../columns/batch.ts";
import type { NumberColumn } from "../../columns/column.ts";
import { gatherInt32, rowRange } from "../../columns/gather.ts";
import { batchFromShared, type SharedBatch, shareBatch } from "../../columns/shared-batch.ts";
import { layerKind, type Wrapping } from "../../pipelines/layers.ts";
import { runTasks } from "../../pipelines/morsels.ts";
import { LEAST_SPLIT_ROWS } from "../../pipelines/schedule.ts";
import { threadPool } from "../../pool/pool.ts";
import { mix } from "../hashing/arrays.ts";
import { type GroupedRows, rowsByGroup } from "../partitioning/parts.ts";
import { firstNot, rowComparator, type SortKey } from "./order.ts";
import { sortedRows } from "./sorted-rows.ts";

const RANGES_PER_THREAD = 4;
const SAMPLES_PER_RANGE = 64;
const MS_PER_ROW = { splitting: 1.5e-5, sorting: 6e-5 };

interface Sorting<B = Batch> {
  /** The key attributes alone. */
  readonly batch: B;
  readonly keys: readonly SortKey[];
  /** The rows at which the ranges after the first begin. */
  readonly splitters: Int32Array;
}

const stretchOf = (length: number, count: number, at: number): number => Math.floor((length * at) / count);

/** Task i orders the i-th stretch of the rows by range. */
function splitting({ batch, keys, splitters }: Sorting): Wrapping {
  const count = splitters.length + 1;
  return () => (task) => {
    const [start, end] = [stretchOf(batch.length, count, task), stretchOf(batch.length, count, task + 1)];
    const [ranges, lasts] = [allocate.ints(end - start), allocate.ints(end - start).fill(splitters.length)];
    for (const { index, descending } of keys) {
      const column = batch.column(index);
      if (column.kind !== "number" || column.valid) break;
      const values = doublesOf(column.data.subarray(start, end));
      const limits = Float64Array.from(splitters, (row) => column.data[row]);
      if (limits.includes(Number.NaN) || values.includes(Number.NaN)) break;
      const sign = descending ? -1 : 1;
      if (index === 0) guessRanges(values, limits, sign, ranges, lasts);
      if (narrowRanges(values, limits, sign, ranges, lasts) === 0) break;
    }
    const compare = rowComparator(batch, batch, keys);
    const exactly = (i: number) => firstNot((at) => compare(splitters[at], start + i) <= 0, ranges[i], lasts[i]);
    settleRanges(ranges, lasts, exactly);
    return [sharing(() => rowsByGroup(ranges, ranges.length, count))];
  };
}

const doublesOf = (numbers: NumberColumn["data"]): Float64Array => {
  if (numbers instanceof Float64Array) return numbers;
  const doubles = allocate.doubles(numbers.length);
  doubles.set(numbers);
  return doubles;
};

const CELLS = 4096;

/** Cuts the stretch between the limits into equal cells. Most hold no limit, and so settle the range of their rows. */
function guessRanges(values: Float64Array, limits: Float64Array, sign: number, firsts: Int32Array, lasts: Int32Array) {
  const least = limits[0];
  const scale = (CELLS - 3) / (sign * (limits[limits.length - 1] - least));
  if (!(scale > 0 && scale < Infinity)) return;
  const before = new Int32Array(CELLS + 1);
  for (const limit of limits) before[cellOf(sign * (limit - least) * scale) + 1]++;
  for (let cell = 1; cell <= CELLS; cell++) before[cell] += before[cell - 1];
  for (let i = 0; i < values.length; i++) {
    const cell = cellOf(sign * (values[i] - least) * scale);
    firsts[i] = before[cell];
    lasts[i] = before[cell + 1];
  }
}

const cellOf = (position: number): number => (position < 0 ? 0 : position < CELLS - 2 ? (position | 0) + 1 : CELLS - 1);

/** Each row lies in a range from `firsts` to `lasts`. Narrows that by one more key, and counts the rows still open. */
function narrowRanges(values: Float64Array, limits: Float64Array, sign: number, firsts: Int32Array, lasts: Int32Array) {
  let open = 0;
  for (let i = 0; i < values.length; i++) {
    const value = sign * values[i];
    const end = lasts[i];
    let first = firsts[i];
    if (first === end) continue;
    for (let size = end - first; size > 1; size -= size >> 1) {
      first += (size >> 1) & -Number(sign * limits[first + (size >> 1) - 1] < value);
    }
    first += Number(sign * limits[first] < value);
    let last = first;
    while (last < end && sign * limits[last] === value) last++;
    firsts[i] = first;
    lasts[i] = last;
    open += Number(first < last);
  }
  return open;
}

function settleRanges(firsts: Int32Array, lasts: Int32Array, exactly: (i: number) => number): void {
  for (let i = 0; i < firsts.length; i++) if (firsts[i] < lasts[i]) firsts[i] = exactly(i);
}

interface Ranges {
  readonly stretches: readonly GroupedRows[];
  /** Filled in by the tasks. */
  readonly order: Int32Array;
}

function sorting({ batch, keys }: Sorting, { stretches, order }: Ranges): Wrapping {
  return () => (range) => {
    const total = (at: number) => stretches.reduce((sum, { starts }) => sum + starts[at], 0);
    const rows = allocate.ints(total(range + 1) - total(range));
    let filled = 0;
    stretches.forEach(({ starts, rows: ordered }, at) => {
      const own = ordered.subarray(starts[range], starts[range + 1]);
      shift(own, stretchOf(batch.length, stretches.length, at), rows, filled);
      filled += own.length;
    });
    if (filled > 0) gatherInt32(rows, sortedRows(batch.select(rows), keys), order, total(range));
    return [];
  };
}

function shift(from: Int32Array, offset: number, to: Int32Array, at: number): void {
  for (let i = 0; i < from.length; i++) to[at + i] = from[i] + offset;
}

const opened = (shared: Sorting<SharedBatch>, { registry }: Context): Sorting => ({
  ...shared,
  batch: batchFromShared(shared.batch, registry),
});

const splitLayer = layerKind<Sorting<SharedBatch>>("find ranges", (shared, { context }) =>
  splitting(opened(shared, context)),
);

const sortLayer = layerKind<[Sorting<SharedBatch>, Ranges]>("sort ranges", ([shared, ranges], { context }) =>
  sorting(opened(shared, context), ranges),
);

/** What `sortedRows` gives, computed by all threads. */
export function sortedOnThreads(context: Context, rows: Batch, sortKeys: readonly SortKey[]): Int32Array {
  const { length } = rows;
  const { size } = context.use(threadPool);
  const batch = new Batch(
    length,
    sortKeys.map(({ index }) => rows.vectors[index]),
  );
  const hasObjects = batch.vectors.some(({ source }) => source.kind === "object");
  if (size === 1 || length < LEAST_SPLIT_ROWS || hasObjects) return sortedRows(rows, sortKeys);

  const keys = sortKeys.map(({ descending = false, undefinedIsGreatest }, index) => ({
    index,
    descending,
    undefinedIsGreatest,
  }));
  const count = RANGES_PER_THREAD * size;
  const sample = rowRange(0, SAMPLES_PER_RANGE * count).map((at) => (mix(at + 1) >>> 0) % length);
  const ranked = sortedRows(batch.select(sample), keys);
  const splitters = rowRange(1, count).map((range) => sample[ranked[range * SAMPLES_PER_RANGE]]);
  const own = { batch, keys, splitters };
  let shared: Sorting<SharedBatch> | undefined;
  const share = () => {
    shared ??= { ...own, batch: shareBatch(batch) };
    return shared;
  };
  const stretches = runTasks<GroupedRows>(
    context,
    "find ranges",
    splitLayer(splitting(own), share),
    count,
    length * MS_PER_ROW.splitting,
  );
  const ranges = { stretches, order: sharing(() => allocate.ints(length)) };
  runTasks(
    context,
    "sort ranges",
    sortLayer(sorting(own, ranges), () => [share(), ranges]),
    count,
    length * MS_PER_ROW.sorting,
  );
  return ranges.order;
}
