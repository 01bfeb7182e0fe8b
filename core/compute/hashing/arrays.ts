import { allocate } from "../../columns/allocator.ts";
import { BATCH_ROWS } from "../../columns/batch.ts";
import type { NumberArray } from "../../columns/column.ts";
import { gatherInt32 } from "../../columns/gather.ts";

export const NO_INTS: Int32Array = new Int32Array(0);

/** Working space for one batch at a time, since making a typed array costs as much as filling it. */
export class Scratch {
  #array = NO_INTS;

  /** At least `length` ints of any content, good until the next call. */
  take(length: number): Int32Array {
    if (length <= this.#array.length) return this.#array;
    if (length > 8 * BATCH_ROWS) return allocate.ints(length);
    this.#array = allocate.ints(Math.max(length, 2 * this.#array.length));
    return this.#array;
  }
}

/** The array itself if it has room for `length` ints, else a longer copy. */
export function withRoom(array: Int32Array, length: number): Int32Array {
  if (length <= array.length) return array;
  const longer = allocate.ints(Math.max(length, 2 * array.length));
  longer.set(array);
  return longer;
}

/** Spreads the bits of a word. No two words give the same result. */
export function mix(word: number): number {
  const spread = Math.imul(word ^ (word >>> 16), 0x21f0aaad);
  const again = Math.imul(spread ^ (spread >>> 15), 0x735a2d97);
  return again ^ (again >>> 15);
}

export function leastIn(words: Int32Array, start: number, end: number): number {
  let least = words[start];
  for (let at = start + 1; at < end; at++) if (words[at] < least) least = words[at];
  return least;
}

export function mostIn(words: Int32Array, start: number, end: number): number {
  let most = words[start];
  for (let at = start + 1; at < end; at++) if (words[at] > most) most = words[at];
  return most;
}

/** Fills `to` with the given rows of `data`. */
export function gathered(data: Int32Array, rows: Int32Array, to: Int32Array): Int32Array {
  gatherInt32(data, rows, to, 0);
  return to;
}

/** The greatest number that divides every value's distance from `base`. They must be whole. */
export function commonStep(values: NumberArray, base: number): number {
  let step = 0;
  for (let at = 0; at < values.length && step !== 1; at++) {
    const distance = values[at] - base;
    if (Math.floor(distance / step) * step !== distance) step = greatestDivisor(step, Math.abs(distance));
  }
  return step || 1;
}

const greatestDivisor = (a: number, b: number): number => (b === 0 ? a : greatestDivisor(b, a % b));
