import { StringTable } from "../compute/hashing/interning.ts";
import { allocate } from "./allocator.ts";
import { Batch } from "./batch.ts";
import { ABSENT, type Column, NumberColumn, ObjectColumn, StringColumn, type Validity } from "./column.ts";
import { bytesForStrings, Dictionary, LONG_STRING, viewOf } from "./dictionary.ts";
import { copyNumbers, gatherBytes, gatherInt32, gatherNumbers, rowRange } from "./gather.ts";
import { Vector } from "./vector.ts";

/** One batch of dense columns with the rows of all, which keeps none of their memory alive. Needs at least one. */
export function concatBatches(batches: readonly Batch[]): Batch {
  let length = 0;
  for (const batch of batches) length += batch.length;
  const join = (vectors: Vector[]): Vector => new Vector(concatVectors(vectors, length));
  return new Batch(
    length,
    batches[0].vectors.map((_, attribute) => join(batches.map((batch) => batch.vectors[attribute]))),
    join(batches.map((batch) => batch.ids)),
  );
}

/** The batch with only its own rows in memory: the form in which to keep, count and write it. */
export function compact(batch: Batch): Batch {
  const own = (vector: Vector): Vector =>
    vector.isAbsent || (vector.rows === undefined && !holdsUnusedStrings(vector.source))
      ? vector
      : new Vector(concatVectors([vector], batch.length));
  return new Batch(batch.length, batch.vectors.map(own), own(batch.ids));
}

const holdsUnusedStrings = (column: Column): boolean =>
  column.kind === "string" && !isWorthKeeping(column.dictionary, column.codes);

/** With no more bytes than these, a dictionary is kept whether it is used or not. */
const lightBytes = (rows: number): number => 1024 + 32 * rows;

/** Whether rows with these codes may take the whole dictionary along. */
function isWorthKeeping(dictionary: Dictionary, codes: Int32Array): boolean {
  if (dictionary.size > Math.max(codes.length, FEW_STRINGS)) return false;
  const { offsets, size } = dictionary;
  const total = offsets[size] - offsets[0];
  if (total <= lightBytes(codes.length)) return true;
  const seen = new Uint8Array(size);
  let used = 0;
  for (let row = 0; row < codes.length && 4 * used < 3 * total; row++) {
    const code = codes[row];
    if (seen[code] === 0) used += offsets[code + 1] - offsets[code];
    seen[code] = 1;
  }
  return 4 * used >= 3 * total;
}

/** `length` is the sum of the vectors' lengths. */
export function concatVectors(vectors: readonly Vector[], length: number): Column {
  if (vectors.some((vector) => vector.source === ABSENT)) return ABSENT;
  const first = vectors[0].source;
  if (first.kind === "number") return concatNumbers(vectors, length, first.layout);
  if (first.kind === "string") return concatStrings(vectors, length);
  const values = new Array<unknown>(length);
  let at = 0;
  for (const { source, rows } of vectors) {
    const from = (source as ObjectColumn).values;
    if (rows) for (let i = 0; i < rows.length; i++) values[at++] = from[rows[i]];
    else for (let i = 0; i < from.length; i++) values[at++] = from[i];
  }
  return new ObjectColumn((first as ObjectColumn).dataType, values);
}

const lengthOf = (vector: Vector): number => (vector.rows ?? vector.source).length;

function concatValidity(vectors: readonly Vector[], length: number): Validity {
  let all: Validity;
  let at = 0;
  for (const vector of vectors) {
    const { valid } = vector.source as NumberColumn | StringColumn;
    if (valid) {
      all ??= allocate.bytes(length).fill(1);
      if (vector.rows) gatherBytes(valid, vector.rows, all, at);
      else all.set(valid, at);
    }
    at += lengthOf(vector);
  }
  return all?.includes(0) ? all : undefined;
}

function concatNumbers(vectors: readonly Vector[], length: number, layout: NumberColumn["layout"]): NumberColumn {
  const narrow = vectors.every(({ source }) => (source as NumberColumn).data instanceof Int32Array);
  const data = narrow ? allocate.ints(length) : allocate.doubles(length);
  let at = 0;
  for (const vector of vectors) {
    const from = (vector.source as NumberColumn).data;
    if (vector.rows) gatherNumbers(from, vector.rows, data, at);
    else copyNumbers(from, data, at);
    at += lengthOf(vector);
  }
  return new NumberColumn(layout, data, concatValidity(vectors, length));
}

/** Dictionaries this small are merged by value, so that repeated strings stay one entry. */
const FEW_STRINGS = 512;

function concatStrings(vectors: readonly Vector[], length: number): StringColumn {
  const codes = allocate.ints(length);
  let at = 0;
  for (const vector of vectors) {
    const from = (vector.source as StringColumn).codes;
    if (vector.rows) gatherInt32(from, vector.rows, codes, at);
    else copyNumbers(from, codes, at);
    at += lengthOf(vector);
  }
  const valid = concatValidity(vectors, length);
  const { dictionary } = vectors[0].source as StringColumn;
  const shared = vectors.every((vector) => dictionaryOf(vector) === dictionary);
  if (shared && isWorthKeeping(dictionary, codes)) return new StringColumn(codes, dictionary, valid);
  if (vectors.every((vector) => hasFewShortStrings(dictionaryOf(vector)))) {
    return new StringColumn(codes, mergeDictionaries(vectors, codes), valid);
  }
  const stretches = vectors.map((vector) => ({ dictionary: dictionaryOf(vector), length: lengthOf(vector) }));
  const { offsets, total } = placeEntries(stretches, codes);
  if (total <= lightBytes(length) || total <= Math.min(length * LONG_STRING, 1.5 * bytesOfAll(stretches))) {
    return new StringColumn(rowRange(0, length), copyEntries(stretches, codes, { offsets, total }), valid);
  }
  return new StringColumn(codes, copyEachEntryOnce(stretches, codes), valid);
}

