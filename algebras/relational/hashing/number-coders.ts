import { NumberColumn, type Vector } from "../../../core/index.ts";
import { Scratch } from "./arrays.ts";
import { type Coder, markUndefined, UNDEFINED_WORD, UNKNOWN_WORD, validityOf } from "./coder.ts";
import { WordTable } from "./word-table.ts";

const double = new Float64Array(1);
const halves = new Int32Array(double.buffer);
const [LEAST_WORD, MOST_WORD] = [-0x80000000, 0x7fffffff];

/** Numbers the distinct doubles by their bits. */
class Doubles {
  readonly table = new WordTable(2);
  readonly #first = new Scratch();
  readonly #second = new Scratch();

  number(data: ArrayLike<number>, rows: Int32Array | undefined, length: number, adding: boolean, ids: Int32Array) {
    const [first, second] = [this.#first.take(length), this.#second.take(length)];
    for (let row = 0; row < length; row++) {
      const value = data[rows ? rows[row] : row];
      // Adding zero turns -0 into 0; NaNs differ in their bits.
      double[0] = Number.isNaN(value) ? Number.NaN : value + 0;
      first[row] = halves[0];
      second[row] = halves[1];
    }
    if (!adding) return this.table.find([first, second], length, ids);
    this.table.expect(0, LEAST_WORD, MOST_WORD);
    this.table.expect(1, LEAST_WORD, MOST_WORD);
    this.table.insert([first, second], length, ids);
  }

  get(id: number): number {
    halves[0] = this.table.words[0][id];
    halves[1] = this.table.words[1][id];
    return double[0];
  }
}

export class RealCoder implements Coder {
  least = 0;
  readonly #doubles = new Doubles();
  readonly #words = new Scratch();

  get most(): number {
    return this.#doubles.table.size - 1;
  }

  get byteLength(): number {
    return this.#doubles.table.byteLength;
  }

  encode(vector: Vector, length: number, adding: boolean): Int32Array {
    const words = this.#words.take(length);
    this.#doubles.number((vector.source as NumberColumn).data, vector.rows, length, adding, words);
    if (!adding) for (let row = 0; row < length; row++) if (words[row] < 0) words[row] = UNKNOWN_WORD;
    if (markUndefined(vector, length, words, UNDEFINED_WORD) && adding) this.least = UNDEFINED_WORD;
    return words;
  }

  decode(words: Int32Array): NumberColumn {
    const data = new Float64Array(words.length);
    for (let id = 0; id < data.length; id++) if (words[id] >= 0) data[id] = this.#doubles.get(words[id]);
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
  readonly #wideRows = new Scratch();
  readonly #wideIds = new Scratch();

  constructor(readonly layout: "int" | "bool") {}

  get byteLength(): number {
    return this.#wide?.table.byteLength ?? 0;
  }

  encode(vector: Vector, length: number, adding: boolean): Int32Array {
    const { data, valid } = vector.source as NumberColumn;
    if (data instanceof Int32Array && !valid) {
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
    const data = this.#wide ? new Float64Array(words.length) : new Int32Array(words.length);
    for (let id = 0; id < data.length; id++) {
      const word = words[id];
      if (word !== UNDEFINED_INT)
        data[id] = word >= FIRST_PLAIN ? word : (this.#wide as Doubles).get(word - FIRST_WIDE);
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
      // Ascending keys with repeats would make a branch here unpredictable.
      most ^= (most ^ word) & -Number(word > most);
    }
    if (least < limit) return false;
    this.least = Math.min(this.least, least);
    this.most = Math.max(this.most, most);
    return true;
  }

  #encodeAny(data: ArrayLike<number>, rows: Int32Array | undefined, length: number, adding: boolean): Int32Array {
    const [words, wideRows] = [this.#words.take(length), this.#wideRows.take(length)];
    let wide = 0;
    for (let row = 0; row < length; row++) {
      const at = rows ? rows[row] : row;
      const value = data[at];
      if (value >= FIRST_PLAIN && value <= MOST_WORD) words[row] = value;
      else {
        words[row] = FIRST_WIDE - 1;
        wideRows[wide++] = at;
      }
    }
    if (wide > 0 && adding) this.#wide ??= new Doubles();
    if (wide === 0 || !this.#wide) return words;
    const ids = this.#wideIds.take(wide);
    this.#wide.number(data, wideRows, wide, adding, ids);
    for (let row = 0, next = 0; next < wide; row++) if (words[row] < FIRST_WIDE) words[row] = FIRST_WIDE + ids[next++];
    return words;
  }
}

function gathered(data: Int32Array, rows: Int32Array, to: Int32Array): Int32Array {
  for (let row = 0; row < rows.length; row++) to[row] = data[rows[row]];
  return to;
}
