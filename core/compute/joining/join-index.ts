// Finds the rows of a join's build side by their key. Its arrays lie in shared memory: all threads build it, each a
// region, and all probe it.

import type { Context } from "../../algebra/context.ts";
import { allocate, sharing } from "../../columns/allocator.ts";
import { Batch } from "../../columns/batch.ts";
import type { Column, NumberColumn } from "../../columns/column.ts";
import { batchFromShared, type SharedBatch, shareBatch, sharedArray } from "../../columns/shared-batch.ts";
import type { Vector } from "../../columns/vector.ts";
import { layerKind, type Wrapping } from "../../pipelines/layers.ts";
import { runTasks } from "../../pipelines/morsels.ts";
import { LEAST_SPLIT_ROWS } from "../../pipelines/schedule.ts";
import { threadPool } from "../../pool/pool.ts";
import { gathered, leastIn, mix, mostIn, Scratch } from "../hashing/arrays.ts";
import { CodeCombinations } from "../hashing/code-combinations.ts";
import { quickKeyHashes } from "../hashing/key-hashes.ts";
import { PREFETCH_ROWS, prefetch } from "../hashing/slots.ts";
import { type Comparator, rowComparator } from "../sorting/order.ts";

/** Rows are numbered from 1 in `table` and `next`, so that 0 is none. */
export interface IndexArrays {
  /** `dense`: a cell for each int from `base` on. Otherwise slots (see Slots) by the `mix` of an int, or by a hash. */
  readonly kind: "dense" | "ints" | "hashes";
  readonly base: number;
  /** The first row of each key. */
  readonly table: Int32Array;
  /** For each row, the next with its key. Missing if the keys are unique. */
  readonly next: Int32Array | undefined;
}

const SEED = 1 << 11;
const CELLS_PER_ROW = 12;
/** Cells that are cleared and stay in the processor's cache at next to no cost. */
const FREE_CELLS = 1 << 16;
const MOST_CELLS = 2 ** 28;
const MOST_REGIONS = 16;
const MS_PER_ROW = 2e-5;

/** The key's values as 32-bit ints, if it is one attribute that always has such a value. */
function intsOf(keys: Batch): Int32Array | undefined {
  const column = keys.vectors.length === 1 ? keys.column(0) : undefined;
  if (column?.kind !== "number" || column.layout === "real" || column.valid) return undefined;
  if (column.data instanceof Int32Array) return column.data;
  const ints = allocate.ints(keys.length);
  ints.set(column.data);
  return countDifferent(column.data, ints) === 0 ? ints : undefined;
}

function countDifferent(wide: Float64Array, ints: Int32Array): number {
  let count = 0;
  for (let row = 0; row < ints.length; row++) count += Number(wide[row] !== ints[row]);
  return count;
}

const comparing = (left: Batch, right: Batch): Comparator =>
  left.vectors.length === 0
    ? () => 0
    : rowComparator(
        left,
        right,
        left.vectors.map((_, index) => ({ index })),
      );

interface Building<B = Batch> extends IndexArrays {
  readonly next: Int32Array;
  /** For each row its int, or its hash. */
  readonly words: Int32Array;
  /** Needed only to tell apart keys with equal hashes. */
  readonly keys: B | undefined;
  readonly regions: number;
}

interface Built {
  repeats: number;
  /** Rows whose search for a slot ran past the region's end. */
  readonly left: number[];
}

const listed = new Int32Array(PREFETCH_ROWS);
const listedWords = new Int32Array(PREFETCH_ROWS);

/** Lists, last first, the rows from `start` up to `end` whose place lies within the region. */
function listRows(
  { kind, words, base, table }: Building,
  start: number,
  end: number,
  from: number,
  to: number,
): number {
  const [isDense, isHashed, mask] = [kind === "dense", kind === "hashes", table.length - 1];
  let count = 0;
  for (let row = end - 1; row >= start; row--) {
    const word = isDense ? (words[row] - base) | 0 : isHashed ? words[row] : mix(words[row]);
    const place = isDense ? word : (word << 1) & mask;
    listed[count] = row;
    listedWords[count] = word;
    count += ((place - to) & ~(place - from)) >>> 31;
  }
  return count;
}

