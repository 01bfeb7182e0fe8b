import { allocate } from "../../columns/allocator.ts";
import type { Batch } from "../../columns/batch.ts";
import { type Column, StringColumn } from "../../columns/column.ts";
import type { Dictionary } from "../../columns/dictionary.ts";
import { rowRange } from "../../columns/gather.ts";
import { columnComparator, type SortKey } from "./order.ts";
import { RadixSorter } from "./radix.ts";
import { byteWords, highWords, intWords, lengthWords, lowWords, narrowed, rankWords } from "./words.ts";

/** Puts a stretch of rows in order that tie on everything before. */
type Step = (start: number, end: number) => void;

/** Strings that agree on this many bytes are compared instead, which bounds the recursion. */
const MAX_RADIX_BYTES = 64;
/** A dictionary is sorted in place of the rows if each entry stands for this many on average. */
const ROWS_PER_RANKED_ENTRY = 4;

/** The rows of a batch in the order of the keys. Ties keep their order. */
export function sortedRows(batch: Batch, keys: readonly SortKey[]): Int32Array {
  const sorter = new KeySorter(batch.length);
  let first: Step | undefined;
  for (const { index, descending, undefinedIsGreatest = false } of keys.toReversed()) {
    const next = first;
    let step: Step | undefined;
    first = (start, end) => {
      step ??= sorter.stepFor(batch.column(index), descending ? -1 : 0, next, undefinedIsGreatest);
      step(start, end);
    };
  }
  first?.(0, batch.length);
  return sorter.rows;
}

/**
 * Turns each key into 32-bit words that are ordered as its values are, and sorts by one word at a time: a word is only
 * computed for rows that tie on those before. `flip` is -1 to invert the words for a descending key, else 0.
 */
class KeySorter extends RadixSorter {
  constructor(length: number) {
    super(rowRange(0, length));
  }

  stepFor(column: Column, flip: number, next: Step | undefined, undefinedIsGreatest: boolean): Step {
    if (column.kind === "object" || column.kind === "absent")
      return this.#byComparing(column, flip, next, undefinedIsGreatest);
    let step: Step;
    if (column.kind === "string") step = this.#byStrings(column, flip, next);
    else if (column.data instanceof Int32Array) step = this.#byInts(column.data, flip, next);
    else {
      const ints = column.layout === "int" ? narrowed(column.data) : undefined;
      step = ints ? this.#byInts(ints, flip, next) : this.#byDoubles(column.data, flip, next);
    }
    const { valid } = column;
    if (!valid) return step;
    return this.#byInts(allocate.intsOf(valid), undefinedIsGreatest ? ~flip : flip, (start, end) =>
      (valid[this.rows[start]] ? step : next)?.(start, end),
    );
  }

  /** Sorts by the words that have been filled in, and hands each stretch of equal ones to `next`. */
  #settle(start: number, end: number, next: Step | undefined): void {
    this.sort(start, end);
    if (!next) return;
    const { words } = this;
    for (let from = start, to = start + 1; to < end; from = to++) {
      const word = words[from];
      while (to < end && words[to] === word) to++;
      if (to - from > 1) next(from, to);
    }
  }

  #byInts(data: Int32Array, flip: number, next: Step | undefined): Step {
    return (start, end) => {
      intWords(this, start, end, data, flip);
      this.#settle(start, end, next);
    };
  }

  #byDoubles(data: Float64Array, flip: number, next: Step | undefined): Step {
    const byLowHalf: Step = (start, end) => {
      lowWords(this, start, end, data, flip);
      this.#settle(start, end, next);
    };
    return (start, end) => {
      highWords(this, start, end, data, flip);
      this.#settle(start, end, byLowHalf);
    };
  }

  #byStrings(column: StringColumn, flip: number, next: Step | undefined): Step {
    const { codes, dictionary } = column;
    if (dictionary.size * ROWS_PER_RANKED_ENTRY > codes.length) return this.#byBytes(column, 0, flip, next);
    const ranks = KeySorter.#ranksOf(dictionary);
    return (start, end) => {
      rankWords(this, start, end, codes, ranks, flip);
      this.#settle(start, end, next);
    };
  }

  /** By the bytes from `depth` on; once all strings have ended, by their lengths. */
  #byBytes(column: StringColumn, depth: number, flip: number, next: Step | undefined): Step {
    if (depth >= MAX_RADIX_BYTES) return this.#byComparing(column, flip, next);
    const { codes, dictionary } = column;
    const { bytes, offsets } = dictionary;
    const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.byteLength);
    let deeper: Step | undefined;
    return (start, end) => {
      if (byteWords(this, start, end, codes, offsets, view, depth, flip) > 0) {
        deeper ??= this.#byBytes(column, depth + 4, flip, next);
        this.#settle(start, end, deeper);
      } else {
        lengthWords(this, start, end, codes, offsets, flip);
        this.#settle(start, end, next);
      }
    };
  }

  #byComparing(column: Column, flip: number, next: Step | undefined, undefinedIsGreatest = false): Step {
    const compare = columnComparator(column, column, undefinedIsGreatest);
    return (start, end) => {
      const { words, rows } = this;
      // Arrays sort stably, and notice what is in order already.
      rows.set(Array.from(rows.subarray(start, end)).sort(flip ? (a, b) => compare(b, a) : compare), start);
      if (!next) return;
      words[start] = 0;
      for (let at = start + 1; at < end; at++)
        words[at] = words[at - 1] + Number(compare(rows[at - 1], rows[at]) !== 0);
      this.#settle(start, end, next);
    };
  }

  /** Numbers by code that are ordered as the entries are. */
  static #ranksOf(dictionary: Dictionary): Int32Array {
    const { size } = dictionary;
    const entries = new StringColumn(rowRange(0, size), dictionary);
    const sorter = new KeySorter(size);
    sorter.#byBytes(entries, 0, 0, undefined)(0, size);
    const { rows } = sorter;
    const compare = columnComparator(entries, entries);
    const ranks = allocate.ints(size);
    for (let at = 1; at < size; at++)
      ranks[rows[at]] = compare(rows[at - 1], rows[at]) === 0 ? ranks[rows[at - 1]] : at;
    return ranks;
  }
}
