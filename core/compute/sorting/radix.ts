import { allocate } from "../../columns/allocator.ts";
import { leastIn, mostIn, NO_INTS } from "../hashing/arrays.ts";

const MAX_DIGIT_BITS = 11;
const INSERTION_LIMIT = 24;

/** Sorts stretches of signed 32-bit words, stably, and moves the row numbers along with them. */
export class RadixSorter {
  readonly words: Int32Array;
  #spareWords = NO_INTS;
  #spareRows = NO_INTS;
  /** The ends of the buckets, one array for each depth of the recursion. */
  readonly #ends: Int32Array[] = [];

  constructor(readonly rows: Int32Array) {
    this.words = allocate.ints(rows.length);
  }

  /** Most significant digit first, so that all passes but the first stay in the cache and skip unused bits. */
  sort(start: number, end: number, depth = 0): void {
    const { words } = this;
    if (end - start <= INSERTION_LIMIT) insertionSort(words, this.rows, start, end);
    else if (ascendingUntil(words, start, end) < end) this.#sortByDigits(start, end, depth);
  }

  #sortByDigits(start: number, end: number, depth: number): void {
    const { words } = this;
    const least = leastIn(words, start, end);
    const most = mostIn(words, start, end);
    const bits = 32 - Math.clz32(most - least);
    const shift = Math.max(0, bits - Math.min(MAX_DIGIT_BITS, 32 - Math.clz32(end - start)));
    const buckets = ((most - least) >>> shift) + 1;
    this.#ends[depth] ??= allocate.ints(1 << MAX_DIGIT_BITS);
    const ends = this.#ends[depth];
    const largest = this.#distribute(start, end, least, shift, ends, buckets);
    if (shift === 0) return;
    if (largest <= INSERTION_LIMIT) {
      insertionSort(words, this.rows, start, end);
      return;
    }
    for (let bucket = 0, from = start; bucket < buckets; from = ends[bucket++]) {
      if (ends[bucket] - from > 1) this.sort(from, ends[bucket], depth + 1);
    }
  }

  /** Gives the size of the largest bucket. */
  #distribute(start: number, end: number, least: number, shift: number, ends: Int32Array, buckets: number): number {
    const { words, rows } = this;
    const length = end - start;
    if (this.#spareWords.length < length) {
      const room = Math.min(2 * length, rows.length);
      this.#spareWords = allocate.ints(room);
      this.#spareRows = allocate.ints(room);
    }
    ends.fill(0, 0, buckets);
    setAside(words, rows, start, length, this.#spareWords, this.#spareRows, least, shift, ends);
    const largest = countsToStarts(ends, buckets, start);
    scatter(this.#spareWords, this.#spareRows, length, words, rows, least, shift, ends);
    return largest;
  }
}

// Each long loop has a function to itself. V8 compiles a running loop before the code after it has ever run, and then
// falls back to the interpreter at the end of that loop, call after call.

function ascendingUntil(words: Int32Array, start: number, end: number): number {
  let at = start + 1;
  while (at < end && words[at - 1] <= words[at]) at++;
  return at;
}

/** Copies a stretch and counts its digits. */
function setAside(
  words: Int32Array,
  rows: Int32Array,
  start: number,
  length: number,
  toWords: Int32Array,
  toRows: Int32Array,
  least: number,
  shift: number,
  counts: Int32Array,
): void {
  for (let i = 0; i < length; i++) {
    const word = words[start + i];
    toWords[i] = word;
    toRows[i] = rows[start + i];
    counts[(word - least) >>> shift]++;
  }
}

/** Gives the largest count. */
function countsToStarts(counts: Int32Array, buckets: number, start: number): number {
  let largest = 0;
  for (let bucket = 0, next = start; bucket < buckets; bucket++) {
    const size = counts[bucket];
    if (size > largest) largest = size;
    counts[bucket] = next;
    next += size;
  }
  return largest;
}

function scatter(
  words: Int32Array,
  rows: Int32Array,
  length: number,
  toWords: Int32Array,
  toRows: Int32Array,
  least: number,
  shift: number,
  places: Int32Array,
): void {
  for (let i = 0; i < length; i++) {
    const word = words[i];
    const to = places[(word - least) >>> shift]++;
    toWords[to] = word;
    toRows[to] = rows[i];
  }
}

function insertionSort(words: Int32Array, rows: Int32Array, start: number, end: number): void {
  for (let next = start + 1; next < end; next++) {
    const word = words[next];
    if (words[next - 1] <= word) continue;
    const row = rows[next];
    let at = next;
    for (; at > start && words[at - 1] > word; at--) {
      words[at] = words[at - 1];
      rows[at] = rows[at - 1];
    }
    words[at] = word;
    rows[at] = row;
  }
}
