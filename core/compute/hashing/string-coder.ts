import { allocate } from "../../columns/allocator.ts";
import { StringColumn } from "../../columns/column.ts";
import { type Dictionary, quickHash, viewOf } from "../../columns/dictionary.ts";
import type { Vector } from "../../columns/vector.ts";
import { gathered, NO_INTS, Scratch } from "./arrays.ts";
import { type Coder, markUndefined, UNDEFINED_WORD, UNKNOWN_WORD, validityOf } from "./coder.ts";
import { StringTable } from "./interning.ts";
import { PREFETCH_ROWS } from "./slots.ts";

/** With this many rows for each entry, a dictionary is looked up as a whole. */
const ROWS_PER_ENTRY = 8;
/** Marks a code that is about to be added. */
const LISTED = -0x80000000;

/** Numbers the distinct strings by their bytes, looking each dictionary entry up once. */
export class StringCoder implements Coder {
  least = 0;
  readonly #table = new StringTable();
  #dictionary: Dictionary | undefined;
  /** By code of that dictionary: the word plus one, 0 if not looked up, or `~size` if missing at that size. */
  #known: Int32Array = NO_INTS;
  readonly #words = new Scratch();
  readonly #pending = new Scratch();
  readonly #hashes = new Scratch();

  get most(): number {
    return this.#table.size - 1;
  }

  get byteLength(): number {
    return this.#table.byteLength;
  }

  encode(vector: Vector, length: number, adding: boolean): Int32Array {
    const { codes, dictionary } = vector.source as StringColumn;
    if (dictionary !== this.#dictionary) {
      this.#dictionary = dictionary;
      if (this.#known.length < dictionary.size) this.#known = allocate.ints(dictionary.size);
      else this.#known.fill(0, 0, dictionary.size);
    }
    const [words, pending] = [this.#words.take(length), this.#pending.take(length)];
    const whole = dictionary.size * ROWS_PER_ENTRY <= length;
    // Of a small dictionary, entries that no row uses get a word too, which does no harm.
    const count = this.#listUnknown(whole ? undefined : vector, whole ? dictionary.size : length, adding, pending);
    if (count > 0) this.#resolve(dictionary, pending, count, adding);
    translate(this.#known, codes, vector.rows, length, words);
    if (markUndefined(vector, length, words, UNDEFINED_WORD) && adding) this.least = UNDEFINED_WORD;
    return words;
  }

  decode(words: Int32Array): StringColumn {
    const valid = validityOf(words, UNDEFINED_WORD);
    const dictionary = this.#table.dictionary();
    return new StringColumn(valid ? words.map((word) => Math.max(word, 0)) : words, dictionary, valid);
  }

  /** Lists, each once, the codes of the rows (or without a vector all codes) that have to be looked up. */
  #listUnknown(vector: Vector | undefined, length: number, adding: boolean, pending: Int32Array): number {
    const known = this.#known;
    const codes = (vector?.source as StringColumn | undefined)?.codes;
    const rows = vector?.rows;
    const missing = adding ? LISTED : ~this.#table.size;
    let count = 0;
    for (let row = 0; row < length; row++) {
      const code = codes === undefined ? row : codes[rows === undefined ? row : rows[row]];
      const entry = known[code];
      if (entry > 0 || entry === missing) continue;
      known[code] = missing;
      pending[count++] = code;
    }
    return count;
  }

  #resolve(dictionary: Dictionary, codes: Int32Array, count: number, adding: boolean): void {
    const { bytes, offsets } = dictionary;
    const view = viewOf(bytes);
    const hashes = this.#hashesOf(dictionary, codes, count);
    const known = this.#known;
    const table = this.#table;
    if (adding) table.expect(count);
    for (let i = 0; i < count; i++) {
      if (i % PREFETCH_ROWS === 0) table.prefetch(hashes, i, Math.min(i + PREFETCH_ROWS, count));
      const code = codes[i];
      const word = table.numberOf(view, offsets[code], offsets[code + 1], hashes[i], adding);
      known[code] = word < 0 ? ~table.size : word + 1;
    }
  }

  #hashesOf(dictionary: Dictionary, codes: Int32Array, count: number): Int32Array {
    const hashes = this.#hashes.take(count);
    if (dictionary.size <= 4 * count) return gathered(dictionary.quickHashes, codes.subarray(0, count), hashes);
    const [view, { offsets }] = [viewOf(dictionary.bytes), dictionary];
    for (let i = 0; i < count; i++) hashes[i] = quickHash(view, offsets[codes[i]], offsets[codes[i] + 1]);
    return hashes;
  }
}

function translate(
  known: Int32Array,
  codes: Int32Array,
  rows: Int32Array | undefined,
  length: number,
  words: Int32Array,
) {
  for (let row = 0; row < length; row++) {
    const entry = known[codes[rows === undefined ? row : rows[row]]];
    words[row] = entry > 0 ? entry - 1 : UNKNOWN_WORD;
  }
}
