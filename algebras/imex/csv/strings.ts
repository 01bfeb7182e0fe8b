import { BATCH_ROWS, Dictionary, StringColumn } from "../../../core/index.ts";
import type { Records } from "./records.ts";

const SLOT_BITS = Math.log2(2 * BATCH_ROWS);
/** Looking for repeats is given up where nearly all of so many rows differ, and tried again some batches later. */
const TRIAL_ROWS = 2048;
const PAUSE_BATCHES = 32;

let slots: Int32Array | undefined;

/** The bits of a little-endian word that belong to a text with so many bytes left. */
const wordMask = (left: number): number => (left >= 4 ? -1 : (1 << (8 * left)) - 1);

function slotOf(words: DataView, start: number, end: number): number {
  let hash = end - start;
  for (let at = start; at < end; at += 4) {
    hash = Math.imul(hash ^ (hash >>> 15) ^ (words.getInt32(at, true) & wordMask(end - at)), 0x9e3779b1);
  }
  return Math.imul(hash ^ (hash >>> 15), 0x85ebca6b) >>> (32 - SLOT_BITS);
}

function sameBytes(a: DataView, aStart: number, b: DataView, bStart: number, length: number): boolean {
  for (let at = 0; at < length; at += 4) {
    if (((a.getInt32(aStart + at, true) ^ b.getInt32(bStart + at, true)) & wordMask(length - at)) !== 0) return false;
  }
  return true;
}

/** Makes a column of each batch's fields, in which equal strings share a dictionary entry. */
export function stringReader(): (records: Records, field: number) => StringColumn {
  let paused = 0;
  return (records, field) => {
    const column = readStrings(records, field, paused-- <= 0);
    if (paused < 0 && column.dictionary.size > 0.9 * Math.max(column.length, TRIAL_ROWS)) paused = PAUSE_BATCHES;
    return column;
  };
}

let scratch = new DataView(new ArrayBuffer(0));

export function readStrings(records: Records, field: number, findRepeats = true): StringColumn {
  const { words, offsets, count } = records;
  const stride = records.width + 1;
  if (scratch.byteLength < words.byteLength) scratch = new DataView(new ArrayBuffer(words.byteLength));
  slots ??= new Int32Array(1 << SLOT_BITS);
  const table = slots.fill(-1);
  const entries = scratch;
  const starts = new Int32Array(count + 1);
  const codes = new Int32Array(count);
  let size = 0;
  for (let row = 0, index = field; row < count; row++, index += stride) {
    const start = offsets[index];
    const length = offsets[index + 1] - 1 - start;
    if (findRepeats) {
      let slot = slotOf(words, start, start + length);
      let code = table[slot];
      while (
        code >= 0 &&
        !(starts[code + 1] - starts[code] === length && sameBytes(words, start, entries, starts[code], length))
      ) {
        slot = (slot + 1) & (table.length - 1);
        code = table[slot];
      }
      if (code >= 0) {
        codes[row] = code;
        continue;
      }
      table[slot] = size;
    }
    const out = starts[size];
    for (let at = 0; at < length; at += 4) entries.setInt32(out + at, words.getInt32(start + at, true), true);
    codes[row] = size++;
    starts[size] = out + length;
  }
  const bytes = new Uint8Array(entries.buffer.slice(0, starts[size]));
  return new StringColumn(codes, Dictionary.ofBytes(bytes, size === count ? starts : starts.slice(0, size + 1)));
}
