import type { Stream } from "../../columns/batch.ts";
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

export const NO_RUNS: readonly Run[] = [];

export function countRows(runs: readonly Run[]): number {
  let rows = 0;
  for (const run of runs) rows += run.rowCount;
  return rows;
}

function holding(run: Run | undefined, id: number): Block | undefined {
  const block = run?.blockFor(id);
  return block !== undefined && block.rowOf(id) >= 0 ? block : undefined;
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

  *scan(ranges: readonly ScanRange[]): Stream {
    const { rows, updates, deletes } = this.layers;
    for (const run of rows) {
      for (const block of run.blocks) {
        const updated = rowsBetween(updates, block.firstId, block.lastId);
        if (updated.length === 0 && !block.mayHold(ranges)) continue;
        const batch = overlaid(block, updated, rowsBetween(deletes, block.firstId, block.lastId));
        if (batch.length > 0) yield batch;
      }
    }
  }

  /** The block with the tuple's current values, if there is such a tuple. */
  blockHolding(id: number): Block | undefined {
    const { rows, updates, deletes } = this.layers;
    for (const run of deletes) if (holding(run, id)) return undefined;
    for (let at = updates.length - 1; at >= 0; at--) {
      const block = holding(updates[at], id);
      if (block) return block;
    }
    return holding(rows[firstReaching(rows, id)], id);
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
