// Most JSON Lines hold objects of plain values under known keys. Those go from the bytes straight into columns.
import { isUtf8 } from "node:buffer";
import { ABSENT, allocate, BATCH_ROWS, Batch, type Column, NumberColumn, StringColumn } from "../../../core/index.ts";
import { instantReader } from "../csv/instants.ts";
import { readInts, readReals } from "../csv/numbers.ts";
import { BadField, Records } from "../csv/records.ts";
import { stringReader } from "../csv/strings.ts";
import { plainDate } from "../inference/dates.ts";
import { BACKSLASH, CLOSE_OBJECT, COLON, COMMA, OPEN_OBJECT, QUOTE } from "./parsing.ts";
import type { FlatKind } from "./values.ts";

const [MINUS, PLUS, POINT, ZERO, LETTER_E, LETTER_T] = Buffer.from("-+.0et");
const [NULL, TRUE, FALS] = ["null", "true", "fals"].map((word) => Buffer.from(word).readInt32LE());
const EXACT_DIGITS = 15;
const MOST_FIELDS = 1 << 20;
/** Stands for a position where the text is anything but what is expected. */
const OTHER = -1;

function afterBlanks(bytes: Buffer, from: number): number {
  let at = from;
  while (
    at < bytes.length &&
    bytes[at] <= 32 &&
    (bytes[at] === 32 || bytes[at] === 10 || bytes[at] === 13 || bytes[at] === 9)
  )
    at++;
  return at;
}

function afterDigits(bytes: Buffer, from: number): number {
  let at = from;
  while (bytes[at] >= ZERO && bytes[at] <= ZERO + 9) at++;
  return at > from ? at : OTHER;
}

function afterNumber(bytes: Buffer, start: number, mustBeWhole: boolean): number {
  const first = bytes[start] === MINUS ? start + 1 : start;
  let at = afterDigits(bytes, first);
  if (at === OTHER || at - first > EXACT_DIGITS || (bytes[first] === ZERO && at > first + 1)) return OTHER;
  if (mustBeWhole) return first > start && bytes[first] === ZERO ? OTHER : at;
  if (bytes[at] === POINT) at = afterDigits(bytes, at + 1);
  if (at === OTHER || (bytes[at] | 32) !== LETTER_E) return at;
  return afterDigits(bytes, bytes[at + 1] === MINUS || bytes[at + 1] === PLUS ? at + 2 : at + 1);
}

/** In place. Gives the new end. */
function unescaped(bytes: Buffer, start: number, end: number): number {
  try {
    const text = JSON.parse(bytes.toString("utf8", start - 1, end + 1)) as string;
    return /\p{Surrogate}/u.test(text) ? OTHER : start + bytes.write(text, start);
  } catch {
    return OTHER;
  }
}

/** The value of key k is field 2k of a record. One that is null or missing is empty, and starts at 0. */
export class FlatObjects {
  readonly #keys: readonly Buffer[];
  readonly #kinds: readonly FlatKind[];
  readonly #readers: readonly ((records: Records, field: number) => Column)[];
  readonly #records: Records;

  constructor(kinds: ReadonlyMap<string, FlatKind>) {
    this.#keys = [...kinds.keys()].map((key) => Buffer.from(JSON.stringify(key)));
    this.#kinds = [...kinds.values()];
    this.#readers = this.#kinds.map(readerOf);
    this.#records = new Records(2 * kinds.size, Math.min(BATCH_ROWS, Math.ceil(MOST_FIELDS / kinds.size)));
  }

  /** Undefined if the text holds anything else, be it a fault or news. It may be overwritten, and starts its buffer. */
  batchesIn(bytes: Buffer, needed: readonly boolean[]): Batch[] | undefined {
    if (!isUtf8(bytes)) return undefined;
    const records = Object.assign(this.#records, { bytes, words: new DataView(bytes.buffer) });
    const batches: Batch[] = [];
    for (let at = afterBlanks(bytes, 0); at < bytes.length; ) {
      for (records.count = 0; records.count < records.capacity && at < bytes.length; records.count++) {
        at = this.#object(at);
        if (at === OTHER) return undefined;
      }
      try {
        // Only reading shows whether a string is a date, or a number not whole.
        const columns = this.#kinds.map((kind, key) =>
          needed[key] || kind === "date" || kind === "fraction" ? this.#readers[key](records, 2 * key) : ABSENT,
        );
        batches.push(Batch.ofColumns(records.count, columns));
      } catch (error) {
        if (error instanceof BadField) return undefined;
        throw error;
      }
    }
    return batches;
  }

