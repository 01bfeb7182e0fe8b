import type { Batch, Stream } from "../../columns/batch.ts";
import type { NumberArray } from "../../columns/column.ts";
import type { Schema } from "../../types/schema.ts";
import type { ScanRange } from "../segment/directory.ts";
import { mergeStatistics, type Statistics, statisticsOf } from "../segment/statistics.ts";
import { overlaid, rowsBetween } from "./overlays.ts";
import { type Block, firstReaching, type Run } from "./run.ts";

/** Each list has its oldest run first. */
export interface Layers {
  /** The tuples as they were inserted. */
  readonly rows: readonly Run[];
  /** New values for some of them. */
  readonly updates: readonly Run[];
  /** The ids, without attributes, of those that are gone. */
  readonly deletes: readonly Run[];
}

export interface ScannedBlock {
  readonly length: number;
  read(): Batch;
}

export const NO_RUNS: readonly Run[] = [];

export function countRows(runs: readonly Run[]): number {
  let rows = 0;
  for (const run of runs) rows += run.rowCount;
  return rows;
}

/** For each id of a request, the block and row with the tuple's current values. No block: no such tuple. */
export interface Places {
  readonly blocks: (Block | undefined)[];
  readonly rows: number[];
}

const storesManyIds = (run: Run): boolean => !run.isDense && run.rowCount > 1024;

/** Looks for the ids at the `open` positions, notes where they lie, and leaves only the others open. */
function search(runs: readonly Run[], ids: ArrayLike<number>, open: number[], places?: Places): void {
  let block: Block | undefined;
  let stored: NumberArray | undefined;
  let left = 0;
  for (let i = 0; i < open.length; i++) {
    const at = open[i];
    const candidate = runs[firstReaching(runs, ids[at])]?.blockFor(ids[at]);
    if (candidate !== undefined && candidate !== block) {
      block = candidate;
      stored = candidate.storedIds();
    }
    const row = candidate === undefined ? -1 : candidate.rowOf(ids[at], stored);
    if (row < 0) open[left++] = at;
    else if (places) {
      places.blocks[at] = candidate;
      places.rows[at] = row;
    }
  }
  open.length = left;
}

/** A table at one moment. It never changes, so copies of the table and running scans share it. */
export class TableState {
  readonly rowCount: number;
  #statistics: Statistics | undefined;

  constructor(
    readonly schema: Schema,
    readonly layers: Layers,
    readonly nextId: number,
  ) {
    this.rowCount = countRows(layers.rows) - countRows(layers.deletes);
  }

  with(layers: Partial<Layers>, nextId = this.nextId): TableState {
    return new TableState(this.schema, { ...this.layers, ...layers }, nextId);
  }

  /** Those that may hold rows within the ranges. Deletes make a block shorter than its `length`, or even empty. */
  *blocks(ranges: readonly ScanRange[]): Generator<ScannedBlock> {
    const { rows, updates, deletes } = this.layers;
    for (const run of rows) {
      for (const block of run.blocks) {
        const { firstId, lastId, length } = block;
        if (!block.mayHold(ranges) && rowsBetween(updates, firstId, lastId).length === 0) continue;
        const read = () =>
          overlaid(block, rowsBetween(updates, firstId, lastId), rowsBetween(deletes, firstId, lastId));
        yield { length, read };
      }
    }
  }

  *scan(ranges: readonly ScanRange[]): Stream {
    for (const block of this.blocks(ranges)) {
      const batch = block.read();
      if (batch.length > 0) yield batch;
    }
  }

  locate(ids: ArrayLike<number>): Places {
    const { rows, updates, deletes } = this.layers;
    const places: Places = { blocks: new Array(ids.length), rows: new Array(ids.length) };
    const open = new Array<number>(ids.length);
    for (let at = 0; at < open.length; at++) open[at] = at;
    // In id order and a run at a time, each block's ids are loaded once, however small the cache is.
    if (open.length > 1 && [rows, updates, deletes].some((runs) => runs.some(storesManyIds)))
      open.sort((a, b) => ids[a] - ids[b]);
    for (const run of deletes) search([run], ids, open);
    for (let at = updates.length - 1; at >= 0; at--) search([updates[at]], ids, open, places);
    search(rows, ids, open, places);
    return places;
  }

  statistics(): Statistics {
    this.#statistics ??= this.#mergeStatistics();
    return this.#statistics;
  }

  #mergeStatistics(): Statistics {
    const { rows, updates } = this.layers;
    const parts = [...rows, ...updates].map((run) => run.statistics());
    const { attributes } = parts.reduce(mergeStatistics, statisticsOf(this.schema, []));
    return {
      rows: this.rowCount,
      attributes: attributes.map((attribute) => ({
        ...attribute,
        undefinedCount: Math.min(attribute.undefinedCount, this.rowCount),
        ascending: attribute.ascending && updates.length === 0,
      })),
    };
  }
}