const hasFewShortStrings = ({ size, byteLength }: Dictionary): boolean =>
  size <= FEW_STRINGS && byteLength <= 1024 + size * LONG_STRING;

const dictionaryOf = (vector: Vector): Dictionary => (vector.source as StringColumn).dictionary;

const translation = new Int32Array(FEW_STRINGS);

/** Rewrites `codes` to point into the merged dictionary. */
function mergeDictionaries(vectors: readonly Vector[], codes: Int32Array): Dictionary {
  const merged = new StringTable();
  let at = 0;
  let previous: Dictionary | undefined;
  for (const vector of vectors) {
    const dictionary = dictionaryOf(vector);
    if (dictionary !== previous) translation.fill(-1, 0, dictionary.size);
    previous = dictionary;
    const { bytes, offsets } = dictionary;
    const view = viewOf(bytes);
    const end = at + lengthOf(vector);
    for (at = translate(codes, at, end); at < end; at = translate(codes, at, end)) {
      const [start, stop] = [offsets[codes[at]], offsets[codes[at] + 1]];
      merged.expect(1);
      translation[codes[at]] = merged.numberOf(view, start, stop, StringTable.hash(view, start, stop), true);
    }
  }
  return merged.size > 0 ? merged.dictionary() : Dictionary.ofStrings([""]);
}

/** Gives the row at which it stopped: `end`, or the first whose code has no translation yet. */
function translate(codes: Int32Array, start: number, end: number): number {
  let at = start;
  for (; at < end; at++) {
    const code = translation[codes[at]];
    if (code < 0) break;
    codes[at] = code;
  }
  return at;
}

/** Some consecutive codes, which point into one dictionary. */
interface Stretch {
  readonly dictionary: Dictionary;
  readonly length: number;
}

function bytesOfAll(stretches: readonly Stretch[]): number {
  let bytes = 0;
  for (const { byteLength } of new Set(stretches.map(({ dictionary }) => dictionary))) bytes += byteLength;
  return bytes;
}

/** Where the entries would lie in a dictionary with one for each code. */
function placeEntries(stretches: readonly Stretch[], codes: Int32Array): { offsets: Int32Array; total: number } {
  const offsets = allocate.ints(codes.length + 1);
  let at = 0;
  let total = 0;
  for (const { dictionary, length } of stretches) {
    total = addLengths(dictionary.offsets, codes, at, at + length, total, offsets);
    at += length;
  }
  return { offsets, total };
}

/** A dictionary with one entry for each code. */
function copyEntries(stretches: readonly Stretch[], codes: Int32Array, places = placeEntries(stretches, codes)) {
  const { offsets, total } = places;
  const bytes = bytesForStrings(total + COPY_STEP);
  let at = 0;
  for (const { dictionary, length } of stretches) {
    copyRows(dictionary, codes, at, at + length, bytes, offsets);
    at += length;
  }
  return Dictionary.ofBytes(bytes.subarray(0, total), offsets);
}

/** For long or repeated strings. Rewrites `codes` to point into the new dictionary. */
function copyEachEntryOnce(stretches: readonly Stretch[], codes: Int32Array): Dictionary {
  const firsts = new Int32Array(codes.length);
  // By old code, the new one plus 1.
  const translations = new Map<Dictionary, Int32Array>();
  let at = 0;
  let count = 0;
  const distinct = stretches.map(({ dictionary, length }) => {
    const known = translations.get(dictionary) ?? new Int32Array(dictionary.size);
    translations.set(dictionary, known);
    const before = count;
    for (const end = at + length; at < end; at++) {
      const code = codes[at];
      if (known[code] === 0) {
        firsts[count++] = code;
        known[code] = count;
      }
      codes[at] = known[code] - 1;
    }
    return { dictionary, length: count - before };
  });
  return copyEntries(distinct, firsts.subarray(0, count));
}

function addLengths(from: Int32Array, codes: Int32Array, start: number, end: number, before: number, to: Int32Array) {
  let total = before;
  for (let row = start; row < end; row++) {
    total += from[codes[row] + 1] - from[codes[row]];
    to[row + 1] = total;
  }
  return total;
}

/** Strings are copied in whole steps of this many bytes; the next one overwrites the excess. */
const COPY_STEP = 16;
/** Below this, the call of a native copy costs more than the bytes. */
const NATIVE_COPY_BYTES = 256;

function copyRows(
  source: Dictionary,
  codes: Int32Array,
  start: number,
  end: number,
  target: Uint8Array,
  at: Int32Array,
) {
  const { bytes, offsets } = source;
  const from = viewOf(bytes);
  const to = viewOf(target);
  const lastStep = bytes.length - COPY_STEP;
  for (let row = start; row < end; ) {
    let read = offsets[codes[row]];
    let write = at[row];
    // Neighbouring entries are copied as one.
    for (row++; row < end && codes[row] === codes[row - 1] + 1; ) row++;
    const stop = read + at[row] - write;
    if (stop - read >= NATIVE_COPY_BYTES) read += bytes.copy(target, write, read, stop);
    for (; read < stop && read <= lastStep; read += 16, write += 16) {
      to.setInt32(write, from.getInt32(read, true), true);
      to.setInt32(write + 4, from.getInt32(read + 4, true), true);
      to.setInt32(write + 8, from.getInt32(read + 8, true), true);
      to.setInt32(write + 12, from.getInt32(read + 12, true), true);
    }
    while (read < stop) target[write++] = bytes[read++];
  }
}
