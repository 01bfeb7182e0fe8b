// A column as plain bytes: two 32-bit words (flags, number of entries), the validity bytes if any, then the layout's arrays.

import type { DataType } from "../../algebra/data-type.ts";
import { allocate, sharing } from "../../columns/allocator.ts";
import { BATCH_ROWS } from "../../columns/batch.ts";
import { type Column, NumberColumn, ObjectColumn, StringColumn, type Validity } from "../../columns/column.ts";
import { Dictionary } from "../../columns/dictionary.ts";
import { rowRange } from "../../columns/gather.ts";
import { ArrayReader, ArrayWriter } from "./arrays.ts";
import {
  distinctObjects,
  objectsFromBytes,
  objectsToBytes,
  packEach,
  packFixed,
  spreadObjects,
  unpackEach,
  unpackFixed,
  validityOf,
} from "./objects.ts";

export const HAS_VALIDITY = 1;
/** Numbers are 64-bit floats rather than 32-bit integers. */
export const WIDE = 2;
/** Row i has entry i, so no codes are written. */
export const NO_CODES = 4;

function writeStart(out: ArrayWriter, flags: number, entries: number, valid: Validity): void {
  const words = out.add(Int32Array, 2);
  words[0] = flags | (valid ? HAS_VALIDITY : 0);
  words[1] = entries;
  if (valid) out.add(Uint8Array, valid.length).set(valid);
}

const codeType = (entries: number) => (entries <= 1 << 8 ? Uint8Array : entries <= 1 << 16 ? Uint16Array : Int32Array);

export function isCounting(codes: Int32Array, entries: number): boolean {
  let row = 0;
  while (row < codes.length && codes[row] === row) row++;
  return row === codes.length && row === entries;
}

function writeCodes(out: ArrayWriter, codes: Int32Array, entries: number, valid: Validity): void {
  const plain = isCounting(codes, entries);
  writeStart(out, plain ? NO_CODES : 0, entries, valid);
  if (!plain) out.add<Uint8Array | Uint16Array | Int32Array>(codeType(entries), codes.length).set(codes);
}

function widened(numbers: ArrayLike<number>): Int32Array {
  const ints = allocate.ints(numbers.length);
  ints.set(numbers);
  return ints;
}

let counting: Int32Array | undefined;

export function countingCodes(rows: number): Int32Array {
  counting ??= sharing(() => rowRange(0, 2 * BATCH_ROWS));
  return rows <= counting.length ? counting.subarray(0, rows) : rowRange(0, rows);
}

function readCodes(input: ArrayReader, flags: number, entries: number, rows: number): Int32Array {
  if (flags & NO_CODES) return countingCodes(rows);
  return widened(input.next<Uint8Array | Uint16Array | Int32Array>(codeType(entries), rows));
}

export function fitsInt32(data: Float64Array): boolean {
  for (let row = 0; row < data.length; row++) if ((data[row] | 0) !== data[row]) return false;
  return true;
}

function encodeNumbers(out: ArrayWriter, { layout, data, valid }: NumberColumn): void {
  const wide = layout === "real" || (data instanceof Float64Array && !fitsInt32(data));
  writeStart(out, wide ? WIDE : 0, 0, valid);
  const type = layout === "bool" ? Uint8Array : wide ? Float64Array : Int32Array;
  out.add<Uint8Array | Float64Array | Int32Array>(type, data.length).set(data);
}

function encodeStrings(out: ArrayWriter, { codes, dictionary, valid }: StringColumn): void {
  const { bytes, offsets, size } = dictionary;
  writeCodes(out, codes, size, valid);
  const first = offsets[0];
  const written = out.add(Int32Array, size + 1);
  for (let code = 0; code <= size; code++) written[code] = offsets[code] - first;
  out.add(Uint8Array, offsets[size] - first).set(bytes.subarray(first, offsets[size]));
}

function encodeObjects(out: ArrayWriter, { values }: ObjectColumn, type: DataType): void {
  const valid = validityOf(values);
  const { packing } = type;
  if (packing?.width !== undefined) {
    writeStart(out, 0, 0, valid);
    packFixed(type, values, out.add(Float64Array, values.length * packing.width));
    return;
  }
  const { entries, codes } = distinctObjects(values);
  writeCodes(out, codes, entries.length, valid);
  if (packing) packEach(packing, entries, out);
  else {
    const bytes = objectsToBytes(type, entries);
    out.add(Int32Array, 1)[0] = bytes.length;
    out.add(Uint8Array, bytes.length).set(bytes);
  }
}

/** An absent column takes no bytes. `type` matters only for objects. */
export function encodeColumn(out: ArrayWriter, column: Column, type?: DataType): void {
  if (column.kind === "number") encodeNumbers(out, column);
  else if (column.kind === "string") encodeStrings(out, column);
  else if (column.kind === "object") encodeObjects(out, column, type ?? column.dataType);
}

function decodeEntries(input: ArrayReader, type: DataType, count: number): unknown[] {
  if (!type.packing) return objectsFromBytes(type, input.next(Uint8Array, input.next(Int32Array, 1)[0]));
  const offsets = input.next(Int32Array, count + 1);
  return unpackEach(type.packing, offsets, input.next(Float64Array, offsets[count]));
}

/** The column's arrays are views of `bytes` wherever they have the width that they have in memory. No type means ints. */
export function decodeColumn(bytes: Uint8Array, rows: number, type?: DataType): Column {
  const input = new ArrayReader(bytes);
  const [flags, count] = input.next(Int32Array, 2);
  const valid = flags & HAS_VALIDITY ? input.next(Uint8Array, rows) : undefined;
  const layout = type?.layout ?? "int";
  if (layout === "bool") return new NumberColumn(layout, widened(input.next(Uint8Array, rows)), valid);
  if (layout === "int" || layout === "real") {
    return new NumberColumn(
      layout,
      flags & WIDE ? input.next(Float64Array, rows) : input.next(Int32Array, rows),
      valid,
    );
  }
  if (type?.packing?.width !== undefined && layout === "object") {
    return new ObjectColumn(type, unpackFixed(type, input.next(Float64Array, rows * type.packing.width), valid));
  }
  const codes = readCodes(input, flags, count, rows);
  if (layout === "string") {
    const offsets = input.next(Int32Array, count + 1);
    return new StringColumn(codes, Dictionary.ofBytes(input.next(Uint8Array, offsets[count]), offsets), valid);
  }
  const entries = decodeEntries(input, type as DataType, count);
  return new ObjectColumn(type as DataType, flags & NO_CODES ? entries : spreadObjects(entries, codes, valid));
}

const scratch = new ArrayWriter();

/** A few columns as bytes, for the pages of an index. Valid until the next call. */
export function columnsToBytes(columns: readonly Column[]): Uint8Array {
  scratch.reset();
  for (const column of columns) {
    const start = scratch.size;
    scratch.add(Int32Array, 2);
    encodeColumn(scratch, column);
    new Int32Array(scratch.bytesFrom(0).buffer, start, 2).set([column.length, scratch.size - start]);
  }
  return scratch.bytesFrom(0);
}

export function columnsFromBytes(bytes: Uint8Array, types: readonly DataType[]): Column[] {
  let start = 0;
  return types.map((type) => {
    const [rows, length] = new ArrayReader(bytes.subarray(start)).next(Int32Array, 2);
    start += length;
    return decodeColumn(bytes.subarray(start - length + 8, start), rows, type);
  });
}
