// The attributes of a shapefile: a dBASE table of fixed-width text.
import { type DataType, UserError } from "../../../core/index.ts";
import { instant, parseInstant } from "../../datetime/index.ts";
import { bool, int, longint, real, string } from "../../standard/index.ts";
import { atPlace, type RowColumn } from "../inference/rows.ts";
import { excerpt, InputFile } from "../io/files.ts";
import type { Encoding } from "./code-pages.ts";

export const DESCRIPTOR_BYTES = 32;
export const END_OF_DESCRIPTORS = 0x0d;
/** The length of SECONDO's strings. */
export const STRING_BYTES = 48;
const DELETED = 0x2a;
const BLOCK_BYTES = 1 << 16;
/** A field of more digits may hold what is no int. */
const INT_DIGITS = 15;

interface Layout {
  readonly header: Buffer;
  readonly count: number;
  readonly recordBytes: number;
}

function layoutOf(file: InputFile): Layout {
  const start = file.read(Buffer.alloc(DESCRIPTOR_BYTES), 0);
  if (start.length === DESCRIPTOR_BYTES) {
    const [count, headerBytes, recordBytes] = [start.readUInt32LE(4), start.readUInt16LE(8), start.readUInt16LE(10)];
    const whole = headerBytes > DESCRIPTOR_BYTES && recordBytes > 0 && headerBytes + count * recordBytes <= file.size;
    if (whole) return { header: file.read(Buffer.alloc(headerBytes), 0), count, recordBytes };
  }
  throw new UserError(`${file.path} is no dBASE table, or is cut short`);
}

/** Each record's bytes, valid until the next is asked for; undefined for one that is marked as deleted. */
export function* recordsIn(path: string): Generator<Buffer | undefined> {
  const file = new InputFile(path);
  try {
    const { header, count, recordBytes } = layoutOf(file);
    const perBlock = Math.ceil(BLOCK_BYTES / recordBytes);
    const block = Buffer.alloc(perBlock * recordBytes);
    for (let record = 0; record < count; record++) {
      const at = (record % perBlock) * recordBytes;
      if (at === 0) file.read(block, header.length + record * recordBytes);
      yield block[at] === DELETED ? undefined : block.subarray(at, at + recordBytes);
    }
  } finally {
    file.close();
  }
}

const parseDate = (field: string) => parseInstant(field.replace(/^(\d{4})(\d\d)/, "$1-$2-"));
const parseLogical = (field: string) => (/^[TYFN]$/i.test(field) ? /[TY]/i.test(field) : undefined);
/** What writers put for a missing number, truth value or date. */
const MISSING = /^(\**|\?)$/;
const MISSING_DATE = /^0*$/;

export function textIn(bytes: Buffer, encoding: Encoding): string {
  const text = encoding.decode(bytes);
  if (text !== undefined) return text;
  throw new UserError(`the bytes are not ${encoding.name.toUpperCase()} text (see --encoding)`, {
    hint: "name the encoding in a .cpg file beside the shapefile, or with --encoding, such as --encoding windows-1252",
  });
}

function decoded(field: Buffer, encoding: Encoding): string {
  const end = field.indexOf(0);
  return textIn(end < 0 ? field : field.subarray(0, end), encoding).trimEnd();
}

export interface Field {
  readonly heading: string;
  readonly kind: string;
  /** Its place in a record. */
  readonly start: number;
  readonly width: number;
  readonly decimals: number;
}

function describedBy(path: string, descriptor: Buffer, start: number, encoding: Encoding): Field {
  const heading = atPlace(path, { place: "the name of a field", value: descriptor.subarray(0, 11) }, (name) =>
    decoded(name, encoding),
  );
  return { heading, kind: String.fromCharCode(descriptor[11]), start, width: descriptor[16], decimals: descriptor[17] };
}

export function columnOf(
  path: string,
  { heading, kind, start, width, decimals }: Field,
  encoding: Encoding,
): RowColumn<Buffer> {
  if (kind === "C") {
    return {
      heading,
      dataType: string,
      convert: (record) => decoded(record.subarray(start, start + width), encoding) || undefined,
    };
  }
  const fieldOf = (record: Buffer) =>
    record
      .toString("latin1", start, start + width)
      .replaceAll("\0", "")
      .trim();
  const as = (dataType: DataType, parse = dataType.fromText, missing = MISSING): RowColumn<Buffer> => ({
    heading,
    dataType,
    convert(record) {
      const field = fieldOf(record);
      if (missing.test(field)) return undefined;
      const value = parse?.(field);
      if (value === undefined) throw new UserError(`${excerpt(field)} in ${heading} is no ${dataType.name}`);
      return value;
    },
  });
  if (kind === "D") return as(instant, parseDate, MISSING_DATE);
  if (kind === "L") return as(bool, parseLogical);
  if (kind !== "N" && kind !== "F")
    throw new UserError(`${path}: ${heading} has the type ${kind}, which shapefiles do not use`);
  if (kind === "F" || decimals > 0) return as(real);
  let dataType: DataType = int;
  for (const record of width > INT_DIGITS ? recordsIn(path) : []) {
    const field = record ? fieldOf(record) : "";
    if (MISSING.test(field) || int.fromText?.(field) !== undefined) continue;
    if (longint.fromText?.(field) === undefined) return as(real);
    dataType = longint;
  }
  return as(dataType);
}

export function fieldsIn(path: string, encoding: Encoding): Field[] {
  const file = new InputFile(path);
  try {
    const { header, recordBytes } = layoutOf(file);
    const fields: Field[] = [];
    // A record starts with its deletion mark.
    let start = 1;
    for (let at = DESCRIPTOR_BYTES; at + DESCRIPTOR_BYTES <= header.length; at += DESCRIPTOR_BYTES) {
      if (header[at] === END_OF_DESCRIPTORS) break;
      fields.push(describedBy(path, header.subarray(at), start, encoding));
      start += header[at + 16];
    }
    if (start > recordBytes) throw new UserError(`${path} is damaged: its fields are wider than its records`);
    return fields;
  } finally {
    file.close();
  }
}

export const columnsIn = (path: string, encoding: Encoding): RowColumn<Buffer>[] =>
  fieldsIn(path, encoding).map((field) => columnOf(path, field, encoding));
