import type { MergeableStates } from "../../algebra/call.ts";
import { Batch } from "../../columns/batch.ts";
import type { Attribute } from "../../types/schema.ts";
import { Scratch } from "../hashing/arrays.ts";
import { KeyTable } from "../hashing/key-table.ts";

/** A grouping whose aggregates can all merge. */
export interface MergeableGrouping {
  /** Of the rows that are grouped. */
  readonly keys: readonly Attribute[];
  /** A guess, for the memory budget. */
  readonly bytesPerGroup: number;
  start(): MergeableStates;
}

/**
 * Distinct keys, each with the states of its aggregates. A batch of *stored groups* has the keys and then the states'
 * columns. The table never spills, and is used up by `stored` or `finish`.
 */
export class GroupTable {
  readonly #keys: KeyTable;
  readonly #states: MergeableStates;
  readonly #ids = new Scratch();
  #size = 0;

  constructor(private readonly grouping: MergeableGrouping) {
    this.#keys = new KeyTable(grouping.keys.map(({ dataType }) => dataType));
    this.#states = grouping.start();
  }

  get size(): number {
    return this.#size;
  }

  /** Large states count twice, since they are copied into a column at the end. */
  get byteLength(): number {
    return this.#keys.byteLength + this.#size * this.grouping.bytesPerGroup + 2 * (this.#states.heldBytes?.() ?? 0);
  }

  add(rows: Batch): void {
    const ids = this.#idsOf(keysOf(rows, this.grouping));
    this.#states.add(rows, ids, this.#size);
  }

  /** Takes stored groups, whose rows count as later than those so far. */
  merge({ length, vectors }: Batch): void {
    const width = this.grouping.keys.length;
    const ids = this.#idsOf(new Batch(length, vectors.slice(0, width)));
    this.#states.merge(new Batch(length, vectors.slice(width)), ids, this.#size);
  }

  /** All groups, stored, in one batch of any length. */
  stored(): Batch {
    return Batch.ofColumns(this.#size, [...this.#keys.keys(), ...this.#states.stored(this.#size)]);
  }

  /** Like `stored`, with each aggregate's result in place of its state. */
  finish(): Batch {
    return Batch.ofColumns(this.#size, [...this.#keys.keys(), ...this.#states.finish(this.#size)]);
  }

  #idsOf({ length, vectors }: Batch): Int32Array {
    const ids = this.#ids.take(length).subarray(0, length);
    // Without keys, all ids stay 0.
    if (vectors.length > 0) this.#keys.insert(vectors, length, ids);
    this.#size = vectors.length > 0 ? this.#keys.size : 1;
    return ids;
  }
}

export const keysOf = (rows: Batch, { keys }: MergeableGrouping): Batch => rows.pick(keys.map(({ index }) => index));