function fillCells({ table, next }: Building, count: number): number {
  let repeats = 0;
  for (let i = 0; i < count; i++) {
    const later = table[listedWords[i]];
    table[listedWords[i]] = listed[i] + 1;
    if (later === 0) continue;
    next[listed[i]] = later;
    repeats++;
  }
  return repeats;
}

/** Searches no further than `limit`, where a negative one means round the end of the table. */
function fillSlots(
  { table, next }: Building,
  count: number,
  same: Comparator | undefined,
  limit: number,
  built: Built,
) {
  const mask = table.length - 1;
  prefetch(table, listedWords, 0, count);
  for (let i = 0; i < count; i++) {
    const row = listed[i];
    const hash = listedWords[i];
    let at = (hash << 1) & mask;
    while (
      at !== limit &&
      table[at + 1] !== 0 &&
      (table[at] !== hash || (same && same(row, table[at + 1] - 1) !== 0))
    ) {
      at = limit < 0 ? (at + 2) & mask : at + 2;
    }
    if (at === limit) built.left.push(row);
    else {
      if (table[at + 1] !== 0) built.repeats++;
      if (table[at + 1] !== 0) next[row] = table[at + 1];
      table[at] = hash;
      table[at + 1] = row + 1;
    }
  }
}

/** Rows are taken last first, which leaves those of a key chained in their order. */
function filling(building: Building, context: Context): Wrapping {
  const { kind, words, table, keys, regions } = building;
  const borderOf = (region: number) =>
    region === regions ? table.length : Math.floor((table.length * region) / regions) & ~1;
  return () => (region) => {
    const [from, to] = [borderOf(region), borderOf(region + 1)];
    const same = keys && comparing(keys, keys);
    const built: Built = { repeats: 0, left: [] };
    for (let end = words.length; end > 0; end -= PREFETCH_ROWS) {
      if (end % (1 << 16) < PREFETCH_ROWS) context.checkCancelled();
      const count = listRows(building, Math.max(end - PREFETCH_ROWS, 0), end, from, to);
      if (kind === "dense") built.repeats += fillCells(building, count);
      else fillSlots(building, count, same, regions === 1 ? -1 : to, built);
    }
    return [built];
  };
}

const fillLayer = layerKind<Building<SharedBatch>>("index keys", (building, { context }) =>
  filling({ ...building, keys: building.keys && batchFromShared(building.keys, context.registry) }, context),
);

export function buildIndex(keys: Batch, context: Context): IndexArrays {
  const { length } = keys;
  const regions = length < LEAST_SPLIT_ROWS ? 1 : Math.min(context.use(threadPool).size, MOST_REGIONS);
  const make = (size: number) => (regions > 1 ? sharing(() => allocate.ints(size)) : allocate.ints(size));
  const ints = intsOf(keys);
  const base = ints ? leastIn(ints, 0, length) : 0;
  const span = ints ? mostIn(ints, 0, length) - base + 1 : Infinity;
  const isDense = span <= Math.min(CELLS_PER_ROW * length + Math.min(32 * length, 8 * FREE_CELLS) + 256, MOST_CELLS);
  const building: Building = {
    kind: isDense ? "dense" : ints ? "ints" : "hashes",
    base,
    table: make(isDense ? span : 2 ** Math.ceil(Math.log2(4 * Math.max(length, 4)))),
    next: make(length),
    words: ints ?? quickKeyHashes(keys.vectors, length, SEED),
    keys: ints ? undefined : keys,
    regions,
  };
  const wrap = filling(building, context);
  const shared = () => ({ ...building, words: sharedArray(building.words), keys: building.keys && shareBatch(keys) });
  const outcomes =
    regions === 1
      ? ([...wrap(() => [])(0, 1)] as Built[])
      : runTasks<Built>(context, "index keys", fillLayer(wrap, shared), regions, length * MS_PER_ROW);
  const total: Built = { repeats: outcomes.reduce((sum, { repeats }) => sum + repeats, 0), left: [] };
  const same = building.keys && comparing(keys, keys);
  for (const row of outcomes.flatMap(({ left }) => left)) {
    fillSlots(building, listRows(building, row, row + 1, 0, building.table.length), same, -1, total);
  }
  return { kind: building.kind, base, table: building.table, next: total.repeats > 0 ? building.next : undefined };
}

