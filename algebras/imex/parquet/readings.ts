// Parquet's types as Terzo's.
import type { LogicalType, RowGroup } from "hyparquet";
import { type DataType, dataFromList, readList, type ScanRange, UserError } from "../../../core/index.ts";
import { DAY, duration, instant } from "../../datetime/index.ts";
import { readWkb } from "../../spatial/index.ts";
import { bool, int, longint, real, string, text } from "../../standard/index.ts";
import { figureAs, GEOMETRY_TYPES } from "../geometry/given-types.ts";
import { GeometryGuess, geometryPartOf } from "../geometry/shapes.ts";
import type { FileColumn } from "../inference/file-reader.ts";
import {
  areInts,
  type Conversion,
  toBools,
  toDecimals,
  toDurations,
  toInstants,
  toInts,
  toReals,
  toStrings,
  valueByValue,
} from "./conversions.ts";
import type { ParquetFile } from "./file.ts";
import { type ChunkReader, FlatReader } from "./flat.ts";
import { hyparquet } from "./libraries.ts";
import { nestedReader } from "./nested.ts";
import { Pages } from "./pages.ts";
import { geometryOf, intervalOf, textOf, uuidOf, wholeNumber } from "./scalars.ts";
import { type Field, isFlat, meaningOf } from "./schema.ts";
import { mayHold } from "./statistics.ts";
import { ByteValues, type Stored, type StoredValue } from "./stored.ts";

/** An attribute that is made from a column. */
export interface Reading extends FileColumn {
  /** The column's name. */
  readonly source: string;
  open(file: ParquetFile, group: RowGroup): ChunkReader;
  /** False if the footer shows that no value lies within the range. */
  mayHold?(group: RowGroup, range: ScanRange): boolean;
}

/** What Terzo has noted in the file, and what an earlier look at the values has found. */
interface Hints {
  readonly noted: DataType | undefined;
  readonly found: FileColumn | undefined;
}

type Typed = readonly [DataType, Conversion];

const each = <V extends StoredValue>(dataType: DataType, convert: (value: V) => unknown): Typed => [
  dataType,
  valueByValue(dataType, convert),
];

function durationOf(bytes: Buffer): number {
  const { months, days, milliseconds } = intervalOf(bytes);
  if (months > 0) throw new UserError("an interval of months has no fixed length, as a duration needs");
  return days * DAY + milliseconds;
}

/** Every value of a flat column at least once. */
function* allValues(file: ParquetFile, column: Field): Generator<Stored> {
  for (const group of file.metadata.row_groups) {
    if (group.num_rows === 0n) continue;
    let last: Stored | undefined;
    const pages = new Pages(file, group, column, true);
    while (pages.hasMore) {
      const { values } = pages.next();
      if (values !== last) yield values;
      last = values;
    }
    pages.release();
  }
}

/** Whether the footer shows that every value is an int, which saves reading the column. */
function holdsOnlyInts({ metadata }: ParquetFile, { element, chunk }: Field): boolean {
  const isInt = (bound: unknown) =>
    (typeof bound === "number" || typeof bound === "bigint") && Number.isSafeInteger(Number(bound));
  return (
    element.type === "INT32" ||
    metadata.row_groups.every(({ columns }) => {
      const statistics = columns[chunk]?.meta_data?.statistics;
      return isInt(statistics?.min_value) && isInt(statistics?.max_value);
    })
  );
}

/** The narrowest type that holds every value. */
function typeOfWholes(file: ParquetFile, column: Field, unsigned: boolean, noted: DataType | undefined): DataType {
  let isLong = noted === longint;
  for (const values of holdsOnlyInts(file, column) ? [] : allValues(file, column)) {
    if (areInts(values, unsigned)) continue;
    isLong = true;
    if (!unsigned && !(values instanceof ByteValues)) break;
    for (let index = 0; index < values.length; index++) {
      const number = wholeNumber(values.at(index) as StoredValue, unsigned);
      if (BigInt.asIntN(64, number) !== number) return string;
    }
  }
  return isLong ? longint : int;
}

function wholeNumbers(file: ParquetFile, column: Field, unsigned: boolean, { noted, found }: Hints): Typed {
  const exact = (value: StoredValue) => wholeNumber(value, unsigned);
  const dataType = found?.dataType ?? typeOfWholes(file, column, unsigned, noted);
  if (dataType === string) return each(string, (value) => String(exact(value)));
  return dataType === longint ? each(longint, exact) : [int, toInts(unsigned)];
}

