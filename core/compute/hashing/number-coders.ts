import { allocate } from "../../columns/allocator.ts";
import { NumberColumn } from "../../columns/column.ts";
import type { Vector } from "../../columns/vector.ts";
import { gathered, mix, Scratch } from "./arrays.ts";
import { type Coder, markUndefined, UNDEFINED_WORD, UNKNOWN_WORD, validityOf } from "./coder.ts";
import { type Slots, slotsFor, slotsWithRoom } from "./slots.ts";

const double = new Float64Array(1);
const halves = new Int32Array(double.buffer);
const LEAST_WORD = -0x80000000;
const MOST_WORD = 0x7fffffff;

/** Numbers the distinct doubles. */
class Doubles {
  size = 0;
  values: Float64Array = new Float64Array(0);
  #slots: Slots = slotsFor(0);

  get byteLength(): number {
    return this.values.byteLength + this.#slots.byteLength;
  }

  /** Makes room for that many more. */
  expect(count: number): void {
    this.#slots = slotsWithRoom(this.#slots, this.size + count);
    if (this.size + count <= this.values.length) return;
    const values = allocate.doubles(Math.max(this.size + count, 2 * this.values.length));
    values.set(this.values);
    this.values = values;
  }

  /** -1 for a value that is missing. */
  numberOf(value: number, adding: boolean): number {
    const notANumber = Number.isNaN(value);
    // Adding zero turns -0 into 0; NaNs differ in their bits.
    double[0] = value + 0;
    const hash = notANumber ? 0 : mix(Math.imul(halves[0], 0x9e3779b1) ^ halves[1]);
    const slots = this.#slots;
    const mask = slots.length - 1;
    let at = (hash << 1) & mask;
    for (; slots[at + 1] !== 0; at = (at + 2) & mask) {
      if (slots[at] !== hash) continue;
      const known = this.values[slots[at + 1] - 1];
      if (known === value || (notANumber && Number.isNaN(known))) return slots[at + 1] - 1;
    }
    if (!adding) return -1;
    this.values[this.size] = value;
    slots[at] = hash;
    slots[at + 1] = ++this.size;
    return this.size - 1;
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
    if (adding) doubles.expect(length);
    for (let row = 0; row < length; row++) {
      const id = doubles.numberOf(data[rows === undefined ? row : rows[row]], adding);
      words[row] = id < 0 ? UNKNOWN_WORD : id;
    }
    if (markUndefined(vector, length, words, UNDEFINED_WORD) && adding) this.least = UNDEFINED_WORD;
    return words;
  }

  decode(words: Int32Array): NumberColumn {
    const data = allocate.doubles(words.length);
    for (let id = 0; id < data.length; id++) if (words[id] >= 0) data[id] = this.#doubles.values[words[id]];
    return new NumberColumn("real", data, validityOf(words, UNDEFINED_WORD));
  }
}

/** Ints from here up to the largest word are their own words. The words below stand for all other values. */
const FIRST_PLAIN = -0x40000000;
const UNDEFINED_INT = LEAST_WORD;
/** One less is the word of an unknown value. */
const FIRST_WIDE = LEAST_WORD + 2;

export class IntCoder implements Coder {
  least = MOST_WORD;
  most = LEAST_WORD;
  #wide: Doubles | undefined;
  readonly #words = new Scratch();

  constructor(readonly layout: "int" | "bool") {}

  get byteLength(): number {
    return this.#wide?.byteLength ?? 0;
  }

  encode(vector: Vector, length: number, adding: boolean): Int32Array {
    const { data, valid, least, most } = vector.source as NumberColumn;
    if (data instanceof Int32Array && !valid) {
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
    if (this.least >= FIRST_PLAIN) return new NumberColumn(this.layout, words);
    const data = this.#wide?.size ? allocate.doubles(words.length) : allocate.ints(words.length);
    for (let id = 0; id < data.length; id++) {
      const word = words[id];
      if (word !== UNDEFINED_INT)
        data[id] = word >= FIRST_PLAIN ? word : (this.#wide as Doubles).values[word - FIRST_WIDE];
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

  #encodeAny(data: ArrayLike<number>, rows: Int32Array | undefined, length: number, adding: boolean): Int32Array {
    const words = this.#words.take(length);
    let wide: Doubles | undefined;
    for (let row = 0; row < length; row++) {
      const value = data[rows === undefined ? row : rows[row]];
      if (value >= FIRST_PLAIN && value <= MOST_WORD) words[row] = value;
      else {
        wide ??= this.#wideValues(adding ? length - row : 0);
        words[row] = FIRST_WIDE + wide.numberOf(value, adding);
      }
    }
    return words;
  }

  #wideValues(expected: number): Doubles {
    this.#wide ??= new Doubles();
    this.#wide.expect(expected);
    return this.#wide;
  }
}
