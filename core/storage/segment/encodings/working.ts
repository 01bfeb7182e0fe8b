// What the encodings of numbers have in common.

import { ArrayWriter } from "../arrays.ts";

/** The arrays between two steps of an encoding. They last until the next column is begun. */
export const scratch = new ArrayWriter();

export const scratchInts = (length: number): Int32Array => scratch.add(Int32Array, length);
export const scratchDoubles = (length: number): Float64Array => scratch.add(Float64Array, length);

/** The low and the high 32 bits of each number. */
export const wordsOf = (numbers: Float64Array): Int32Array =>
  new Int32Array(numbers.buffer, numbers.byteOffset, 2 * numbers.length);

/** A dictionary of numbers has at most this many, so looking for one in vain ends soon. */
export const MOST_ENTRIES = 1024;

const SLOT_BITS = 12;
const slots = new Int32Array(1 << SLOT_BITS);

/** Numbers the distinct values, which have one or two words each. Undefined if there are more than `most`. */
export function dictionaryOf(words: Int32Array, width: 1 | 2, most: number) {
  const codes = scratchInts(words.length / width);
  const entries = scratchInts(most * width);
  const last = width - 1;
  let size = 0;
  slots.fill(-1);
  for (let at = 0; at < codes.length; at++) {
    const low = words[at * width];
    const high = words[at * width + last];
    let slot = Math.imul(Math.imul(high, 0x85ebca6b) ^ (high >>> 15) ^ low, 0x9e3779b1) >>> (32 - SLOT_BITS);
    let code = slots[slot];
    while (code >= 0 && (entries[code * width] !== low || entries[code * width + last] !== high)) {
      slot = (slot + 1) & (slots.length - 1);
      code = slots[slot];
    }
    if (code < 0) {
      if (size === most) return undefined;
      code = size++;
      slots[slot] = code;
      entries[code * width] = low;
      entries[code * width + last] = high;
    }
    codes[at] = code;
  }
  return { codes, entries: entries.subarray(0, size * width) };
}