function ofInts(file: ParquetFile, column: Field, meaning: LogicalType | undefined, hints: Hints): Typed {
  if (meaning?.type === "DATE") return [instant, toInstants("DAYS")];
  if (meaning?.type === "TIME") return [duration, toDurations(meaning.unit)];
  if (hints.noted === duration) return [duration, toDurations("MILLIS")];
  return wholeNumbers(file, column, meaning?.type === "INTEGER" && !meaning.isSigned, hints);
}

function ofBytes(meaning: LogicalType | undefined, noted: DataType | undefined): Typed {
  switch (meaning?.type) {
    case "STRING":
      if (!noted || noted.layout === "string") return [noted ?? string, toStrings];
      return each(noted, (bytes: Buffer) => dataFromList(noted, readList(textOf(bytes), { files: false })));
    case "ENUM":
      return [string, toStrings];
    case "JSON":
      return [text, toStrings];
    case "UUID":
      return each(string, uuidOf);
    case "INTERVAL":
      return each(duration, durationOf);
    case "FLOAT16":
      return each(real, hyparquet().parseFloat16 as (bytes: Buffer) => number);
    default:
      return each(string, (bytes: Buffer) => bytes.toString("hex"));
  }
}

function ofScalars(file: ParquetFile, column: Field, hints: Hints): Typed {
  const { type } = column.element;
  const meaning = meaningOf(column.element);
  if (type === "BOOLEAN") return [bool, toBools];
  if (type === "FLOAT" || type === "DOUBLE") return [real, toReals];
  if (meaning?.type === "TIMESTAMP") return [instant, toInstants(meaning.unit)];
  if (meaning?.type === "DECIMAL") {
    return meaning.scale === 0 ? wholeNumbers(file, column, false, hints) : [real, toDecimals(meaning.scale)];
  }
  return type === "INT32" || type === "INT64" ? ofInts(file, column, meaning, hints) : ofBytes(meaning, hints.noted);
}

function geometryColumns(file: ParquetFile, column: Field, found: FileColumn | undefined) {
  if (found) return [geometryPartOf(found.heading, found.dataType)];
  const guess = new GeometryGuess();
  for (const values of allValues(file, column)) {
    for (let index = 0; index < values.length; index++) {
      const geometry = geometryOf(values.at(index) as Buffer);
      try {
        guess.add(geometry);
      } catch (error) {
        // Reading it again reports it, with its row.
        if (!(error instanceof UserError)) throw error;
      }
    }
  }
  return guess.columns(column.element.name);
}

export const holdsBytes = (column: Field): boolean => isFlat(column) && column.element.type === "BYTE_ARRAY";

/** From well-known binary, or from a text in any of the usual forms. */
function ofGivenType({ element }: Field, dataType: DataType): Typed {
  const ofFigure = figureAs(dataType);
  const isText = ["STRING", "JSON"].includes(meaningOf(element)?.type ?? "");
  return each(dataType, (bytes: Buffer) => {
    if (bytes.length === 0) return undefined;
    return isText ? dataType.fromText?.(textOf(bytes)) : ofFigure(readWkb(bytes).figure);
  });
}

export const holdsGeometries = ({ element }: Field): boolean =>
  element.type === "BYTE_ARRAY" && ["GEOMETRY", "GEOGRAPHY"].includes(meaningOf(element)?.type ?? "");

/**
 * The attributes for one column: one, but for geometries of several dimensions. `noted` is its type in Terzo.
 * Given one that was `found` before, it gives just that one, and looks at no value.
 */
export function readingsOf(
  file: ParquetFile,
  column: Field,
  noted: DataType | undefined,
  found?: FileColumn,
): Reading[] {
  const source = column.element.name;
  if (!isFlat(column)) {
    const open: Reading["open"] = (file, group) => nestedReader(column, (leaf) => new Pages(file, group, leaf));
    return [{ heading: source, source, dataType: text, open }];
  }
  const reading = (heading: string, [dataType, convert]: Typed): Reading => ({
    heading,
    source,
    dataType,
    open: (file, group) => new FlatReader(new Pages(file, group, column, true), dataType, convert),
    mayHold: (group, range) => dataType === longint || mayHold(group, column, convert, range),
  });
  if (noted && GEOMETRY_TYPES.includes(noted) && holdsBytes(column))
    return [reading(source, ofGivenType(column, noted))];
  if (!holdsGeometries(column)) return [reading(source, ofScalars(file, column, { noted, found }))];
  return geometryColumns(file, column, found).map(({ heading, dataType, convert }) =>
    reading(
      heading,
      each(dataType, (bytes: Buffer) => convert(geometryOf(bytes))),
    ),
  );
}
