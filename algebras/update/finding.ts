// The ways in which deletes and updates name their tuples.

import {
  type Argument,
  Batch,
  type Context,
  columnOf,
  KeyTable,
  type Stream,
  type Table,
  type Vector,
} from "../../core/index.ts";
import { fetchFor, numbersOf, tid, withoutRepeats } from "../relational/index.ts";

/** Rows with the tuples that their tids name. A part is fetched only when the one before it has been dealt with. */
export function* namedTuples(
  rows: Stream,
  tidsOf: (batch: Batch) => Vector,
  table: Table,
): Generator<[rows: Batch, tuples: Batch]> {
  for (const batch of rows) {
    for (const part of withoutRepeats(batch, tidsOf(batch))) {
      for (const pair of fetchFor(part, tidsOf(part), table)) if (pair[1].length > 0) yield pair;
    }
  }
}

export const firstVector = (batch: Batch): Vector => batch.vectors[0];

/** A tid argument as a stream of one value. */
export function singleTid(argument: Argument): () => Stream {
  const id = argument.value(tid);
  return () => [Batch.ofColumns(1, [columnOf(tid, [id()])])];
}

/** The tuples of a table that equal one of some wanted tuples, found by one scan. */
export class EqualTuples {
  readonly #keys: KeyTable;
  readonly #keyOfRow: Int32Array;
  readonly #idsOfKey: number[][];

  constructor(wanted: Batch, table: Table, context: Context) {
    this.#keys = new KeyTable(table.schema.attributes.map(({ dataType }) => dataType));
    this.#keyOfRow = this.#keys.insert(wanted.vectors, wanted.length);
    this.#idsOfKey = Array.from({ length: this.#keys.size }, () => []);
    for (const batch of table.scan()) {
      context.checkCancelled();
      this.consider(batch);
    }
  }

  /** Also for tuples that have been changed since the scan, and may now equal another of the wanted. */
  consider(tuples: Batch): void {
    const keys = this.#keys.find(tuples.vectors, tuples.length);
    for (let row = 0; row < tuples.length; row++) {
      if (keys[row] >= 0) this.#idsOfKey[keys[row]].push(numbersOf(tuples.ids)[row]);
    }
  }

  /** The ids, ascending, of the tuples equal to a wanted row. They are not given again unless considered again. */
  take(row: number): number[] {
    return this.#idsOfKey[this.#keyOfRow[row]].splice(0).sort((a, b) => a - b);
  }
}
