// Where `spread` and its kin put a row. Scripts and stored flists rely on this, so it must never change.

import type { DataType } from "../../algebra/data-type.ts";
import { allocate } from "../../columns/allocator.ts";
import type { Vector } from "../../columns/vector.ts";

/** The hash of each row's value, reduced modulo `modulus` if that is given. Undefined hashes to 0. */
export function bucketsOf(vector: Vector, type: DataType, length: number, modulus = Infinity): Float64Array {
  const buckets = allocate.doubles(length);
  const { column } = vector;
  if (column.kind === "string") {
    const { codes, dictionary } = column;
    // Hashing all entries of a dictionary pays only if the batch uses a good share of them.
    if (dictionary.size > 8 * length)
      for (let i = 0; i < length; i++) buckets[i] = type.hash(dictionary.get(codes[i])) % modulus;
    else reduceEntries(dictionary.hashes, codes, buckets, modulus);
  } else if (column.kind === "number" && column.data instanceof Int32Array && modulus < 2 ** 31) {
    reduceSmallInts(column.data, buckets, modulus);
  } else if (column.kind === "number" && column.layout !== "real") {
    reduceInts(column.data, buckets, modulus);
  } else {
    for (let i = 0; i < length; i++) {
      const value = column.get(i);
      if (value !== undefined) buckets[i] = type.hash(value) % modulus;
    }
  }
  if ("valid" in column && column.valid) for (let i = 0; i < length; i++) buckets[i] *= column.valid[i];
  return buckets;
}

function reduceEntries(hashes: Int32Array, codes: Int32Array, buckets: Float64Array, modulus: number): void {
  const divisor = Math.min(modulus, 2 ** 31) >>> 0;
  for (let i = 0; i < buckets.length; i++) buckets[i] = (hashes[codes[i]] >>> 0) % divisor;
}

function reduceSmallInts(values: Int32Array, buckets: Float64Array, modulus: number): void {
  const divisor = modulus >>> 0;
  for (let i = 0; i < buckets.length; i++) buckets[i] = (Math.abs(values[i]) >>> 0) % divisor;
}

function reduceInts(values: ArrayLike<number>, buckets: Float64Array, modulus: number): void {
  for (let i = 0; i < buckets.length; i++) buckets[i] = Math.abs(values[i]) % modulus;
}
