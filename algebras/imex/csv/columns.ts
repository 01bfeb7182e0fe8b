import { ABSENT, Batch, type Column, columnOf, type DataType, type Stream, UserError } from "../../../core/index.ts";
import { string, text } from "../../standard/index.ts";
import { errorIn, excerpt } from "../io/files.ts";
import type { Fallback } from "./numbers.ts";
import { BadField, type Records } from "./records.ts";
import { readStrings } from "./strings.ts";

/** Turns one field of every record into a column, or throws a BadField. */
export type FieldReader = (records: Records, field: number) => Column;

export const isText = (dataType: DataType | undefined): boolean => dataType === string || dataType === text;

/** Reads any type by way of strings, parsing each different one once. */
export function parsingReader(dataType: DataType, parse: Fallback<unknown>): FieldReader {
  return (records, field) => {
    const { codes, dictionary } = readStrings(records, field);
    const parsed: unknown[] = [];
    const values = Array.from(codes, (code, row) => {
      if (code === parsed.length) parsed.push(parse(dictionary.get(code)));
      if (parsed[code] === null) throw new BadField(row);
      return parsed[code];
    });
    return columnOf(dataType, values);
  };
}

export interface FieldSpec {
  readonly name: string;
  /** What a field must be, such as `an int`. */
  readonly expected: string;
  /** Missing if nothing reads the attribute, and every text is a value of it. */
  readonly read: FieldReader | undefined;
  readonly hint?: string;
}

export interface Layout {
  readonly path: string;
  readonly fields: readonly FieldSpec[];
  /** Says what is wrong with the number of a record's fields, if that is not one for each attribute. */
  misshapen?(records: Records, row: number): UserError | undefined;
}

/** Turns records into batches. The rows before a bad one come first, since the consumer may never ask for more. */
export function* batchesOf(source: Iterable<Records>, layout: Layout): Stream {
  const { path, fields } = layout;
  for (const records of source) {
    let failure: UserError | undefined;
    for (let row = 0; row < records.count; row++) {
      if (records.fieldCounts[row] !== fields.length) failure = layout.misshapen?.(records, row);
      if (failure) records.count = row;
    }
    const columns: Column[] = [];
    while (records.count > 0 && columns.length < fields.length) {
      const { name, expected, read, hint } = fields[columns.length];
      try {
        columns.push(read?.(records, columns.length) ?? ABSENT);
      } catch (error) {
        if (!(error instanceof BadField)) throw error;
        const place = `line ${records.lines[error.row]}, attribute ${name}`;
        failure = errorIn(path, place, `${excerpt(records.text(error.row, columns.length))} is not ${expected}`, hint);
        records.count = error.row;
        columns.length = 0;
      }
    }
    if (records.count > 0) yield Batch.ofColumns(records.count, columns);
    if (failure) throw failure;
  }
}

export function wrongFieldCount(path: string, records: Records, row: number, wanted: string, hint?: string): UserError {
  const found = records.fieldCounts[row];
  const problem = `found ${found} ${found === 1 ? "field" : "fields"}, but expected ${wanted}`;
  return errorIn(path, `line ${records.lines[row]}`, problem, hint);
}

/** The type's own reading of a text; null if it refuses. */
export function parsedBy(dataType: DataType, text: string): unknown {
  try {
    return dataType.fromText?.(text) ?? null;
  } catch (error) {
    if (error instanceof UserError) return null;
    throw error;
  }
}