export const shareIndex = (arrays: IndexArrays): IndexArrays => ({
  ...arrays,
  table: sharedArray(arrays.table),
  next: arrays.next && sharedArray(arrays.next),
});

/** One thread's way into an index. Undefined equals undefined. */
export class JoinIndex {
  readonly #words = new Scratch();
  readonly #combinations = new CodeCombinations();

  constructor(
    readonly arrays: IndexArrays,
    private readonly keys: Batch,
  ) {}

  /** Gives each row the first build row with its key, or -1. */
  find(keys: readonly Vector[], length: number, found: Int32Array): void {
    if (this.arrays.kind !== "hashes") this.#findInts(keys[0], length, found);
    else if (this.#combinations.lookUp(keys, length, found, this.#findAny) === undefined)
      this.#findAny(keys, length, found);
  }

  #findInts(vector: Vector, length: number, found: Int32Array): void {
    const { kind, table, base } = this.arrays;
    const { data, valid } = vector.source as NumberColumn;
    const scratch = this.#words.take(length);
    let words = scratch;
    if (data instanceof Float64Array) scratch.set((vector.column as NumberColumn).data);
    else words = vector.rows ? gathered(data, vector.rows, scratch) : data;
    if (kind === "dense") readCells(table, words, base, length, found);
    else findSlots(table, mixed(words, length, scratch), length, found);
    if (valid || data instanceof Float64Array) missOthers(vector.column, length, found);
  }

  readonly #findAny = (keys: readonly Vector[], length: number, found: Int32Array): void => {
    const { table } = this.arrays;
    const hashes = quickKeyHashes(keys, length, SEED);
    findSlots(table, hashes, length, found);
    const doubts = this.#words.take(length).fill(0, 0, length);
    keys.forEach(({ column }, at) => {
      const own = this.keys.column(at);
      const arePlain = column.kind === "number" && own.kind === "number" && !column.valid && !own.valid;
      if (arePlain && this.keys.length > 0) markDifferent(column.data, own.data, found, length, doubts);
      else doubts.fill(1, 0, length);
    });
    const differ = comparing(new Batch(length, keys), this.keys);
    const mask = table.length - 1;
    for (let row = 0; row < length; row++) {
      if (doubts[row] === 0 || found[row] < 0 || differ(row, found[row]) === 0) continue;
      let at = (hashes[row] << 1) & mask;
      while (table[at + 1] !== 0 && (table[at] !== hashes[row] || differ(row, table[at + 1] - 1) !== 0))
        at = (at + 2) & mask;
      found[row] = table[at + 1] - 1;
    }
  };
}

/** No branch depends on the build side's values, so the processor waits for many of them at once. */
function markDifferent(
  values: NumberColumn["data"],
  built: NumberColumn["data"],
  found: Int32Array,
  length: number,
  doubts: Int32Array,
): void {
  for (let row = 0; row < length; row++) doubts[row] |= Number(values[row] !== built[found[row] & ~(found[row] >> 31)]);
}

function readCells(cells: Int32Array, words: Int32Array, base: number, length: number, found: Int32Array): void {
  const count = cells.length;
  for (let row = 0; row < length; row++) {
    const at = (words[row] - base) | 0;
    found[row] = at >= 0 && at < count ? cells[at] - 1 : -1;
  }
}

function mixed(words: Int32Array, length: number, to: Int32Array): Int32Array {
  for (let row = 0; row < length; row++) to[row] = mix(words[row]);
  return to;
}

function findSlots(slots: Int32Array, hashes: Int32Array, length: number, found: Int32Array): void {
  const mask = slots.length - 1;
  for (let row = 0; row < length; row++) {
    if (row % PREFETCH_ROWS === 0) prefetch(slots, hashes, row, Math.min(row + PREFETCH_ROWS, length));
    const hash = hashes[row];
    let at = (hash << 1) & mask;
    while (slots[at + 1] !== 0 && slots[at] !== hash) at = (at + 2) & mask;
    found[row] = slots[at + 1] - 1;
  }
}

/** Undefined values and those beyond 32 bits have been looked up as some other int. */
function missOthers(column: Column, length: number, found: Int32Array): void {
  const { data, valid } = column as NumberColumn;
  for (let row = 0; row < length; row++) if ((data[row] | 0) !== data[row] || valid?.[row] === 0) found[row] = -1;
}
