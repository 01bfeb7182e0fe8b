// A column as few bytes: flags and the number of entries, the validity if any, then the layout's sequences, each in the
// encoding that suits it.

import type { DataType } from "../../algebra/data-type.ts";
import { allocate } from "../../columns/allocator.ts";
import {
  type Column,
  type NumberArray,
  NumberColumn,
  ObjectColumn,
  StringColumn,
  type Validity,
} from "../../columns/column.ts";
import { Dictionary, viewOf } from "../../columns/dictionary.ts";
import { StringTable } from "../../compute/hashing/interning.ts";
import { ArrayReader, type ArrayWriter } from "./arrays.ts";
import { countingCodes, fitsInt32, HAS_VALIDITY, isCounting, NO_CODES, WIDE } from "./column-codec.ts";
import { readBytes, writeBytes } from "./encodings/bytes.ts";
import { readDoubles, writeDoubles } from "./encodings/doubles.ts";
import { readInts, writeDeltas, writeInts } from "./encodings/ints.ts";
import { scratch, scratchDoubles, scratchInts } from "./encodings/working.ts";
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

function asInts(values: ArrayLike<number>): Int32Array {
  const ints = scratchInts(values.length);
  ints.set(values);
  return ints;
}

function writeStart(out: ArrayWriter, flags: number, entries: number, valid: Validity): void {
  out.add(Int32Array, 2).set([flags | (valid ? HAS_VALIDITY : 0), entries]);
  if (valid) writeInts(out, asInts(valid));
}

function writeCodes(out: ArrayWriter, codes: Int32Array, entries: number, valid: Validity): void {
  const plain = isCounting(codes, entries);
  writeStart(out, plain ? NO_CODES : 0, entries, valid);
  if (!plain) writeInts(out, codes);
}

/** The zeros of undefined rows would widen the range of the others. */
function definedOf(data: NumberArray, valid: Uint8Array): NumberArray {
  const defined = data instanceof Int32Array ? scratchInts(data.length) : scratchDoubles(data.length);
  let count = 0;
  for (let row = 0; row < data.length; row++) {
    defined[count] = data[row];
    count += valid[row];
  }
  return defined.subarray(0, count);
}

/** Moves the first `count` numbers to the defined rows. */
function spread(data: NumberArray, count: number, valid: Uint8Array): void {
  for (let row = data.length - 1, next = count; row >= 0; row--) data[row] = valid[row] === 0 ? 0 : data[--next];
}

function writeNumbers(out: ArrayWriter, { layout, data, valid }: NumberColumn): void {
  const values = valid ? definedOf(data, valid) : data;
  const wide = values instanceof Float64Array && (layout === "real" || !fitsInt32(values));
  writeStart(out, wide ? WIDE : 0, values.length, valid);
  if (wide) writeDoubles(out, values);
  else writeInts(out, values instanceof Int32Array ? values : asInts(values));
}

/** Equal entries are merged only if the first so many show enough of them. */
const SAMPLED_ENTRIES = 1024;
const MOST_DISTINCT_SAMPLED = 0.8 * SAMPLED_ENTRIES;

function withDistinctEntries(column: StringColumn): Pick<StringColumn, "codes" | "dictionary"> {
  const { bytes, offsets, size } = column.dictionary;
  if (size <= SAMPLED_ENTRIES) return column;
  const [table, view, merged] = [new StringTable(), viewOf(bytes), scratchInts(size)];
  for (let code = 0; code < size; code++) {
    if (code === SAMPLED_ENTRIES && table.size > MOST_DISTINCT_SAMPLED) return column;
    if (code % SAMPLED_ENTRIES === 0) table.expect(SAMPLED_ENTRIES);
    const start = offsets[code];
    const end = offsets[code + 1];
    merged[code] = table.numberOf(view, start, end, StringTable.hash(view, start, end), true);
  }
  return { codes: column.codes.map((code) => merged[code]), dictionary: table.dictionary() };
}

function writeStrings(out: ArrayWriter, column: StringColumn): void {
  const { codes, dictionary } = withDistinctEntries(column);
  const { bytes, offsets, size } = dictionary;
  writeCodes(out, codes, size, column.valid);
  writeDeltas(out, offsets.subarray(0, size + 1), 0);
  writeBytes(out, bytes.subarray(offsets[0], offsets[size]));
}

function writeObjects(out: ArrayWriter, { values }: ObjectColumn, type: DataType): void {
  const { packing } = type;
  if (packing?.width !== undefined) {
    const defined = values.filter((value) => value !== undefined);
    const numbers = scratchDoubles(defined.length * packing.width);
    packFixed(type, defined, numbers);
    writeStart(out, 0, defined.length, validityOf(values));
    writeDoubles(out, numbers, packing.width);
    return;
  }
  const { entries, codes } = distinctObjects(values);
  writeCodes(out, codes, entries.length, validityOf(values));
  if (packing) {
    const { offsets, numbers } = packEach(packing, entries, scratch);
    writeDeltas(out, offsets);
    writeDoubles(out, numbers);
  } else writeBytes(out, objectsToBytes(type, entries));
}

/** An absent column takes no bytes. `type` matters only for objects. */
export function compressColumn(out: ArrayWriter, column: Column, type?: DataType): void {
  scratch.reset();
  if (column.kind === "number") writeNumbers(out, column);
  else if (column.kind === "string") writeStrings(out, column);
  else if (column.kind === "object") writeObjects(out, column, type ?? column.dataType);
}

function ownBytes(values: ArrayLike<number>): Uint8Array {
  const bytes = allocate.bytes(values.length);
  bytes.set(values);
  return bytes;
}

function readEntries(input: ArrayReader, type: DataType, count: number): unknown[] {
  if (!type.packing) return objectsFromBytes(type, ownBytes(readBytes(input)));
  const offsets = readInts(input, scratchInts(count + 1));
  return unpackEach(type.packing, offsets, readDoubles(input, allocate.doubles(offsets[count])));
}

/** The column keeps nothing of `bytes`. No type means ints. */
export function decompressColumn(bytes: Uint8Array, rows: number, type?: DataType): Column {
  scratch.reset();
  const input = new ArrayReader(bytes);
  const [flags, count] = input.next(Int32Array, 2);
  const valid = flags & HAS_VALIDITY ? ownBytes(readInts(input, scratchInts(rows))) : undefined;
  if (type?.layout !== "string" && type?.layout !== "object") {
    const data = flags & WIDE ? allocate.doubles(rows) : allocate.ints(rows);
    if (data instanceof Float64Array) readDoubles(input, data.subarray(0, count));
    else readInts(input, data.subarray(0, count));
    if (valid) spread(data, count, valid);
    return new NumberColumn(type?.layout ?? "int", data, valid);
  }
  if (type.layout === "object" && type.packing?.width !== undefined) {
    const defined = unpackFixed(type, readDoubles(input, allocate.doubles(count * type.packing.width)));
    let next = 0;
    return new ObjectColumn(type, valid ? Array.from(valid, (is) => (is ? defined[next++] : undefined)) : defined);
  }
  const codes = flags & NO_CODES ? countingCodes(rows) : readInts(input, allocate.ints(rows));
  if (type.layout === "string") {
    const offsets = readInts(input, allocate.ints(count + 1));
    return new StringColumn(codes, Dictionary.ofBytes(ownBytes(readBytes(input)), offsets), valid);
  }
  const entries = readEntries(input, type, count);
  return new ObjectColumn(type, flags & NO_CODES ? entries : spreadObjects(entries, codes, valid));
}
