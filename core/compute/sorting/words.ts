// Each function fills a stretch of a sorter's words from the values of its rows, such that signed order is the values'
// order, or its reverse for a `flip` of -1.

import { allocate } from "../../columns/allocator.ts";
import type { RadixSorter } from "./radix.ts";

const double = new Float64Array(1);
const halves = new Int32Array(double.buffer);

export function intWords({ words, rows }: RadixSorter, start: number, end: number, data: Int32Array, flip: number) {
  for (let at = start; at < end; at++) words[at] = data[rows[at]] ^ flip;
}

export function highWords({ words, rows }: RadixSorter, start: number, end: number, data: Float64Array, flip: number) {
  for (let at = start; at < end; at++) {
    const value = data[rows[at]];
    // Adding zero turns -0 into 0.
    double[0] = value + 0;
    const high = halves[1];
    words[at] = (Number.isNaN(value) ? 0x7fffffff : high ^ ((high >> 31) >>> 1)) ^ flip;
  }
}

export function lowWords({ words, rows }: RadixSorter, start: number, end: number, data: Float64Array, flip: number) {
  for (let at = start; at < end; at++) {
    const value = data[rows[at]];
    double[0] = value;
    words[at] = Number.isNaN(value) ? 0 : halves[0] ^ (value < 0 ? 0x7fffffff : -0x80000000) ^ flip;
  }
}

export function rankWords(
  { words, rows }: RadixSorter,
  start: number,
  end: number,
  codes: Int32Array,
  ranks: Int32Array,
  flip: number,
) {
  for (let at = start; at < end; at++) words[at] = ranks[codes[rows[at]]] ^ flip;
}

/** The four bytes from `depth` on, padded with zeros. Gives the most bytes that a string has from there on. */
export function byteWords(
  { words, rows }: RadixSorter,
  start: number,
  end: number,
  codes: Int32Array,
  offsets: Int32Array,
  bytes: DataView,
  depth: number,
  flip: number,
): number {
  let longest = 0;
  for (let at = start; at < end; at++) {
    const code = codes[rows[at]];
    const from = offsets[code] + depth;
    const left = offsets[code + 1] - from;
    if (left > longest) longest = left;
    let word = 0;
    if (left >= 4) word = bytes.getInt32(from);
    else for (let byte = 0; byte < left; byte++) word |= bytes.getUint8(from + byte) << (24 - 8 * byte);
    words[at] = word ^ -0x80000000 ^ flip;
  }
  return longest;
}

export function lengthWords(
  { words, rows }: RadixSorter,
  start: number,
  end: number,
  codes: Int32Array,
  offsets: Int32Array,
  flip: number,
) {
  for (let at = start; at < end; at++) words[at] = (offsets[codes[rows[at]] + 1] - offsets[codes[rows[at]]]) ^ flip;
}

/** Wide ints in the same order as 32-bit ones, if they are few enough steps of one size apart, as dates are. */
export function narrowed(data: Float64Array): Int32Array | undefined {
  const origin = data[0];
  let step = 0;
  let farthest = 0;
  for (let row = 1; row < data.length; row++) {
    const distance = Math.abs(data[row] - origin);
    if (distance > farthest) farthest = distance;
    if (distance === 0 || Math.floor(distance / step) * step === distance) continue;
    for (let rest = distance; rest !== 0; ) [step, rest] = [rest, step % rest];
    if (farthest / step > 0x7fffffff) return undefined;
  }
  if (farthest > Number.MAX_SAFE_INTEGER || farthest / step > 0x7fffffff) return undefined;
  const ints = allocate.ints(data.length);
  if (step > 0) for (let row = 0; row < data.length; row++) ints[row] = (data[row] - origin) / step;
  return ints;
}
