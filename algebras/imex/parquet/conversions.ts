// Stored values as columns. The common types take one loop, and make no object for a value.
import { isUtf8 } from "node:buffer";
import type { TimeUnit } from "hyparquet";
import {
  allocate,
  type Column,
  columnOf,
  type DataType,
  Dictionary,
  NumberColumn,
  rowRange,
  StringColumn,
  UserError,
} from "../../../core/index.ts";
import { DAY, END_OF_TIME, UNIX_TIME_OF_ORIGIN } from "../../datetime/index.ts";
import { decimalText, PER_MILLISECOND, unixTime, wholeNumber } from "./scalars.ts";
import { ByteValues, type Stored, type StoredValue, wordsOf } from "./stored.ts";

/** Gives a column with a row for each value, which shares no memory with them. */
export type Conversion = (values: Stored) => Column;

/** Whoever knows the value's row adds the place. */
export class BadValue extends UserError {
  constructor(
    readonly index: number,
    message: string,
  ) {
    super(message);
  }
}

export function valueByValue<V extends StoredValue>(dataType: DataType, convert: (value: V) => unknown): Conversion {
  return (values) => {
    const converted: unknown[] = [];
    try {
      while (converted.length < values.length) converted.push(convert(values.at(converted.length) as V));
    } catch (error) {
      throw error instanceof UserError ? new BadValue(converted.length, error.message) : error;
    }
    return columnOf(dataType, converted);
  };
}

function filled<A extends Uint8Array | Int32Array | Float64Array>(
  make: (length: number) => A,
  values: ArrayLike<number>,
): A {
  const array = make(values.length);
  array.set(values);
  return array;
}

export const toBools: Conversion = (values) => new NumberColumn("bool", filled(allocate.ints, values as Int32Array));

export const toReals: Conversion = (values) =>
  new NumberColumn("real", filled(allocate.doubles, values as Float64Array));

export const toStrings: Conversion = (values) => {
  const { bytes: page, offsets: within, length } = values as ByteValues;
  const bytes = filled(allocate.bytes, page.subarray(within[0], within[length]));
  const offsets = allocate.ints(length + 1);
  let whole = isUtf8(bytes);
  for (let index = 1; index <= length; index++) {
    offsets[index] = within[index] - within[0];
    // No value starts in the middle of a character.
    if (offsets[index] < bytes.length && (bytes[offsets[index]] & 0xc0) === 0x80) whole = false;
  }
  for (let index = 0; !whole; index++) {
    if (!isUtf8(values.at(index) as Buffer)) throw new BadValue(index, "the bytes are not UTF-8 text");
  }
  return new StringColumn(rowRange(0, length), Dictionary.ofBytes(bytes, offsets));
};

/** The nearest doubles, which are exact where they are safe integers. */
function nearestNumbers(values: Stored, unsigned: boolean): Float64Array {
  if (values instanceof Int32Array) return filled(allocate.doubles, unsigned ? new Uint32Array(values) : values);
  const numbers = allocate.doubles(values.length);
  if (values instanceof BigInt64Array) {
    const words = wordsOf(values);
    for (let i = 0; i < numbers.length; i++) {
      numbers[i] = (unsigned ? words[2 * i + 1] >>> 0 : words[2 * i + 1]) * 2 ** 32 + (words[2 * i] >>> 0);
    }
  } else for (let i = 0; i < numbers.length; i++) numbers[i] = Number(wholeNumber(values.at(i) as Buffer, unsigned));
  return numbers;
}

export function areInts(values: Stored, unsigned: boolean): boolean {
  return nearestNumbers(values, unsigned).every(Number.isSafeInteger);
}

function intColumn(numbers: Float64Array): NumberColumn {
  let narrow = true;
  for (let i = 0; i < numbers.length; i++) {
    if ((numbers[i] | 0) === numbers[i]) continue;
    if (!Number.isSafeInteger(numbers[i])) throw new BadValue(i, "the number is larger than the file's footer allows");
    narrow = false;
  }
  return new NumberColumn("int", narrow ? filled(allocate.ints, numbers) : numbers);
}

/** Undefined unless all are 32-bit ints. */
function narrowed(values: BigInt64Array): Int32Array | undefined {
  const words = wordsOf(values);
  const ints = allocate.ints(values.length);
  for (let i = 0; i < ints.length; i++) {
    const low = words[2 * i];
    if (words[2 * i + 1] !== low >> 31) return undefined;
    ints[i] = low;
  }
  return ints;
}

export const toInts =
  (unsigned: boolean): Conversion =>
  (values) => {
    if (!unsigned && values instanceof Int32Array) return new NumberColumn("int", filled(allocate.ints, values));
    const ints = !unsigned && values instanceof BigInt64Array && narrowed(values);
    return ints ? new NumberColumn("int", ints) : intColumn(nearestNumbers(values, unsigned));
  };

/** Powers of ten are exact up to here, and the quotient of two exact doubles is correctly rounded. */
const EXACT_SCALE = 22;

export function toDecimals(scale: number): Conversion {
  const divisor = scale >= 0 && scale <= EXACT_SCALE ? Number(`1e${scale}`) : undefined;
  return (values) => {
    const numbers = nearestNumbers(values, false);
    for (let i = 0; i < numbers.length; i++) {
      if (divisor && Number.isSafeInteger(numbers[i])) numbers[i] /= divisor;
      else numbers[i] = Number(decimalText(values.at(i) as StoredValue, scale));
    }
    return new NumberColumn("real", numbers);
  };
}

function milliseconds(values: Stored, unit: TimeUnit): Float64Array {
  const per = PER_MILLISECOND[unit];
  const numbers =
    values instanceof ByteValues ? allocate.doubles(values.length).fill(Infinity) : nearestNumbers(values, false);
  for (let i = 0; i < numbers.length; i++) {
    const time = numbers[i];
    if (!Number.isSafeInteger(time)) numbers[i] = unixTime(values.at(i) as StoredValue, unit).milliseconds;
    else if (per > 1) {
      // The quotient may have been rounded up to a whole number.
      const whole = Math.floor(time / per);
      numbers[i] = whole * per > time ? whole - 1 : whole;
    }
  }
  return numbers;
}

export const toDurations =
  (unit: TimeUnit): Conversion =>
  (values) =>
    intColumn(milliseconds(values, unit));

/** What lies beyond Terzo's times, such as a writer's infinity, becomes the begin or end of time. */
export function toInstants(unit: TimeUnit | "DAYS"): Conversion {
  const factor = unit === "DAYS" ? DAY : 1;
  return (values) => {
    const numbers = milliseconds(values, unit === "DAYS" ? "MILLIS" : unit);
    for (let i = 0; i < numbers.length; i++) {
      numbers[i] = Math.max(-END_OF_TIME, Math.min(END_OF_TIME, numbers[i] * factor - UNIX_TIME_OF_ORIGIN));
    }
    return new NumberColumn("int", numbers);
  };
}
