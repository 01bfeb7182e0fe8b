import { StringColumn } from "../../columns/column.ts";
import { Dictionary, hashBytes } from "../../columns/dictionary.ts";
import type { Vector } from "../../columns/vector.ts";
import { UserError } from "../../errors.ts";
import { mix, NO_INTS, Scratch, withRoom } from "./arrays.ts";
import { type Coder, markUndefined, UNDEFINED_WORD, UNKNOWN_WORD, validityOf } from "./coder.ts";
import { PREFETCH_ROWS, prefetch, type Slots, slotsFor, slotsWithRoom } from "./slots.ts";

const MAX_BYTES = 0x7fffffff;
/** With this many rows for each entry, a dictionary is looked up as a whole. */
const ROWS_PER_ENTRY = 8;
/** Marks a code that is about to be added. */
const LISTED = -0x80000000;

const viewOf = (bytes: Uint8Array): DataView => new DataView(bytes.buffer, bytes.byteOffset, bytes.byteLength);

/** Numbers the distinct strings by their bytes, looking each dictionary entry up once. */
export class StringCoder implements Coder {
  least = 0;
  #size = 0;
  #bytes: Uint8Array = new Uint8Array(64);
  #view = viewOf(this.#bytes);
  #offsets: Int32Array = new Int32Array(16);
  #slots: Slots = slotsFor(0);
  #dictionary: Dictionary | undefined;
  /** By code of that dictionary: the word plus one, 0 if not looked up, or `~size` if missing at that size. */
  #known: Int32Array = NO_INTS;
  readonly #words = new Scratch();
  readonly #pending = new Scratch();
  readonly #hashes = new Scratch();

  get most(): number {
    return this.#size - 1;
  }

  get byteLength(): number {
    return this.#bytes.length + this.#offsets.byteLength + this.#slots.byteLength;
  }

  encode(vector: Vector, length: number, adding: boolean): Int32Array {
    const { codes, dictionary } = vector.source as StringColumn;
    if (dictionary !== this.#dictionary) {
      this.#dictionary = dictionary;
      if (this.#known.length < dictionary.size) this.#known = new Int32Array(dictionary.size);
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
    const dictionary = Dictionary.ofBytes(
      this.#bytes.subarray(0, this.#offsets[this.#size]),
      this.#offsets.subarray(0, this.#size + 1),
    );
    return new StringColumn(valid ? words.map((word) => Math.max(word, 0)) : words, dictionary, valid);
  }

  /** Lists, each once, the codes of the rows (or without a vector all codes) that have to be looked up. */
  #listUnknown(vector: Vector | undefined, length: number, adding: boolean, pending: Int32Array): number {
    const known = this.#known;
    const codes = (vector?.source as StringColumn | undefined)?.codes;
    const rows = vector?.rows;
    const missing = adding ? LISTED : ~this.#size;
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
    if (adding) {
      this.#slots = slotsWithRoom(this.#slots, this.#size + count);
      this.#offsets = withRoom(this.#offsets, this.#size + count + 1);
    }
    for (let i = 0; i < count; i++) {
      if (i % PREFETCH_ROWS === 0) prefetch(this.#slots, hashes, i, Math.min(i + PREFETCH_ROWS, count), this.#offsets);
      const code = codes[i];
      known[code] = this.#lookUp(view, offsets[code], offsets[code + 1], hashes[i], adding);
    }
  }

  #hashesOf(dictionary: Dictionary, codes: Int32Array, count: number): Int32Array {
    const { bytes, offsets } = dictionary;
    const all = dictionary.size <= 4 * count ? dictionary.hashes : undefined;
    const hashes = this.#hashes.take(count);
    for (let i = 0; i < count; i++) {
      const code = codes[i];
      hashes[i] = mix(all ? all[code] : hashBytes(bytes, offsets[code], offsets[code + 1]));
    }
    return hashes;
  }

  /** Gives an entry for `known`. */
  #lookUp(from: DataView, start: number, end: number, hash: number, adding: boolean): number {
    const slots = this.#slots;
    const mask = slots.length - 1;
    let at = (hash << 1) & mask;
    for (; slots[at + 1] !== 0; at = (at + 2) & mask) {
      if (slots[at] === hash && this.#holds(slots[at + 1] - 1, from, start, end)) return slots[at + 1];
    }
    if (!adding) return ~this.#size;
    this.#append(from, start, end);
    slots[at] = hash;
    slots[at + 1] = this.#size;
    return this.#size;
  }

  #holds(word: number, from: DataView, start: number, end: number): boolean {
    const view = this.#view;
    let at = this.#offsets[word];
    if (this.#offsets[word + 1] - at !== end - start) return false;
    let read = start;
    for (; read + 4 <= end; read += 4, at += 4) if (view.getInt32(at, true) !== from.getInt32(read, true)) return false;
    for (; read < end; read++, at++) if (view.getUint8(at) !== from.getUint8(read)) return false;
    return true;
  }

  #append(from: DataView, start: number, end: number): void {
    let at = this.#offsets[this.#size];
    if (at + end - start > this.#bytes.length) this.#grow(at + end - start);
    const view = this.#view;
    let read = start;
    for (; read + 4 <= end; read += 4, at += 4) view.setInt32(at, from.getInt32(read, true), true);
    for (; read < end; read++, at++) view.setUint8(at, from.getUint8(read));
    this.#offsets[++this.#size] = at;
  }

  #grow(needed: number): void {
    if (needed > MAX_BYTES) {
      throw new UserError("the distinct strings of a key take more than 2 GiB", { hint: "set a lower --memory" });
    }
    const bytes = new Uint8Array(Math.min(2 * needed, MAX_BYTES));
    bytes.set(this.#bytes);
    this.#bytes = bytes;
    this.#view = viewOf(bytes);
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
