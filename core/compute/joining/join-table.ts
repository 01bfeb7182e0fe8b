import type { Context } from "../../algebra/context.ts";
import { sharing } from "../../columns/allocator.ts";
import { BATCH_ROWS, type Batch } from "../../columns/batch.ts";
import { sharedArray } from "../../columns/shared-batch.ts";
import type { Vector } from "../../columns/vector.ts";
import { NO_INTS, Scratch } from "../hashing/arrays.ts";
import type { Join, Pairs, Search } from "./join.ts";
import { buildIndex, type IndexArrays, JoinIndex, shareIndex } from "./join-index.ts";
import { type KeyBitmap, KeyFilter, sparsestBitmap } from "./key-filter.ts";

/** What the tables of all threads have in common. */
export interface SharedJoinTable {
  readonly bitmap: (KeyBitmap & { readonly key: number }) | undefined;
  readonly index: IndexArrays | undefined;
  /** The index of the join's search. */
  readonly searched: unknown;
}

/** A bitmap with more of its bits set turns few rows away. */
const USEFUL_DENSITY = 0.5;

/** Finds the partners of probe rows among some rows of the build side. */
export class JoinTable {
  readonly #filter: { key: number; bitmap: KeyFilter } | undefined;
  readonly #bitmap: SharedJoinTable["bitmap"];
  #madeIndex: JoinIndex | undefined;
  readonly #searched: unknown;
  readonly #candidates: ReturnType<Search["open"]> | undefined;
  /** The probe rows whose key was found, and its first build row. */
  #hitRows = NO_INTS;
  #hitIds = NO_INTS;
  readonly #scratch = Array.from({ length: 4 }, () => new Scratch());

  constructor(
    readonly context: Context,
    readonly join: Join,
    readonly build: Batch,
    shared?: SharedJoinTable,
  ) {
    const keys = build.pick(join.build.keys);
    const columns = keys.vectors.map(({ column }) => column);
    const bitmap = shared ? shared.bitmap : sparsestBitmap(columns, this.#asksOnlyWhether ? Infinity : USEFUL_DENSITY);
    this.#bitmap = bitmap;
    this.#filter = bitmap && { key: bitmap.key, bitmap: new KeyFilter(bitmap) };
    this.#madeIndex = shared?.index && new JoinIndex(shared.index, keys);
    const [{ search }, side] = [join, join.buildFirst ? 0 : 1];
    this.#searched = shared ? shared.searched : search && sharing(() => search.index(build, side));
    this.#candidates = search?.open(this.#searched, build, side);
  }

  get #asksOnlyWhether(): boolean {
    const { pairs, predicate, build } = this.join;
    return !pairs && !predicate && build.singles === "none";
  }