  /** Gives the start of the next one. */
  #object(start: number): number {
    const { bytes, offsets, count, width } = this.#records;
    const first = count * (width + 1);
    for (let field = 0; field < width; field++) offsets[first + field] = field & 1;
    if (bytes[start] !== OPEN_OBJECT) return OTHER;
    let at = start;
    let key = -1;
    do {
      at = afterBlanks(bytes, at + 1);
      key = this.#keyAt(at, key + 1);
      if (key === OTHER) return OTHER;
      at = afterBlanks(bytes, at + this.#keys[key].length);
      if (bytes[at] !== COLON || offsets[first + 2 * key] > 0) return OTHER;
      at = this.#value(afterBlanks(bytes, at + 1), this.#kinds[key], first + 2 * key);
      if (at === OTHER) return OTHER;
      at = afterBlanks(bytes, at);
    } while (bytes[at] === COMMA);
    return bytes[at] === CLOSE_OBJECT ? afterBlanks(bytes, at + 1) : OTHER;
  }

  #keyAt(at: number, likeliest: number): number {
    const { bytes } = this.#records;
    const keys = this.#keys;
    for (let tried = 0, key = likeliest; tried < keys.length; tried++, key++) {
      if (key === keys.length) key = 0;
      const name = keys[key];
      let matched = 0;
      while (matched < name.length && bytes[at + matched] === name[matched]) matched++;
      if (matched === name.length) return key;
    }
    return OTHER;
  }

  /** Notes where it lies, and gives the position after it. */
  #value(start: number, kind: FlatKind, slot: number): number {
    const { bytes, words, offsets } = this.#records;
    const word = words.getInt32(start, true);
    if (word === NULL) return start + 4;
    if (kind === "string" || kind === "date") return this.#string(start, kind === "date", slot);
    let end = OTHER;
    if (kind === "bool") {
      if (word === TRUE) end = start + 4;
      else if (word === FALS && bytes[start + 4] === LETTER_E) end = start + 5;
    } else if (kind !== "nothing") end = afterNumber(bytes, start, kind === "whole");
    offsets[slot] = start;
    offsets[slot + 1] = end + 1;
    return end;
  }

  #string(start: number, isDate: boolean, slot: number): number {
    const { bytes, offsets } = this.#records;
    if (bytes[start] !== QUOTE) return OTHER;
    let hasEscapes = false;
    let at = start + 1;
    for (let byte = bytes[at]; byte !== QUOTE; byte = bytes[++at]) {
      if (!(byte >= 32)) return OTHER;
      if (byte !== BACKSLASH) continue;
      hasEscapes = true;
      at++;
    }
    const end = hasEscapes ? unescaped(bytes, start + 1, at) : at;
    offsets[slot] = start + 1;
    offsets[slot + 1] = end + 1;
    return end === OTHER || (isDate && end === start + 1) ? OTHER : at + 1;
  }
}

function validityOf({ offsets, count, width }: Records, field: number): Uint8Array | undefined {
  let valid: Uint8Array | undefined;
  for (let row = 0; row < count; row++) {
    if (offsets[row * (width + 1) + field] > 0) continue;
    valid ??= allocate.bytes(count).fill(1);
    valid[row] = 0;
  }
  return valid;
}

function readerOf(kind: FlatKind): (records: Records, field: number) => Column {
  if (kind === "date") return instantReader(plainDate);
  if (kind === "whole") return (records, field) => readInts(records, field, Number);
  if (kind === "number") return (records, field) => readReals(records, field, Number);
  if (kind === "fraction") return readFractions;
  if (kind === "bool") return readBools;
  const read = stringReader();
  return (records, field) => {
    const { codes, dictionary } = read(records, field);
    return new StringColumn(codes, dictionary, validityOf(records, field));
  };
}

function readFractions(records: Records, field: number): Column {
  const column = readReals(records, field, Number);
  const whole = column.data.findIndex((value, row) => Number.isSafeInteger(value) && column.valid?.[row] !== 0);
  if (whole >= 0) throw new BadField(whole);
  return column;
}

function readBools(records: Records, field: number): Column {
  const { bytes, offsets, count, width } = records;
  const data = allocate.ints(count);
  for (let row = 0; row < count; row++) data[row] = Number(bytes[offsets[row * (width + 1) + field]] === LETTER_T);
  return new NumberColumn("bool", data, validityOf(records, field));
}
