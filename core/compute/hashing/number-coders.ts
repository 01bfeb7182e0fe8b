import { allocate } from "../../columns/allocator.ts";
import { type NumberArray, NumberColumn } from "../../columns/column.ts";
import { gatherNumbers } from "../../columns/gather.ts";
import type { Vector } from "../../columns/vector.ts";
import { commonStep, gathered, mix, Scratch } from "./arrays.ts";
import { type Coder, markUndefined, UNDEFINED_WORD, UNKNOWN_WORD, validityOf } from "./coder.ts";
import { PREFETCH_ROWS, prefetch, type Slots, slotsFor, slotsWithRoom } from "./slots.ts";

const LEAST_WORD = -0x80000000;
const MOST_WORD = 0x7fffffff;

/** Numbers the distinct doubles. */
class Doubles {
  size = 0;
  values: Float64Array = new Float64Array(0);
  #asked: Float64Array = new Float64Array(0);
  #slots: Slots = slotsFor(0);

  get byteLength(): number {
    return this.values.byteLength + this.#slots.byteLength;
  }

  #expect(count: number): void {
    this.#slots = slotsWithRoom(this.#slots, this.size + count);
    if (this.size + count <= this.values.length) return;
    const values = allocate.doubles(Math.max(this.size + count, 2 * this.values.length));
    values.set(this.values);
    this.values = values;
  }

  /** Room for the values that `numberAll` is to look up. */
  asked(count: number): Float64Array {
    if (this.#asked.length < count) this.#asked = allocate.doubles(Math.max(count, 2 * this.#asked.length));
    return this.#asked;
  }

  /** Gives the first `count` of the values asked their numbers; -1 for one that is missing. */
  numberAll(count: number, adding: boolean, numbers: Int32Array): void {
    if (adding) this.#expect(count);
    const [asked, slots, values] = [this.#asked, this.#slots, this.values];
    const mask = slots.length - 1;
    hashDoubles(asked, count, numbers);
    let { size } = this;
    for (let row = 0; row < count; row++) {
      if (row % PREFETCH_ROWS === 0) prefetch(slots, numbers, row, Math.min(row + PREFETCH_ROWS, count));
      const hash = numbers[row];
      const value = asked[row];
      let at = (hash << 1) & mask;
      let id = slots[at + 1] - 1;
      while (
        id >= 0 &&
        (slots[at] !== hash || (values[id] !== value && !(Number.isNaN(value) && Number.isNaN(values[id]))))
      ) {
        at = (at + 2) & mask;
        id = slots[at + 1] - 1;
      }
      if (id < 0 && adding) {
        id = size++;
        values[id] = value;
        slots[at] = hash;
        slots[at + 1] = size;
      }
      numbers[row] = id;
    }
    this.size = size;
  }
}

/** -0 hashes as 0 does, and all NaNs alike. */
function hashDoubles(values: Float64Array, count: number, hashes: Int32Array): void {
  const halves = new Int32Array(values.buffer, values.byteOffset, 2 * count);
  for (let row = 0; row < count; row++) {
    const hash = mix(Math.imul(halves[2 * row], 0x9e3779b1) ^ halves[2 * row + 1]);
    hashes[row] = values[row] === 0 || Number.isNaN(values[row]) ? 0 : hash;
  }
}

export class RealCoder implements Coder {
  least = 0;
  readonly #doubles = new Doubles();
  readonly #words = new Scratch();

  get most(): number {
    return this.#doubles.size - 1;
  }

  get byteLength(): number {
    return this.#doubles.byteLength;
  }

  encode(vector: Vector, length: number, adding: boolean): Int32Array {
    const words = this.#words.take(length);
    const [doubles, { data }, { rows }] = [this.#doubles, vector.source as NumberColumn, vector];
    if (rows) gatherNumbers(data, rows, doubles.asked(length), 0);
    else doubles.asked(length).set(data.subarray(0, length));
    doubles.numberAll(length, adding, words);
    if (!adding) for (let row = 0; row < length; row++) if (words[row] < 0) words[row] = UNKNOWN_WORD;
    if (markUndefined(vector, length, words, UNDEFINED_WORD) && adding) this.least = UNDEFINED_WORD;
    return words;
  }

  decode(words: Int32Array): NumberColumn {
    const data = allocate.doubles(words.length);
    for (let id = 0; id < data.length; id++) if (words[id] >= 0) data[id] = this.#doubles.values[words[id]];
    return new NumberColumn("real", data, validityOf(words, UNDEFINED_WORD));
  }
}

/** Ints from here up to the largest word are their own words, in steps. The words below stand for all other values. */
const FIRST_PLAIN = -0x40000000;
const UNDEFINED_INT = LEAST_WORD;
/** One less is the word of an unknown value. */
const FIRST_WIDE = LEAST_WORD + 2;

export class IntCoder implements Coder {
  least = MOST_WORD;
  most = LEAST_WORD;
  /** What the first values all were multiples of, if they were large, as days and hours in milliseconds are. */
  #step = 1;
  #wide: Doubles | undefined;
  readonly #wideRows = new Scratch();
  readonly #wideNumbers = new Scratch();
  readonly #words = new Scratch();

  constructor(readonly layout: "int" | "bool") {}

  get byteLength(): number {
    return this.#wide?.byteLength ?? 0;
  }

  encode(vector: Vector, length: number, adding: boolean): Int32Array {
    const { data, valid, least, most } = vector.source as NumberColumn;
    if (adding && this.least > this.most && data instanceof Float64Array) this.#step = stepOf(data);
    if (data instanceof Int32Array && !valid && this.#step === 1) {
      if (adding && !vector.rows && least >= FIRST_PLAIN && most <= MOST_WORD) {
        this.#widen(least, most);
        return data;
      }
      const words = vector.rows ? gathered(data, vector.rows, this.#words.take(length)) : data;
      if (adding ? this.#boundIfFrom(FIRST_PLAIN, words, length) : this.least >= FIRST_PLAIN) return words;
    }
    const words = this.#encodeAny(data, vector.rows, length, adding);
    markUndefined(vector, length, words, UNDEFINED_INT);
    if (adding) this.#boundIfFrom(LEAST_WORD, words, length);
    return words;
  }

  decode(words: Int32Array): NumberColumn {
    const step = this.#step;
    if (this.least >= FIRST_PLAIN && step === 1) return new NumberColumn(this.layout, words);
    const data = this.#wide?.size || step > 1 ? allocate.doubles(words.length) : allocate.ints(words.length);
    for (let id = 0; id < data.length; id++) {
      const word = words[id];
      if (word !== UNDEFINED_INT)
        data[id] = word >= FIRST_PLAIN ? word * step : (this.#wide as Doubles).values[word - FIRST_WIDE];
    }
    return new NumberColumn(this.layout, data, validityOf(words, UNDEFINED_INT));
  }

  /** Takes the words into the bounds, unless one is less than `limit`. */
  #boundIfFrom(limit: number, words: Int32Array, length: number): boolean {
    let least = words[0];
    let most = least;
    for (let row = 1; row < length; row++) {
      const word = words[row];
      if (word < least) least = word;
      if (word > most) most = word;
    }
    if (least < limit) return false;
    this.#widen(least, most);
    return true;
  }

  #widen(least: number, most: number): void {
    this.least = Math.min(this.least, least);
    this.most = Math.max(this.most, most);
  }

  #encodeAny(data: NumberArray, rows: Int32Array | undefined, length: number, adding: boolean): Int32Array {
    const words = this.#words.take(length);
    this.#wide ??= new Doubles();
    const [values, wideRows] = [this.#wide.asked(length), this.#wideRows.take(length)];
    const isInPlace = !rows && data instanceof Float64Array;
    if (rows) gatherNumbers(data, rows, values, 0);
    else if (!isInPlace) values.set(data.subarray(0, length));
    const count = setPlainApart(isInPlace ? data : values, length, this.#step, words, values, wideRows);
    const numbers = this.#wideNumbers.take(count);
    if (count > 0) this.#wide.numberAll(count, adding, numbers);
    for (let at = 0; at < count; at++) words[wideRows[at]] = FIRST_WIDE + numbers[at];
    return words;
  }
}

const SAMPLED_FOR_STEP = 256;

function stepOf(data: Float64Array): number {
  // The place of an undefined value may hold anything.
  const sample = data.subarray(0, SAMPLED_FOR_STEP).filter(Number.isSafeInteger).map(Math.abs);
  if (sample.every((value) => value <= MOST_WORD)) return 1;
  const step = commonStep(sample, 0);
  // Equal values would give themselves, which says nothing about the next.
  return commonStep(Float64Array.of(step, LARGEST_STEP), 0);
}

/** A day in milliseconds, times a few more powers of ten and two. */
const LARGEST_STEP = 86_400_000 * 1000;

/** Plain values become their words. The others go to the front of `wide`, and their number is given. */
function setPlainApart(
  values: Float64Array,
  length: number,
  step: number,
  words: Int32Array,
  wide: Float64Array,
  wideRows: Int32Array,
): number {
  let count = 0;
  for (let row = 0; row < length; row++) {
    const value = values[row];
    const word = (value / step) | 0;
    if (word * step === value && word >= FIRST_PLAIN) words[row] = word;
    else {
      wide[count] = value;
      wideRows[count++] = row;
    }
  }
  return count;
}
