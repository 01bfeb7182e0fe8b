import type { DataType } from "../../algebra/data-type.ts";
import { ObjectColumn } from "../../columns/column.ts";
import type { Vector } from "../../columns/vector.ts";
import { mix, Scratch } from "./arrays.ts";
import { type Coder, UNDEFINED_WORD, UNKNOWN_WORD } from "./coder.ts";
import { type Slots, slotsFor, slotsWithRoom } from "./slots.ts";

/** Numbers the distinct values of a type by its own hash and order. */
export class ObjectCoder implements Coder {
  least = 0;
  readonly #values: unknown[] = [];
  #valueBytes = 0;
  #slots: Slots = slotsFor(0);
  readonly #words = new Scratch();

  constructor(readonly dataType: DataType) {}

  get most(): number {
    return this.#values.length - 1;
  }

  get byteLength(): number {
    return this.#valueBytes + this.#slots.byteLength;
  }

  encode({ source, rows }: Vector, length: number, adding: boolean): Int32Array {
    const { values } = source as ObjectColumn;
    const words = this.#words.take(length);
    const before = this.#values.length;
    if (adding) this.#slots = slotsWithRoom(this.#slots, before + length);
    let previous: unknown;
    let word = UNDEFINED_WORD;
    for (let row = 0; row < length; row++) {
      const value = values[rows ? rows[row] : row];
      if (value !== previous) word = value === undefined ? UNDEFINED_WORD : this.#lookUp(value, adding);
      if (adding && value === undefined) this.least = UNDEFINED_WORD;
      previous = value;
      words[row] = word;
    }
    this.#valueBytes += new ObjectColumn(this.dataType, this.#values.slice(before)).byteLength;
    return words;
  }

  decode(words: Int32Array): ObjectColumn {
    return new ObjectColumn(
      this.dataType,
      Array.from(words, (word) => (word < 0 ? undefined : this.#values[word])),
    );
  }

  #lookUp(value: unknown, adding: boolean): number {
    const slots = this.#slots;
    const mask = slots.length - 1;
    const hash = mix(this.dataType.hash(value) | 0);
    let at = (hash << 1) & mask;
    for (; slots[at + 1] !== 0; at = (at + 2) & mask) {
      const word = slots[at + 1] - 1;
      if (slots[at] === hash && this.dataType.compare(this.#values[word], value) === 0) return word;
    }
    if (!adding) return UNKNOWN_WORD;
    slots[at] = hash;
    slots[at + 1] = this.#values.push(value);
    return slots[at + 1] - 1;
  }
}
