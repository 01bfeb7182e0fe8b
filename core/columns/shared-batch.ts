// Batches as messages between the threads of a process. Their arrays lie in shared memory, so a message copies none.

import type { DataType } from "../algebra/data-type.ts";
import type { Registry } from "../algebra/registry.ts";
import { columnsFromBytes, columnsToBytes } from "../storage/segment/column-codec.ts";
import { allocate, isShared, sharing } from "./allocator.ts";
import { Batch } from "./batch.ts";
import { ABSENT, type Column, type NumberArray, NumberColumn, StringColumn, type Validity } from "./column.ts";
import { compact } from "./concat.ts";
import { Dictionary } from "./dictionary.ts";
import { ABSENT_VECTOR, Vector } from "./vector.ts";

/** Arrays are cloned faster than objects. JavaScript objects belong to one thread, so they go as they are stored. */
export type SharedColumn =
  | readonly [layout: NumberColumn["layout"], data: NumberArray, valid: Validity, least: number, most: number]
  | readonly [layout: "string", codes: Int32Array, valid: Validity, bytes: Uint8Array, offsets: Int32Array]
  | readonly [layout: "object", bytes: Uint8Array, type: string]
  | undefined;

export interface SharedBatch {
  readonly length: number;
  /** The attributes, then the tuple ids. */
  readonly columns: readonly SharedColumn[];
  readonly byteLength: number;
}

/** The array itself if it is shared already. */
export function sharedArray<A extends NumberArray | Uint8Array>(array: A): A {
  if (isShared(array)) return array;
  const { ints, doubles, bytes } = allocate;
  const make = array instanceof Int32Array ? ints : array instanceof Float64Array ? doubles : bytes;
  const copy = sharing(() => make(array.length));
  copy.set(array);
  return copy as A;
}

export function shareColumn(column: Column): SharedColumn {
  if (column.kind === "absent") return undefined;
  if (column.kind === "object") return ["object", sharedArray(columnsToBytes([column])), column.dataType.name];
  const valid = column.valid && sharedArray(column.valid);
  if (column.kind === "number") return [column.layout, sharedArray(column.data), valid, column.least, column.most];
  const { bytes, offsets } = column.dictionary;
  return ["string", sharedArray(column.codes), valid, sharedArray(bytes), sharedArray(offsets)];
}

export function columnFromShared(shared: SharedColumn, registry: Registry): Column {
  if (!shared) return ABSENT;
  if (shared[0] === "object") return columnsFromBytes(shared[1], [registry.dataType(shared[2]) as DataType])[0];
  if (shared[0] === "string") return new StringColumn(shared[1], Dictionary.ofBytes(shared[3], shared[4]), shared[2]);
  return new NumberColumn(...shared);
}

export function bytesOfShared(column: SharedColumn): number {
  let bytes = 0;
  for (const part of column ?? []) if (ArrayBuffer.isView(part)) bytes += part.byteLength;
  return bytes;
}

/** Objects that another thread has sent are passed on without being decoded. */
const received = new WeakMap<Vector, SharedColumn>();

export function shareBatch({ length, vectors, ids }: Batch): SharedBatch {
  const share = (vector: Vector): SharedColumn =>
    received.get(vector) ?? shareColumn(sharing(() => compact(new Batch(length, [vector]))).column(0));
  // Loaded first: what a lazy column allocates on the way need not be shared.
  for (const vector of vectors) if (!received.has(vector)) vector.source;
  const columns = [...vectors, ids].map(share);
  return { length, columns, byteLength: columns.reduce((sum, column) => sum + bytesOfShared(column), 0) };
}

export function batchFromShared({ length, columns }: SharedBatch, registry: Registry): Batch {
  const vectors = columns.map((column) => {
    if (column?.[0] !== "object") return column ? new Vector(columnFromShared(column, registry)) : ABSENT_VECTOR;
    const vector = new Vector(() => columnFromShared(column, registry));
    received.set(vector, column);
    return vector;
  });
  return new Batch(length, vectors.slice(0, -1), vectors.at(-1));
}
