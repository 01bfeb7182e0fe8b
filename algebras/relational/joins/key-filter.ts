import type { Column, Vector } from "../../../core/index.ts";
import { leastIn, mostIn } from "../hashing/arrays.ts";

const HASHED_BITS_PER_KEY = 16;
/** A bitmap of a megabyte stays in the cache, and is worth clearing for a few thousand keys. */
const CACHED_BITS = 2 ** 23;
const MAX_BITS = 2 ** 30;
/** After a batch of which most rows passed, this many go untested. */
const IDLE_BATCHES = 15;

/**
 * A bitmap of the values of an int key, which turns away rows without a partner before the much larger table is asked.
 * It has a bit for each number in the range of the keys; if that would take too many, it is a Bloom filter of one hash.
 */
export class KeyFilter {
  /** Whether only the keys themselves pass. */
  readonly exact: boolean;
  /** The part of the bits that is set, at most. */
  readonly density: number;
  readonly #bits: Int32Array;
  readonly #size: number;
  readonly #base: number;
  readonly #factor: number;
  readonly #shift: number;
  #idle = 0;

  static of(column: Column): KeyFilter | undefined {
    return column.kind === "number" && column.data instanceof Int32Array ? new KeyFilter(column.data) : undefined;
  }

  private constructor(keys: Int32Array) {
    const base = leastIn(keys, 0, keys.length);
    const range = mostIn(keys, 0, keys.length) - base + 1;
    this.exact = range <= Math.min(Math.max(64 * keys.length, Math.min(4096 * keys.length, CACHED_BITS)), MAX_BITS);
    const hashBits = Math.min(Math.ceil(Math.log2(HASHED_BITS_PER_KEY * keys.length + 4096)), 30);
    const factor = this.exact ? 1 : 0x9e3779b1 | 0;
    const shift = this.exact ? 0 : 32 - hashBits;
    this.#size = this.exact ? range : 1 << hashBits;
    const bits = new Int32Array((this.#size >>> 5) + 1);
    setBits(bits, keys, base, factor, shift);
    [this.#bits, this.#base, this.#factor, this.#shift] = [bits, base, factor, shift];
    this.density = keys.length / this.#size;
  }

  /** Lists the rows that pass and gives their number; undefined if it cannot test them or, unless `always`, need not. */
  select({ source, rows }: Vector, length: number, passed: Int32Array, always: boolean): number | undefined {
    if (source.kind !== "number" || !(source.data instanceof Int32Array)) return undefined;
    if (!always && this.#idle-- > 0) return undefined;
    const count = this.#test(source.data, rows, length, passed);
    this.#idle = count * 2 > length ? IDLE_BATCHES : 0;
    return count;
  }

  #test(data: Int32Array, rows: Int32Array | undefined, length: number, passed: Int32Array): number {
    const bits = this.#bits;
    const size = this.#size | 0;
    const base = this.#base | 0;
    const factor = this.#factor | 0;
    const shift = this.#shift | 0;
    let count = 0;
    for (let row = 0; row < length; row++) {
      const bit = (Math.imul(data[rows === undefined ? row : rows[row]] - base, factor) >>> shift) | 0;
      // All ones for a bit within the bitmap, else zero: a branch would often be mispredicted.
      const inside = ((bit - size) & ~bit) >> 31;
      passed[count] = row;
      count += (bits[(bit & inside) >> 5] >> bit) & inside & 1;
    }
    return count;
  }
}

function setBits(bits: Int32Array, keys: Int32Array, base: number, factor: number, shift: number): void {
  for (let row = 0; row < keys.length; row++) {
    const bit = Math.imul(keys[row] - base, factor) >>> shift;
    bits[bit >>> 5] |= 1 << bit;
  }
}
