// Batches are bounded by the bytes of their strings and objects as well as by rows.

import type { DataType } from "../algebra/data-type.ts";
import { BATCH_ROWS, type Batch } from "./batch.ts";
import type { Vector } from "./vector.ts";

/** A batch ends once its values take this much. Rows of ordinary width fill a batch first. */
export const BATCH_BYTES = 256 * BATCH_ROWS;

/** Roughly the bytes of a value. */
export type Weigh<T = unknown> = (value: T) => number;

const weighString: Weigh = (value) => (typeof value === "string" ? value.length : 0);

/** Undefined for a type whose values are small, or that does not tell their size. */
export function weigherOf(type: DataType): Weigh | undefined {
  if (type.layout === "string") return weighString;
  return type.byteLength && ((value) => (value === undefined ? 0 : (type.byteLength?.(value) ?? 0)));
}

export function rowWeigherOf(types: readonly DataType[]): Weigh<readonly unknown[]> | undefined {
  const weighers = types.map(weigherOf);
  if (!weighers.some(Boolean)) return undefined;
  return (row) => weighers.reduce((sum, weigh, at) => sum + (weigh?.(row[at]) ?? 0), 0);
}

/** A bound on the bytes of that many rows' distinct values. What is not loaded yet is a stored block, and so small. */
function mostBytes(vector: Vector, length: number): number {
  if (!vector.isLoaded) return 0;
  const { source } = vector;
  if (source.kind !== "string" && source.kind !== "object") return 0;
  const { total, largest } = source.kind === "string" ? source.dictionary.weights : source.weights;
  return Math.min(total, largest * length);
}

/** A value that fills a run of rows is shared, and counts once. */
function addWeights({ source, rows }: Vector, weights: Float64Array): void {
  const weigh = source.kind === "object" ? weigherOf(source.dataType) : undefined;
  let previous: unknown;
  for (let row = 0; row < weights.length; row++) {
    const at = rows ? rows[row] : row;
    const value = source.kind === "string" ? source.codes[at] : source.get(at);
    if (value === previous) continue;
    previous = value;
    weights[row] += source.kind === "string" ? source.dictionary.lengthOf(value as number) : (weigh?.(value) ?? 0);
  }
}

/** The batch in pieces of about `bytes`, so that whoever copies one copies little. Mostly it is one piece. */
export function cutByBytes(batch: Batch, bytes = BATCH_BYTES): readonly Batch[] {
  const { length, vectors } = batch;
  let bound = 0;
  for (const vector of vectors) bound += mostBytes(vector, length);
  // The slack leaves alone what has been cut or stored already.
  if (bound <= 2 * bytes) return [batch];
  const weights = new Float64Array(length);
  for (const vector of vectors) if (mostBytes(vector, length) > 0) addWeights(vector, weights);
  if (weights.reduce((sum, weight) => sum + weight) <= 2 * bytes) return [batch];
  const pieces: Batch[] = [];
  for (let start = 0, end = 0; start < length; start = end) {
    for (let sum = 0; end < length && sum < bytes; end++) sum += weights[end];
    pieces.push(batch.slice(start, end));
  }
  return pieces;
}

/** At most what a copy of the batch's strings and objects would take. Loads them, as copying would. */
export function loadedWeightOf({ length, vectors }: Batch): number {
  let bytes = 0;
  for (const vector of vectors) if (vector.source.kind !== "number") bytes += mostBytes(vector, length);
  return bytes;
}
