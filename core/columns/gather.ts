import { allocate, isShared } from "./allocator.ts";
import { type Column, type NumberArray, NumberColumn, ObjectColumn, StringColumn } from "./column.ts";

// One loop per array type keeps each of them monomorphic. The common ones take four rows to a turn, since V8 reloads the
// arrays' addresses on each.

export function gatherInt32(from: Int32Array, rows: Int32Array, to: Int32Array, at: number): void {
  const { length } = rows;
  let i = 0;
  for (; i < length % 4; i++) to[at + i] = from[rows[i]];
  for (; i < length; i += 4) {
    to[at + i] = from[rows[i]];
    to[at + i + 1] = from[rows[i + 1]];
    to[at + i + 2] = from[rows[i + 2]];
    to[at + i + 3] = from[rows[i + 3]];
  }
}

function gatherFloat64(from: Float64Array, rows: Int32Array, to: Float64Array, at: number): void {
  const { length } = rows;
  let i = 0;
  for (; i < length % 4; i++) to[at + i] = from[rows[i]];
  for (; i < length; i += 4) {
    to[at + i] = from[rows[i]];
    to[at + i + 1] = from[rows[i + 1]];
    to[at + i + 2] = from[rows[i + 2]];
    to[at + i + 3] = from[rows[i + 3]];
  }
}

function gatherWidening(from: Int32Array, rows: Int32Array, to: Float64Array, at: number): void {
  for (let i = 0; i < rows.length; i++) to[at + i] = from[rows[i]];
}

export function gatherBytes(from: Uint8Array, rows: Int32Array, to: Uint8Array, at: number): void {
  for (let i = 0; i < rows.length; i++) to[at + i] = from[rows[i]];
}

/** `to` must be at least as wide as `from`. */
export function gatherNumbers(from: NumberArray, rows: Int32Array, to: NumberArray, at: number): void {
  if (from instanceof Float64Array) gatherFloat64(from, rows, to as Float64Array, at);
  else if (to instanceof Int32Array) gatherInt32(from, rows, to, at);
  else gatherWidening(from, rows, to, at);
}

/** `to.set(from, at)`. V8 copies shared memory byte by byte unless both places are alike modulo 8. */
export function copyNumbers(from: NumberArray, to: NumberArray, at: number): void {
  const isAskew = to instanceof Int32Array && ((from.byteOffset ^ (to.byteOffset + 4 * at)) & 4) !== 0;
  if (isAskew && (isShared(from) || isShared(to))) copyInt32(from as Int32Array, to, at);
  else to.set(from, at);
}

function copyInt32(from: Int32Array, to: Int32Array, at: number): void {
  const { length } = from;
  let i = 0;
  for (; i < length % 4; i++) to[at + i] = from[i];
  for (; i < length; i += 4) {
    to[at + i] = from[i];
    to[at + i + 1] = from[i + 1];
    to[at + i + 2] = from[i + 2];
    to[at + i + 3] = from[i + 3];
  }
}

/** `outer[inner[i]]` for every i. */
export function composeRows(outer: Int32Array, inner: Int32Array): Int32Array {
  const rows = allocate.ints(inner.length);
  gatherInt32(outer, inner, rows, 0);
  return rows;
}

/** The rows from `start` up to `end`. */
export function rowRange(start: number, end: number): Int32Array {
  const rows = allocate.ints(end - start);
  for (let i = 0; i < rows.length; i++) rows[i] = start + i;
  return rows;
}

/** A column of the given rows. Strings keep their dictionary. */
export function gather(column: Column, rows: Int32Array): Column {
  if (column.kind === "absent") return column;
  if (column.kind === "object") {
    const values = new Array<unknown>(rows.length);
    for (let i = 0; i < rows.length; i++) values[i] = column.values[rows[i]];
    return new ObjectColumn(column.dataType, values);
  }
  let valid: Uint8Array | undefined;
  if (column.valid) {
    valid = allocate.bytes(rows.length);
    gatherBytes(column.valid, rows, valid, 0);
  }
  if (column.kind === "string") return new StringColumn(composeRows(column.codes, rows), column.dictionary, valid);
  const data = column.data instanceof Int32Array ? allocate.ints(rows.length) : allocate.doubles(rows.length);
  gatherNumbers(column.data, rows, data, 0);
  return new NumberColumn(column.layout, data, valid);
}

/** A view of the rows from `start` up to `end`. */
export function sliceColumn(column: Column, start: number, end: number): Column {
  switch (column.kind) {
    case "absent":
      return column;
    case "object":
      return new ObjectColumn(column.dataType, column.values.slice(start, end));
    case "string":
      return new StringColumn(column.codes.subarray(start, end), column.dictionary, column.valid?.subarray(start, end));
    case "number":
      return new NumberColumn(column.layout, column.data.subarray(start, end), column.valid?.subarray(start, end));
  }
}
