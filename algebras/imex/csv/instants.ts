import { allocate, type NumberColumn } from "../../../core/index.ts";
import { parseInstant } from "../../datetime/index.ts";
import { type Fallback, NumberFields } from "./numbers.ts";
import type { Records } from "./records.ts";
import { stylesOfInstant } from "./styles.ts";

const DATE_LENGTH = "2000-01-03".length;
const REMEMBERED_DAYS = 1 << 14;
const [BLANK, DASH, POINT, ZERO, COLON, LETTER_T] = Buffer.from(" -.0:T");

/** Negative unless both bytes are digits. */
function twoDigits(bytes: Uint8Array, at: number): number {
  const tens = bytes[at] - ZERO;
  const ones = bytes[at + 1] - ZERO;
  return tens >>> 0 > 9 || ones >>> 0 > 9 ? -1 : tens * 10 + ones;
}

/** A different number for each text YYYY-MM-DD, near to that of neighbouring days; negative for other texts. */
function dateKey(bytes: Uint8Array, at: number): number {
  const century = twoDigits(bytes, at);
  const year = twoDigits(bytes, at + 2);
  const month = twoDigits(bytes, at + 5);
  const day = twoDigits(bytes, at + 8);
  if ((century | year | month | day) < 0 || month > 12 || day > 31) return -1;
  return bytes[at + 4] === DASH && bytes[at + 7] === DASH ? ((century * 100 + year) * 13 + month) * 32 + day : -1;
}

/** The milliseconds in ` hh:mm`, ` hh:mm:ss` or ` hh:mm:ss.mmm`; negative for other texts. */
function timeOfDay(bytes: Uint8Array, at: number, length: number): number {
  if (length !== 6 && length !== 9 && length !== 13) return -1;
  if ((bytes[at] !== BLANK && bytes[at] !== DASH && bytes[at] !== LETTER_T) || bytes[at + 3] !== COLON) return -1;
  if ((length > 6 && bytes[at + 6] !== COLON) || (length > 9 && bytes[at + 9] !== POINT)) return -1;
  const hour = twoDigits(bytes, at + 1);
  const minute = twoDigits(bytes, at + 4);
  const second = length > 6 ? twoDigits(bytes, at + 7) : 0;
  const hundredths = length > 9 ? twoDigits(bytes, at + 10) : 0;
  const lastTwo = length > 9 ? twoDigits(bytes, at + 11) : 0;
  if ((hour | minute | second | hundredths | lastTwo) < 0 || hour > 23 || minute > 59 || second > 59) return -1;
  return ((hour * 60 + minute) * 60 + second) * 1000 + hundredths * 10 + (lastTwo % 10);
}

/** Reads ISO dates and times straight from the bytes. The calendar is asked once for each day. */
export function instantReader(fallback: Fallback): (records: Records, field: number) => NumberColumn {
  const keys = new Int32Array(REMEMBERED_DAYS).fill(-1);
  const midnights = new Float64Array(REMEMBERED_DAYS);
  return (records, field) => {
    const { bytes, offsets, count } = records;
    const stride = records.width + 1;
    const fields = new NumberFields(records, field, fallback);
    const data = allocate.doubles(count);
    let [styles, lastForm] = [-1, 0];
    for (let row = 0, index = field; row < count; row++, index += stride) {
      const start = offsets[index];
      const length = offsets[index + 1] - 1 - start;
      const time = length === DATE_LENGTH ? 0 : timeOfDay(bytes, start + DATE_LENGTH, length - DATE_LENGTH);
      const key = time < 0 ? -1 : dateKey(bytes, start);
      const slot = key & (REMEMBERED_DAYS - 1);
      if (key >= 0 && keys[slot] !== key) {
        keys[slot] = key;
        midnights[slot] = parseInstant(bytes.toString("latin1", start, start + DATE_LENGTH)) ?? Number.NaN;
      }
      data[row] = key < 0 || Number.isNaN(midnights[slot]) ? fields.unusual(row, length) : midnights[slot] + time;
      // The style of a usual field follows from its length and from what stands before the time.
      const form = length > DATE_LENGTH ? 256 * length + bytes[start + DATE_LENGTH] : length;
      if (form !== lastForm && length > 0) styles &= stylesOfInstant(bytes, start, length);
      lastForm = form;
    }
    return fields.column("int", data, styles);
  };
}
