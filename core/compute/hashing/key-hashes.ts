import { hashNumber } from "../../algebra/data-type.ts";
import { allocate } from "../../columns/allocator.ts";
import type { NumberColumn, ObjectColumn, StringColumn } from "../../columns/column.ts";
import { hashBytes, quickHash, viewOf } from "../../columns/dictionary.ts";
import type { Vector } from "../../columns/vector.ts";
import { mix } from "./arrays.ts";

/** A 32-bit hash of each row's key that depends on the values and the seed alone, so it is the same in any process. */
export const hashKeys = (keys: readonly Vector[], length: number, seed: number): Int32Array =>
  hashesBy(addStrings, keys, length, seed);

/** Like `hashKeys`, for hashes that stay within the process. */
export const quickKeyHashes = (keys: readonly Vector[], length: number, seed: number): Int32Array =>
  hashesBy(addStringsQuickly, keys, length, seed);

function hashesBy(forStrings: typeof addStrings, keys: readonly Vector[], length: number, seed: number): Int32Array {
  const hashes = allocate.ints(length).fill(mix(seed + 1));
  for (const { source, rows } of keys) {
    if (source.kind === "string") forStrings(hashes, source, rows);
    else if (source.kind === "object") addObjects(hashes, source, rows);
    else if (source.kind === "number") addNumbers(hashes, source, rows);
  }
  return hashes;
}

/** The hash that `hashKeys` gives a key of one attribute, from the word that the functions below make of the value. */
export const hashOfWord = (word: number, seed: number): number => mix(mix(seed + 1) ^ word);

export const wordOfNumber = (value: number): number => ((value | 0) === value ? value | 0 : hashNumber(value));

function addNumbers(hashes: Int32Array, { data, valid }: NumberColumn, rows: Int32Array | undefined): void {
  for (let row = 0; row < hashes.length; row++) {
    const at = rows ? rows[row] : row;
    hashes[row] = mix(hashes[row] ^ (valid && valid[at] === 0 ? 0 : wordOfNumber(data[at])));
  }
}

function addStrings(hashes: Int32Array, { codes, dictionary, valid }: StringColumn, rows: Int32Array | undefined) {
  const { bytes, offsets } = dictionary;
  const known = dictionary.size <= 4 * hashes.length ? dictionary.hashes : undefined;
  for (let row = 0; row < hashes.length; row++) {
    const at = rows ? rows[row] : row;
    const code = codes[at];
    const word = known ? known[code] : hashBytes(bytes, offsets[code], offsets[code + 1]);
    hashes[row] = mix(hashes[row] ^ (valid && valid[at] === 0 ? 0 : word));
  }
}

function addStringsQuickly(hashes: Int32Array, column: StringColumn, rows: Int32Array | undefined) {
  const { codes, dictionary, valid } = column;
  const [view, { offsets }] = [viewOf(dictionary.bytes), dictionary];
  const known = dictionary.size <= 4 * hashes.length ? dictionary.quickHashes : undefined;
  for (let row = 0; row < hashes.length; row++) {
    const at = rows ? rows[row] : row;
    const code = codes[at];
    const word = known ? known[code] : quickHash(view, offsets[code], offsets[code + 1]);
    hashes[row] = mix(hashes[row] ^ (valid && valid[at] === 0 ? 0 : word));
  }
}

function addObjects(hashes: Int32Array, { values, dataType }: ObjectColumn, rows: Int32Array | undefined): void {
  for (let row = 0; row < hashes.length; row++) {
    const value = values[rows ? rows[row] : row];
    hashes[row] = mix(hashes[row] ^ (value === undefined ? 0 : dataType.hash(value)));
  }
}
