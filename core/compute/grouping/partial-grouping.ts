import type { Context } from "../../algebra/context.ts";
import { BATCH_ROWS, type Batch, type Stream } from "../../columns/batch.ts";
import { rowRange } from "../../columns/gather.ts";
import { Allowance } from "../buffering/allowance.ts";
import { GroupTable, keysOf, type MergeableGrouping } from "./group-table.ts";

/** The table takes at most this part of the budget, which leaves room for whatever merges its groups. */
const BUDGET_SHARE = 1 / 4;
const MOST_BYTES = 128 << 20;
/** A full table was worth its work if it has at most this many groups per row. */
const WORTHWHILE_SHARE = 0.75;
/** With more groups per row than this after a trial's rows, no table would be large enough. */
const HOPELESS_SHARE = 0.97;
const FIRST_TRIAL_ROWS = 8 * BATCH_ROWS;
/** After a table that did not pay, this many times its rows are passed on before the next is tried. */
const PAUSE_PER_ROW = 4;

/**
 * Turns rows into stored groups (see GroupTable), in bounded memory. A key may come out several times, in the order of
 * its rows. While grouping does not shrink the rows, each is passed on as a group of its own.
 */
export class PartialGrouping {
  readonly #allowance: Allowance;
  readonly #mostBytes: number;
  #table: GroupTable | undefined;
  #rowsInTable = 0;
  #rowsToPass = 0;
  #trialRows = FIRST_TRIAL_ROWS;

  constructor(
    context: Context,
    private readonly grouping: MergeableGrouping,
  ) {
    this.#allowance = new Allowance(context);
    this.#mostBytes = Math.min(context.memory.limit * BUDGET_SHARE, MOST_BYTES);
  }

  /** Gives the groups that it lets go, mostly none. */
  add(rows: Batch): Batch[] {
    if (this.#rowsToPass > 0) {
      this.#rowsToPass -= rows.length;
      return [this.#eachAlone(rows)];
    }
    this.#table ??= new GroupTable(this.grouping);
    this.#table.add(rows);
    this.#rowsInTable += rows.length;
    const { size, byteLength } = this.#table;
    const share = size / this.#rowsInTable;
    const fits = this.#allowance.take(byteLength - this.#allowance.held) && byteLength <= this.#mostBytes;
    if (fits && (share <= HOPELESS_SHARE || this.#rowsInTable < this.#trialRows)) return [];
    if (share > WORTHWHILE_SHARE) {
      this.#rowsToPass = PAUSE_PER_ROW * this.#rowsInTable;
      // Keys that come round in a long cycle all look new to a short trial.
      this.#trialRows *= 2;
    }
    return this.flush();
  }

  /** Gives the groups that it still holds. */
  flush(): Batch[] {
    const groups = this.#table?.stored();
    this.release();
    const batches: Batch[] = [];
    for (let start = 0; groups && start < groups.length; start += BATCH_ROWS) {
      batches.push(groups.slice(start, start + BATCH_ROWS));
    }
    return batches;
  }

  /** To be called in any case, also after a failure. */
  release(): void {
    this.#table = undefined;
    this.#rowsInTable = 0;
    this.#allowance.release();
  }

  #eachAlone(rows: Batch): Batch {
    const states = this.grouping.start();
    states.add(rows, rowRange(0, rows.length), rows.length);
    return keysOf(rows, this.grouping).extended(states.stored(rows.length));
  }
}

export function* partialGroups(stream: Stream, grouping: MergeableGrouping, context: Context): Stream {
  const partial = new PartialGrouping(context, grouping);
  try {
    for (const batch of stream) yield* partial.add(batch);
    yield* partial.flush();
  } finally {
    partial.release();
  }
}
