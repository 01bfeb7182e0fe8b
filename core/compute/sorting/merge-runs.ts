import type { Batch } from "../../columns/batch.ts";
import type { SpillFile } from "../../storage/store.ts";
import { Reader } from "../buffering/reader.ts";
import { firstNot, rowComparator, type SortKey } from "./order.ts";

/** The next rows of a sorted run. */
class Window extends Reader {
  readonly batches: Batch[] = [];
  #rowCount = 0;

  /** Reads until it has the rows, or the bytes after its first batch. False at the end of the run. */
  fill(rows: number, bytes: number): boolean {
    while (this.#rowCount < rows && this.batches.slice(1).reduce((sum, each) => sum + each.byteLength, 0) < bytes) {
      const batch = this.next();
      if (!batch) break;
      this.batches.push(batch);
      this.#rowCount += batch.length;
    }
    return this.#rowCount > 0;
  }

  /** The last of the next `rows` rows, as a batch. */
  rowAhead(rows: number): Batch {
    let row = Math.min(rows, this.#rowCount) - 1;
    let at = 0;
    while (row >= this.batches[at].length) row -= this.batches[at++].length;
    return this.batches[at].slice(row, row + 1);
  }

  /** Moves the first rows of each batch, as many as `count` says, to `taken`, until some remain. */
  take(count: (batch: Batch) => number, taken: Batch[]): void {
    while (this.batches.length > 0) {
      const batch = this.batches[0];
      const rows = count(batch);
      if (rows > 0) taken.push(batch.slice(0, rows));
      this.#rowCount -= rows;
      if (rows < batch.length) {
        this.batches[0] = batch.slice(rows, batch.length);
        return;
      }
      this.batches.shift();
    }
  }
}

/**
 * Cuts sorted runs into rounds, such that all rows of a round come before those of the next; sorting each round then
 * merges the runs at the speed of a radix sort. A round ends with the least of the rows that lie a block ahead.
 */
export function* mergeRuns(
  files: readonly SpillFile[],
  keys: readonly SortKey[],
  blockRows: number,
  blockBytes: number,
): Generator<Batch[]> {
  const all = files.map((file) => new Window(() => file.read()));
  try {
    for (let windows = all; ; ) {
      windows = windows.filter((window) => window.fill(blockRows, blockBytes));
      if (windows.length === 0) return;
      const ahead = windows.map((window) => window.rowAhead(blockRows));
      const least = ahead.reduce((best, row, at) => (rowComparator(row, ahead[best], keys)(0, 0) < 0 ? at : best), 0);
      const round: Batch[] = [];
      let quota = blockRows;
      const takeBlock = ({ length }: Batch): number => {
        const rows = Math.min(quota, length);
        quota -= rows;
        return rows;
      };
      windows.forEach((window, at) => {
        // Rows that tie with the bound belong to this round only if their run is an earlier one.
        const takeBefore = (batch: Batch): number => {
          const compare = rowComparator(batch, ahead[least], keys);
          return firstNot((row) => (at < least ? compare(row, 0) <= 0 : compare(row, 0) < 0), 0, batch.length);
        };
        window.take(at === least ? takeBlock : takeBefore, round);
      });
      yield round;
    }
  } finally {
    for (const window of all) window.close();
  }
}
