// Parquet's types as Terzo's.
import type { ParquetParsers, SchemaElement, SchemaTree } from "hyparquet";
import { type DataType, dataFromList, readList, UserError } from "../../../core/index.ts";
import { DAY, duration, END_OF_TIME, instant, UNIX_TIME_OF_ORIGIN } from "../../datetime/index.ts";
import { bool, int, longint, real, string, text } from "../../standard/index.ts";
import { GeometryGuess, geometryColumnOf } from "../geometry/shapes.ts";
import type { RowColumn } from "../inference/rows.ts";
import { jsonText } from "../json/values.ts";
import type { Decoding, ParquetFile } from "./file.ts";

/** An attribute that is made from a column's values; `convert` sees no null. */
export interface Reading extends RowColumn<never> {
  readonly source: string;
  readonly decoding: Decoding;
}

const asBuffer = (bytes: Uint8Array): Buffer => Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
const stringFromBytes = (bytes: Uint8Array): string => bytes && asBuffer(bytes).toString();

function flooredQuotient(value: bigint, divisor: bigint): number {
  return Number(value / divisor) - Number(value % divisor < 0n);
}

/** Times come as milliseconds since 1970. */
const PARSERS: Partial<ParquetParsers> = {
  stringFromBytes,
  timestampFromMilliseconds: Number,
  timestampFromMicroseconds: (micros) => flooredQuotient(micros, 1000n),
  timestampFromNanoseconds: (nanos) => flooredQuotient(nanos, 1_000_000n),
};
const LOGICAL: Decoding = { parsers: PARSERS };
const PHYSICAL: Decoding = { physical: true };

/** What lies beyond Terzo's times, such as a writer's infinity, becomes the begin or end of time. */
const instantOf = (unixTime: number): number =>
  Math.max(-END_OF_TIME, Math.min(END_OF_TIME, unixTime - UNIX_TIME_OF_ORIGIN));

function wholeNumber(stored: number | bigint | Uint8Array): number | bigint {
  if (typeof stored !== "object") return stored;
  return BigInt.asIntN(8 * stored.length, BigInt(`0x0${asBuffer(stored).toString("hex")}`));
}

function intervalOf(bytes: Uint8Array): number {
  const [months, days, milliseconds] = [0, 4, 8].map((at) => asBuffer(bytes).readUInt32LE(at));
  if (months > 0) throw new UserError("an interval of months has no fixed length, as a duration needs");
  return days * DAY + milliseconds;
}

const isSafe = (value: unknown): boolean => Number.isSafeInteger(Number(value));
const PER_MILLISECOND = { MILLIS: 1, MICROS: 1e3, NANOS: 1e6 };

/** The attributes for one column: one, but for geometries of several dimensions. `noted` is its type in Terzo. */
export function readingsOf(file: ParquetFile, column: SchemaTree, noted: DataType | undefined): Reading[] {
  const { element } = column;
  const { name, type, logical_type: logical, converted_type: converted } = element;
  const as = (dataType: DataType, convert: (value: never) => unknown, decoding = LOGICAL): Reading[] => [
    { heading: name, source: name, dataType, convert, decoding },
  ];
  function* allValues(decoding: Decoding) {
    for (const group of file.metadata.row_groups) {
      for (const value of Array.from(file.values(group, name, decoding))) if (value != null) yield value as never;
    }
  }
  /** The narrowest type that holds every value. */
  function asWholeNumbers(decoding: Decoding): Reading[] {
    let dataType: DataType = noted === longint ? longint : int;
    for (const value of boundsAreSafe(file, element) ? [] : allValues(decoding)) {
      const number = BigInt(wholeNumber(value));
      if (BigInt.asIntN(64, number) !== number) return as(string, (value) => String(wholeNumber(value)), decoding);
      if (!isSafe(number)) dataType = longint;
    }
    const convert = dataType === int ? Number : BigInt;
    return as(dataType, (value) => convert(wholeNumber(value)), decoding);
  }

  if (column.children.length > 0 || element.repetition_type === "REPEATED") {
    return as(text, jsonText, { parsers: { stringFromBytes } });
  }
  const meaning = logical?.type ?? converted ?? (type === "INT96" ? "TIMESTAMP" : undefined);
  switch (meaning) {
    case "STRING":
    case "UTF8":
      if (noted && noted.layout !== "string") {
        return as(noted, (bytes) => dataFromList(noted, readList(stringFromBytes(bytes), { files: false })), PHYSICAL);
      }
      return as(noted ?? string, String);
    case "ENUM":
      return as(string, stringFromBytes, PHYSICAL);
    case "UUID":
      return as(string, String);
    case "JSON":
      return as(text, stringFromBytes, PHYSICAL);
    case "DATE":
      return as(instant, (days: number) => instantOf(days * DAY), PHYSICAL);
    case "TIMESTAMP":
    case "TIMESTAMP_MILLIS":
    case "TIMESTAMP_MICROS":
      return as(instant, instantOf);
    case "TIME":
    case "TIME_MILLIS":
    case "TIME_MICROS": {
      const unit = logical?.type === "TIME" ? logical.unit : meaning === "TIME_MILLIS" ? "MILLIS" : "MICROS";
      return as(duration, (time) => Math.floor(Number(time) / PER_MILLISECOND[unit]), PHYSICAL);
    }
    case "INTERVAL":
      return as(duration, intervalOf, PHYSICAL);
    case "FLOAT16":
      return as(real, Number);
    case "DECIMAL": {
      const scale = logical?.type === "DECIMAL" ? logical.scale : (element.scale ?? 0);
      if (scale === 0) return asWholeNumbers(PHYSICAL);
      // The library multiplies by a rounded power of ten, which gives 0.30000000000000004 for 0.3.
      const divisor = Number(`1e${scale}`);
      const exact = (digits: number | bigint) =>
        isSafe(digits) && scale <= 22 ? Number(digits) / divisor : Number(`${digits}e-${scale}`);
      return as(real, (value) => exact(wholeNumber(value)), PHYSICAL);
    }
    case "GEOMETRY":
    case "GEOGRAPHY": {
      const known = noted && geometryColumnOf(name, noted);
      const guess = new GeometryGuess();
      if (!known) for (const geometry of allValues(LOGICAL)) guess.add(geometry);
      return (known ? [known] : guess.columns(name)).map((found) => ({ ...found, source: name, decoding: LOGICAL }));
    }
  }
  if (type === "BOOLEAN") return as(bool, Boolean);
  if (type === "FLOAT" || type === "DOUBLE") return as(real, Number);
  if (type === "INT32") return as(int, Number);
  if (type === "INT64") return noted === duration ? as(duration, Number) : asWholeNumbers(LOGICAL);
  return as(string, (bytes) => asBuffer(bytes).toString("hex"), PHYSICAL);
}

/** Whether the statistics show that every value is an int, which saves reading the column. */
function boundsAreSafe({ metadata }: ParquetFile, { name }: SchemaElement): boolean {
  return metadata.row_groups.every(({ columns }) => {
    const statistics = columns.find(({ meta_data }) => meta_data?.path_in_schema[0] === name)?.meta_data?.statistics;
    return [statistics?.min_value, statistics?.max_value].every((bound) => typeof bound !== "object" && isSafe(bound));
  });
}