  /** Not made where the bitmap answers all questions. */
  get #index(): JoinIndex {
    const keys = this.build.pick(this.join.build.keys);
    this.#madeIndex ??= new JoinIndex(buildIndex(keys, this.context), keys);
    return this.#madeIndex;
  }

  /** Builds the index now if it will be needed, so that this is not taken for the cost of the first probe rows. */
  prepare(): void {
    if (this.#candidates) return;
    if (!(this.#asksOnlyWhether && this.#bitmapDecides(this.build.pick(this.join.build.keys).vectors))) this.#index;
  }

  share(): SharedJoinTable {
    const bitmap = this.#bitmap && { ...this.#bitmap, bits: sharedArray(this.#bitmap.bits) };
    return { bitmap, index: this.#madeIndex && shareIndex(this.#madeIndex.arrays), searched: this.#searched };
  }

  /** The pairs of partners. Probe rows that are marked 1 in `skip`, even meanwhile, may be left out. */
  *pairs(probe: Batch, skip?: Uint8Array): Generator<Pairs> {
    if (this.#candidates) {
      for (const { probeRows, buildRows, settled } of this.#candidates(probe, skip))
        yield this.#tested(probe, probeRows, buildRows, probeRows.length, settled);
      return;
    }
    const hits = this.#findKeys(probe, true);
    if (hits === 0) return;
    const { next } = this.#index.arrays;
    if (!next) {
      yield this.#tested(probe, this.#hitRows, this.#hitIds, hits, probe.length);
      return;
    }
    const room = Math.min(BATCH_ROWS, hits * this.build.length);
    const [probeRows, buildRows] = [this.#scratch[2].take(room), this.#scratch[3].take(room)];
    for (const at = { hit: 0, partner: 0 }; at.hit < hits; ) {
      this.context.checkCancelled();
      const count = this.#expand(next, at, hits, skip, probeRows, buildRows, room);
      yield this.#tested(probe, probeRows, buildRows, count, at.hit < hits ? this.#hitRows[at.hit] : probe.length);
    }
  }

  /** Sets the marks of the probe rows that have a partner to 1. */
  markProbe(probe: Batch, marks: Uint8Array): void {
    if (this.join.predicate) for (const { probeRows } of this.pairs(probe, marks)) mark(marks, probeRows);
    else mark(marks, this.matchedRows(probe));
  }

  /** For a join without a predicate: the probe rows that have a partner. Good until the next call. */
  matchedRows(probe: Batch): Int32Array {
    const hits = this.#findKeys(probe, false);
    return this.#hitRows.subarray(0, hits);
  }

  /** For a join without a predicate: marks the first build row of each key that the probe rows have. */
  markKeys(probe: Batch, marks: Uint8Array): void {
    const hits = this.#findKeys(probe, true);
    mark(marks, this.#hitIds.subarray(0, hits));
  }

  /** Passes the mark of each key's first row on to its other rows. */
  spread(keyMarks: Uint8Array): Uint8Array {
    const { next } = this.#index.arrays;
    const marks = keyMarks.slice();
    if (next) for (let row = 0; row < next.length; row++) if (next[row] !== 0) marks[next[row] - 1] = marks[row];
    return marks;
  }

  #findKeys(probe: Batch, withIds: boolean): number {
    const keys = probe.pick(this.join.probe.keys);
    const rows = this.#scratch[0].take(probe.length);
    const ids = this.#scratch[1].take(probe.length);
    [this.#hitRows, this.#hitIds] = [rows, ids];
    const filter = this.#filter;
    const decisive = !withIds && this.#bitmapDecides(keys.vectors);
    const passed = filter?.bitmap.select(keys.vectors[filter.key], probe.length, rows, decisive);
    if (passed === 0 || (decisive && passed !== undefined)) return passed;
    const count = passed ?? probe.length;
    const asked = count < probe.length ? keys.select(rows.subarray(0, count)) : keys;
    this.#index.find(asked.vectors, count, ids);
    if (!this.join.undefinedMatches) for (const vector of asked.vectors) missUndefined(vector, count, ids);
    return keepHits(rows, asked !== keys, ids, count);
  }

  #bitmapDecides(keys: readonly Vector[]): boolean {
    if (keys.length !== 1 || !this.#filter?.bitmap.exact) return false;
    return ![keys[0].source, this.build.column(this.join.build.keys[0])].some((key) => "valid" in key && key.valid);
  }

  /** Lists up to `room` pairs from the position `at`, and moves it on. Its `partner` counts from 1; 0 is the first. */
  #expand(
    next: Int32Array,
    at: { hit: number; partner: number },
    hits: number,
    skip: Uint8Array | undefined,
    probeRows: Int32Array,
    buildRows: Int32Array,
    room: number,
  ): number {
    const hitRows = this.#hitRows;
    const hitIds = this.#hitIds;
    let { hit, partner } = at;
    let count = 0;
    for (; hit < hits; hit++, partner = 0) {
      const row = hitRows[hit];
      if (skip !== undefined && skip[row] === 1) continue;
      for (partner ||= hitIds[hit] + 1; partner !== 0 && count < room; partner = next[partner - 1], count++) {
        probeRows[count] = row;
        buildRows[count] = partner - 1;
      }
      if (partner !== 0) break;
    }
    at.hit = hit;
    at.partner = partner;
    return count;
  }

  #tested(probe: Batch, probeRows: Int32Array, buildRows: Int32Array, listed: number, settled: number): Pairs {
    let count = listed;
    const { predicate, buildFirst } = this.join;
    if (predicate && count > 0) {
      const sides = [probe.select(probeRows.subarray(0, count)), this.build.select(buildRows.subarray(0, count))];
      const passed = predicate.select(...(buildFirst ? sides.reverse() : sides));
      count = passed.length;
      for (let i = 0; i < count; i++) {
        probeRows[i] = probeRows[passed[i]];
        buildRows[i] = buildRows[passed[i]];
      }
    }
    return { probeRows: probeRows.subarray(0, count), buildRows: buildRows.subarray(0, count), settled };
  }
}

export function mark(marks: Uint8Array, rows: Int32Array): void {
  for (let i = 0; i < rows.length; i++) marks[rows[i]] = 1;
}

function missUndefined({ source, rows }: Vector, length: number, ids: Int32Array): void {
  if (source.kind !== "object" && !("valid" in source && source.valid)) return;
  const isUndefined =
    source.kind === "object" ? (at: number) => source.values[at] === undefined : (at: number) => !source.valid?.[at];
  for (let row = 0; row < length; row++) if (isUndefined(rows ? rows[row] : row)) ids[row] = -1;
}

/** Moves the ids that were found to the front, with their rows; these are `listed` in `rows`, or else 0, 1, ... */
function keepHits(rows: Int32Array, listed: boolean, ids: Int32Array, length: number): number {
  let count = 0;
  for (let i = 0; i < length; i++) {
    const id = ids[i];
    rows[count] = listed ? rows[i] : i;
    ids[count] = id;
    count += ~id >>> 31;
  }
  return count;
}
