import { allocate, NumberColumn } from "../../../core/index.ts";
import { BadField, type Records } from "./records.ts";
import { sharedStyles, stylesOfFraction, WHOLE } from "./styles.ts";

const ZERO = 48;
const MINUS = 45;
export const POINT = 46;
/** So many digits always fit a double exactly, as do the powers of ten up to there. */
const EXACT_DIGITS = 15;
const POWERS_OF_TEN = Float64Array.from({ length: EXACT_DIGITS + 1 }, (_, power) => Number(`1e${power}`));

/** Reads a field that is not in the usual spelling. Gives null for one that is no value of the type. */
export type Fallback<T = number> = (text: string) => T | undefined | null;

/** Collects the numbers of one column. */
export class NumberFields {
  #valid: Uint8Array | undefined;
  hasUnusual = false;

  constructor(
    private readonly records: Records,
    private readonly field: number,
    private readonly fallback: Fallback,
  ) {}

  /** The value of a field that the loop over the bytes does not read; 0 if it is undefined. */
  unusual(row: number, length: number): number {
    this.hasUnusual ||= length > 0;
    const value = length === 0 ? undefined : this.fallback(this.records.text(row, this.field));
    if (value === null) throw new BadField(row);
    if (value !== undefined) return value;
    this.#valid ??= allocate.bytes(this.records.count).fill(1);
    this.#valid[row] = 0;
    return 0;
  }

  /** `styles` are those of all usual fields. */
  column(layout: "int" | "real", data: Int32Array | Float64Array, styles: number): NumberColumn {
    const column = new NumberColumn(layout, data, this.#valid);
    if (!this.hasUnusual && (this.#valid?.includes(1) ?? true)) sharedStyles.set(column, styles);
    return column;
  }
}

/** Reads digits with an optional minus, and no leading zero, straight from the bytes. */
export function readInts(records: Records, field: number, fallback: Fallback): NumberColumn {
  const { bytes, offsets, count } = records;
  const stride = records.width + 1;
  const fields = new NumberFields(records, field, fallback);
  const narrow = allocate.ints(count);
  let wide: Float64Array | undefined;
  for (let row = 0, index = field; row < count; row++, index += stride) {
    const start = offsets[index];
    const end = offsets[index + 1] - 1;
    const first = start < end && bytes[start] === MINUS ? start + 1 : start;
    let value = 0;
    let at = first;
    for (; at < end; at++) {
      const digit = bytes[at] - ZERO;
      if (digit >>> 0 > 9) break;
      value = value * 10 + digit;
    }
    const digits = end - first;
    if (at < end || digits === 0 || digits > EXACT_DIGITS || (digits > 1 && bytes[first] === ZERO)) {
      value = fields.unusual(row, end - start);
    } else if (first > start) {
      fields.hasUnusual ||= value === 0;
      value = 0 - value;
    }
    if (wide === undefined && (value | 0) !== value) {
      wide = allocate.doubles(count);
      wide.set(narrow);
    }
    if (wide === undefined) narrow[row] = value;
    else wide[row] = value;
  }
  return fields.column("int", wide ?? narrow, WHOLE);
}

/** Reads plain decimals straight from the bytes. The quotient of two exact doubles is correctly rounded. */
export function readReals(records: Records, field: number, fallback: Fallback, mark = POINT): NumberColumn {
  const { bytes, offsets, count } = records;
  const stride = records.width + 1;
  const fields = new NumberFields(records, field, fallback);
  const data = allocate.doubles(count);
  let styles = -1;
  for (let row = 0, index = field; row < count; row++, index += stride) {
    const start = offsets[index];
    const end = offsets[index + 1] - 1;
    const first = start < end && bytes[start] === MINUS ? start + 1 : start;
    let mantissa = 0;
    let point = end;
    let at = first;
    for (; at < end; at++) {
      const digit = bytes[at] - ZERO;
      if (digit >>> 0 <= 9) mantissa = mantissa * 10 + digit;
      else if (digit === mark - ZERO && point === end) point = at;
      else break;
    }
    const whole = point - first;
    const decimals = point < end ? end - point - 1 : 0;
    if (at < end || whole === 0 || whole + decimals > EXACT_DIGITS || (whole > 1 && bytes[first] === ZERO)) {
      data[row] = fields.unusual(row, end - start);
      continue;
    }
    data[row] = (first > start ? -mantissa : mantissa) / POWERS_OF_TEN[decimals];
    if (point === end - 1 || (mantissa === 0 && first > start)) styles = 0;
    else styles &= point < end ? stylesOfFraction(bytes, point, end) : WHOLE;
  }
  return fields.column("real", data, styles);
}
