import { allocate } from "../../columns/allocator.ts";
import type { Column } from "../../columns/column.ts";
import type { Vector } from "../../columns/vector.ts";

/** Stands each value of one key attribute for a 32-bit word, so that equal words mean equal values. */
export interface Coder {
  /** Unless `adding`, a value never seen gets a word that no other has. The result is good until the next call. */
  encode(vector: Vector, length: number, adding: boolean): Int32Array;
  decode(words: Int32Array): Column;
  /** Bounds of the words that were added. */
  readonly least: number;
  readonly most: number;
  readonly byteLength: number;
}

/** The words of coders that number their values from 0. */
export const UNDEFINED_WORD = -1;
export const UNKNOWN_WORD = -2;

/** Gives whether there was an undefined row. */
export function markUndefined(vector: Vector, length: number, words: Int32Array, word: number): boolean {
  const { source, rows } = vector;
  const valid = "valid" in source ? source.valid : undefined;
  if (!valid) return false;
  let any = false;
  for (let row = 0; row < length; row++) {
    if (valid[rows ? rows[row] : row] !== 0) continue;
    words[row] = word;
    any = true;
  }
  return any;
}

export function validityOf(words: Int32Array, undefinedWord: number): Uint8Array | undefined {
  if (!words.includes(undefinedWord)) return undefined;
  const valid = allocate.bytes(words.length);
  for (let id = 0; id < valid.length; id++) valid[id] = words[id] === undefinedWord ? 0 : 1;
  return valid;
}
