import { allocate } from "../../columns/allocator.ts";
import type { Column } from "../../columns/column.ts";
import type { Vector } from "../../columns/vector.ts";
import { gathered, leastIn, mostIn } from "../hashing/arrays.ts";

const HASHED_BITS_PER_KEY = 16;
/** A bitmap of a megabyte stays in the cache, and is worth clearing for a few thousand keys. */
const CACHED_BITS = 2 ** 23;
const MAX_BITS = 2 ** 30;
/** After a batch of which most rows passed, this many go untested. */
const IDLE_BATCHES = 15;

export interface KeyBitmap {
  readonly bits: Int32Array;
  readonly size: number;
  readonly base: number;
  readonly factor: number;
  readonly shift: number;
  /** Whether only the keys themselves pass. */
  readonly exact: boolean;
}

/** The bitmap that would have the smallest part of its bits set, if that is at most `mostDensity`, and for which key. */
export function sparsestBitmap(
  columns: readonly Column[],
  mostDensity: number,
): (KeyBitmap & { key: number }) | undefined {
  const shapes = columns.flatMap((column, key) => {
    if (column.kind !== "number" || !(column.data instanceof Int32Array)) return [];
    const keys = column.data;
    const base = leastIn(keys, 0, keys.length);
    const range = mostIn(keys, 0, keys.length) - base + 1;
    const exact = range <= Math.min(Math.max(64 * keys.length, Math.min(4096 * keys.length, CACHED_BITS)), MAX_BITS);
    const hashBits = Math.min(Math.ceil(Math.log2(HASHED_BITS_PER_KEY * keys.length + 4096)), 30);
    const [size, factor, shift] = exact ? [range, 1, 0] : [1 << hashBits, 0x9e3779b1 | 0, 32 - hashBits];
    return { key, keys, base, exact, size, factor, shift };
  });
  const [best] = shapes.sort((a, b) => b.size - a.size);
  if (!best || best.keys.length / best.size > mostDensity) return undefined;
  const { keys, ...shape } = best;
  const bits = allocate.ints((shape.size >>> 5) + 1);
  setBits(bits, keys, shape.base, shape.factor, shape.shift);
  return { ...shape, bits };
}

/**
 * A bitmap of the values of an int key, which turns away rows without a partner before the much larger table is asked.
 * It has a bit for each number in the range of the keys; if that would take too many, it is a Bloom filter of one hash.
 */
export class KeyFilter {
  readonly #bits: Int32Array;
  readonly #size: number;
  readonly #base: number;
  readonly #factor: number;
  readonly #shift: number;
  readonly exact: boolean;
  #idle = 0;

  constructor({ bits, size, base, factor, shift, exact }: KeyBitmap) {
    [this.#bits, this.#size, this.#base, this.#factor, this.#shift] = [bits, size, base, factor, shift];
    this.exact = exact;
  }

  /** Lists the rows that pass and gives their number; undefined if it cannot test them or, unless `always`, need not. */
  select({ source, rows }: Vector, length: number, passed: Int32Array, always: boolean): number | undefined {
    if (source.kind !== "number" || !(source.data instanceof Int32Array)) return undefined;
    if (this.#noneBetween(source.least, source.most, length)) return 0;
    if (!always && this.#idle-- > 0) return undefined;
    const count = this.#test(source.data, rows, length, passed);
    this.#idle = count * 2 > length ? IDLE_BATCHES : 0;
    return count;
  }

  /** Turns away a whole block of clustered keys, if that takes fewer steps than it has rows. */
  #noneBetween(least: number, most: number, rowCount: number): boolean {
    const first = Math.floor(Math.max(least - this.#base, 0) / 32);
    const last = Math.floor(Math.min(most - this.#base, this.#size - 1) / 32);
    if (!this.exact || last - first > rowCount) return false;
    for (let word = first; word <= last; word++) if (this.#bits[word] !== 0) return false;
    return true;
  }

  #test(data: Int32Array, rows: Int32Array | undefined, length: number, passed: Int32Array): number {
    const keys = rows ? gathered(data, rows, passed) : data;
    if (this.exact) return listSet(this.#bits, this.#size, keys, this.#base, length, passed);
    hashInto(passed, keys, length, this.#base, this.#factor, this.#shift);
    return listSet(this.#bits, this.#size, passed, 0, length, passed);
  }
}

function hashInto(to: Int32Array, keys: Int32Array, length: number, base: number, factor: number, shift: number): void {
  for (let row = 0; row < length; row++) to[row] = Math.imul(keys[row] - base, factor) >>> shift;
}

function bitAt(bits: Int32Array, size: number, bit: number): number {
  // All ones for a bit within the bitmap, else zero: a branch would often be mispredicted.
  const inside = ((bit - size) & ~bit) >> 31;
  return (bits[(bit & inside) >> 5] >> bit) & inside & 1;
}

/** Lists the rows whose bit `numbers[row] - base` is set. `passed` may be `numbers` itself. */
function listSet(
  bits: Int32Array,
  bitCount: number,
  numbers: Int32Array,
  first: number,
  length: number,
  passed: Int32Array,
): number {
  const size = bitCount | 0;
  const base = first | 0;
  let count = 0;
  let row = 0;
  for (; row < length % 4; row++) {
    const hit = bitAt(bits, size, (numbers[row] - base) | 0);
    passed[count] = row;
    count += hit;
  }
  for (; row < length; row += 4) {
    const a = bitAt(bits, size, (numbers[row] - base) | 0);
    const b = bitAt(bits, size, (numbers[row + 1] - base) | 0);
    const c = bitAt(bits, size, (numbers[row + 2] - base) | 0);
    const d = bitAt(bits, size, (numbers[row + 3] - base) | 0);
    passed[count] = row;
    passed[count + a] = row + 1;
    passed[count + a + b] = row + 2;
    passed[count + a + b + c] = row + 3;
    count += a + b + c + d;
  }
  return count;
}

function setBits(bits: Int32Array, keys: Int32Array, base: number, factor: number, shift: number): void {
  for (let row = 0; row < keys.length; row++) {
    const bit = Math.imul(keys[row] - base, factor) >>> shift;
    bits[bit >>> 5] |= 1 << bit;
  }
}
