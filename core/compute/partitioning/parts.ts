import { allocate } from "../../columns/allocator.ts";
import type { Vector } from "../../columns/vector.ts";
import { hashKeys } from "../hashing/key-hashes.ts";

/** Rows in the order of their groups. Group g is `rows` from `starts[g]` up to `starts[g + 1]`. */
export interface GroupedRows {
  readonly starts: Int32Array;
  readonly rows: Int32Array;
}

/** For each row one of `count` parts, at most 65,536, by a hash of all its keys. Each seed gives another split. */
export const partsByHash = (keys: readonly Vector[], length: number, count: number, seed: number): Int32Array =>
  partsOf(hashKeys(keys, length, seed), count);

/** Turns hashes into parts, by their high bits, since tables use the low ones. */
export function partsOf(hashes: Int32Array, count: number): Int32Array {
  for (let row = 0; row < hashes.length; row++) hashes[row] = Math.imul(hashes[row] >>> 16, count) >>> 16;
  return hashes;
}

/** A counting sort, which keeps the order of the rows within a group. */
export function rowsByGroup(groups: Int32Array, length: number, groupCount: number): GroupedRows {
  const starts = allocate.ints(groupCount + 2);
  const rows = allocate.ints(length);
  countRows(groups, length, starts);
  accumulate(starts);
  placeRows(groups, length, starts, rows);
  return { starts, rows };
}

// Each loop has a function of its own, so that V8 does not compile the later ones before they have run.

function countRows(groups: Int32Array, length: number, starts: Int32Array): void {
  for (let row = 0; row < length; row++) starts[groups[row] + 2]++;
}

function accumulate(starts: Int32Array): void {
  for (let group = 2; group < starts.length; group++) starts[group] += starts[group - 1];
}

function placeRows(groups: Int32Array, length: number, starts: Int32Array, rows: Int32Array): void {
  for (let row = 0; row < length; row++) rows[starts[groups[row] + 1]++] = row;
}
