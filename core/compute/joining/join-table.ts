import type { Context } from "../../algebra/context.ts";
import { allocate } from "../../columns/allocator.ts";
import { BATCH_ROWS, type Batch } from "../../columns/batch.ts";
import type { Vector } from "../../columns/vector.ts";
import { NO_INTS, Scratch } from "../hashing/arrays.ts";
import { KeyTable } from "../hashing/key-table.ts";
import { rowsByGroup } from "../partitioning/parts.ts";
import type { Join } from "./join.ts";
import { KeyFilter } from "./key-filter.ts";

/** Partners, ordered by probe row. The arrays are good until the next pairs are asked for. */
export interface Pairs {
  readonly probeRows: Int32Array;
  readonly buildRows: Int32Array;
  /** No later pairs have a probe row before this one. */
  readonly settled: number;
}

interface Groups {
  readonly table: KeyTable;
  /** The id of each build row's key. */
  readonly ids: Int32Array;
  /** The build rows by id. Missing if the keys are unique, so that an id is a row. */
  readonly byId: { starts: Int32Array; rows: Int32Array } | undefined;
}

/** Finds the partners of probe rows among some rows of the build side. */
export class JoinTable {
  readonly #filter: { key: number; bitmap: KeyFilter } | undefined;
  #madeGroups: Groups | undefined;
  /** The probe rows whose key was found, and its ids. */
  #hitRows = NO_INTS;
  #hitIds = NO_INTS;
  readonly #scratch = Array.from({ length: 4 }, () => new Scratch());

  constructor(
    readonly context: Context,
    readonly join: Join,
    readonly build: Batch,
  ) {
    for (const [key, attribute] of join.build.keys.entries()) {
      const bitmap = KeyFilter.of(build.column(attribute));
      if (bitmap && bitmap.density < (this.#filter?.bitmap.density ?? Infinity)) this.#filter = { key, bitmap };
    }
  }

  /** Not made where the bitmap answers all questions. */
  get #groups(): Groups {
    if (this.#madeGroups) return this.#madeGroups;
    const { schema, keys } = this.join.build;
    const { length, vectors } = this.build.pick(keys);
    const table = new KeyTable(keys.map((key) => schema.attributes[key].dataType));
    const ids = table.insert(vectors, length);
    this.#madeGroups = { table, ids, byId: table.size < length ? rowsByGroup(ids, length, table.size) : undefined };
    return this.#madeGroups;
  }

  /** The pairs of partners. Probe rows that are marked 1 in `skip`, even meanwhile, may be left out. */
  *pairs(probe: Batch, skip?: Uint8Array): Generator<Pairs> {
    const hits = this.#findKeys(probe, true);
    if (hits === 0) return;
    const { byId } = this.#groups;
    if (!byId) {
      yield this.#tested(probe, this.#hitRows, this.#hitIds, hits, probe.length);
      return;
    }
    const room = Math.min(BATCH_ROWS, hits * this.build.length);
    const [probeRows, buildRows] = [this.#scratch[2].take(room), this.#scratch[3].take(room)];
    for (const at = { hit: 0, partner: 0 }; at.hit < hits; ) {
      this.context.checkCancelled();
      const count = this.#expand(byId.starts, byId.rows, at, hits, skip, probeRows, buildRows, room);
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

  /** For a join without a predicate: marks the ids of the keys that the probe rows have. */
  markKeys(probe: Batch, marks: Uint8Array): void {
    const hits = this.#findKeys(probe, true);
    mark(marks, this.#hitIds.subarray(0, hits));
  }

  /** Turns marks by key id into marks by build row. */
  spread(keyMarks: Uint8Array): Uint8Array {
    const { ids } = this.#groups;
    const marks = allocate.bytes(ids.length);
    for (let row = 0; row < ids.length; row++) marks[row] = keyMarks[ids[row]];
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
    this.#groups.table.find(asked.vectors, count, ids);
    if (!this.join.undefinedMatches) for (const vector of asked.vectors) missUndefined(vector, count, ids);
    return keepHits(rows, asked !== keys, ids, count);
  }

  #bitmapDecides(keys: readonly Vector[]): boolean {
    if (keys.length !== 1 || !this.#filter?.bitmap.exact) return false;
    return ![keys[0].source, this.build.column(this.join.build.keys[0])].some((key) => "valid" in key && key.valid);
  }

  /** Lists up to `room` pairs from the position `at`, and moves it on. */
  #expand(
    starts: Int32Array,
    partners: Int32Array,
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
      const first = starts[hitIds[hit]];
      const size = starts[hitIds[hit] + 1] - first;
      const end = Math.min(size, partner + room - count);
      for (; partner < end; partner++, count++) {
        probeRows[count] = row;
        buildRows[count] = partners[first + partner];
      }
      if (partner < size) break;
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
