import { BATCH_ROWS, type Batch } from "../../columns/batch.ts";
import { rowRange } from "../../columns/gather.ts";
import { fetchRows } from "./fetch.ts";
import { idsOf } from "./run.ts";
import type { TableState } from "./state.ts";

/** Up to this many updates and deletes are always listed. Beyond that, only while they are few for the table. */
const ALWAYS_LISTED = 1 << 16;
const MOST_LISTED = 1 << 22;
const FETCHED_AT_ONCE = BATCH_ROWS / 4;

/** How a table differs from an earlier version of it. An updated tuple is both removed and added; after many changes, all are. */
export interface Difference {
  readonly size: number;
  removed(): Iterable<Batch>;
  added(): Iterable<Batch>;
}

function* tuples(state: TableState, ids: Int32Array): Generator<Batch> {
  for (let start = 0; start < ids.length; start += FETCHED_AT_ONCE) {
    const { batch } = fetchRows(state, ids.subarray(start, start + FETCHED_AT_ONCE));
    if (batch.length > 0) yield batch;
  }
}

/** Notes which tuples change, for whoever keeps indexes and constraints in step with a table. */
export class Journal {
  /** Undefined once they are too many. */
  #ids: number[] | undefined = [];

  constructor(
    private readonly before: TableState,
    readonly fromVersion: string | undefined,
    readonly fromChangedRows: number,
  ) {}

  /** For tuples that are updated or deleted; new ones are told by their ids. Without a batch: all of them. */
  note(batch?: Batch): void {
    const most = Math.min(Math.max(ALWAYS_LISTED, this.before.rowCount / 8), MOST_LISTED);
    if (!batch || (this.#ids?.length ?? 0) + batch.length > most) this.#ids = undefined;
    else if (this.#ids) for (const id of idsOf(batch)) this.#ids.push(id);
  }

  upTo(now: TableState): Difference {
    const { before } = this;
    if (!this.#ids)
      return { size: before.rowCount + now.rowCount, removed: () => before.scan([]), added: () => now.scan([]) };
    const ids = new Int32Array(this.#ids).sort().filter((id, i, all) => id < before.nextId && id !== all[i - 1]);
    return {
      size: ids.length + now.nextId - before.nextId,
      removed: () => tuples(before, ids),
      *added() {
        yield* tuples(now, ids);
        for (let first = before.nextId; first < now.nextId; first += FETCHED_AT_ONCE)
          yield* tuples(now, rowRange(first, Math.min(first + FETCHED_AT_ONCE, now.nextId)));
      },
    };
  }
}
