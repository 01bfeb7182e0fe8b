import { allocate, StringColumn, StringTable } from "../../../core/index.ts";
import type { Records } from "./records.ts";

/** Looking for repeats is given up where nearly all of so many rows differ, and tried again some batches later. */
const TRIAL_ROWS = 2048;
const PAUSE_BATCHES = 32;

/** Makes a column of each batch's fields, in which equal strings share a dictionary entry. */
export function stringReader(): (records: Records, field: number) => StringColumn {
  let paused = 0;
  return (records, field) => {
    const column = readStrings(records, field, paused-- <= 0);
    if (paused < 0 && column.dictionary.size > 0.9 * Math.max(column.length, TRIAL_ROWS)) paused = PAUSE_BATCHES;
    return column;
  };
}

const table = new StringTable();

export function readStrings(records: Records, field: number, findRepeats = true): StringColumn {
  const { words, offsets, count } = records;
  const stride = records.width + 1;
  const codes = allocate.ints(count);
  table.expect(count);
  for (let row = 0, index = field; row < count; row++, index += stride) {
    const start = offsets[index];
    const end = offsets[index + 1] - 1;
    codes[row] = findRepeats
      ? table.numberOf(words, start, end, StringTable.hash(words, start, end), true)
      : table.append(words, start, end);
  }
  return new StringColumn(codes, table.drain());
}

/** An empty field is undefined. */
export function optionalStrings(): (records: Records, field: number) => StringColumn {
  const read = stringReader();
  return (records, field) => {
    const { codes, dictionary } = read(records, field);
    const { offsets } = dictionary;
    let valid: Uint8Array | undefined;
    for (let row = 0; row < codes.length; row++) {
      if (offsets[codes[row]] < offsets[codes[row] + 1]) continue;
      valid ??= allocate.bytes(codes.length).fill(1);
      valid[row] = codes[row] = 0;
    }
    return new StringColumn(codes, dictionary, valid);
  };
}
