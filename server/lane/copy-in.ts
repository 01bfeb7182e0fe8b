// SQL's `copy` reads what a client has uploaded like any file. Only the binary format has to be made CSV first.

import { closeSync, fstatSync, ftruncateSync, openSync, readSync, renameSync, rmSync } from "node:fs";
import { type Completion, FileSink, type Session } from "../../core/host.ts";
import { type Context, UserError } from "../../core/index.ts";
import { failure } from "../wire/failures.ts";
import { fromBinary } from "./decoders.ts";
import type { CopyIn } from "./protocol.ts";
import { BINARY_SIGNATURE } from "./rows.ts";
import { columnsOf, type ResultColumn } from "./tabular.ts";

const PIECE_BYTES = 4 << 20;
const END_MARK = /(?<=^|\n)\\\.\r?\n?$/;

/** Takes bytes, and gives the CSV for some of them with the number that it has used. */
type Converter = (bytes: Buffer, isLast: boolean) => [csv: Uint8Array, used: number];

const quoted = (field: string): string => `"${field.replaceAll('"', '""')}"`;

const malformed = (problem: string) => failure("22P04", `the binary data of the copy is malformed: ${problem}`);

/** Nothing tells a field's type, so as in PostgreSQL it must be the column's. Numbers may be narrower. */
function binaryField(bytes: Buffer, { type, oid }: ResultColumn): string {
  const narrower = { int8: { 2: 21, 4: 23 }, float8: { 4: 700 } }[type.name as "int8"]?.[bytes.length as 2];
  const value = fromBinary(bytes, narrower ?? oid);
  if (type.name === "interval") return `${value} milliseconds`;
  return typeof value === "string" ? quoted(value) : String(value);
}

function fromBinaryRows(columns: readonly ResultColumn[]): Converter {
  let state: "header" | "rows" | "ended" = "header";
  /** Where it ends, or undefined if that is beyond these bytes. */
  function row(bytes: Buffer, start: number, lines: string[]): number | undefined {
    const count = bytes.readInt16BE(start);
    if (count === -1) state = "ended";
    else if (count !== columns.length) throw malformed(`a row has ${count} fields instead of ${columns.length}`);
    const fields: string[] = [];
    let at = start + 2;
    while (fields.length < count) {
      const length = at + 4 <= bytes.length ? bytes.readInt32BE(at) : Infinity;
      if (at + 4 + length > bytes.length) return undefined;
      fields.push(length < 0 ? "" : binaryField(bytes.subarray(at + 4, at + 4 + length), columns[fields.length]));
      at += 4 + Math.max(length, 0);
    }
    if (count >= 0) lines.push(`${fields.join()}\n`);
    return at;
  }
  return (bytes, isLast) => {
    let at = 0;
    if (state === "header") {
      if (bytes.length < 19 || !bytes.subarray(0, 11).equals(BINARY_SIGNATURE)) throw malformed("it has no header");
      [at, state] = [19 + bytes.readUInt32BE(15), "rows"];
    }
    const lines: string[] = [];
    while (state === "rows" && at + 2 <= bytes.length) {
      const end = row(bytes, at, lines);
      if (end === undefined) break;
      at = end;
    }
    if (isLast && at !== bytes.length) throw malformed("it does not end with a row");
    return [Buffer.from(lines.join("")), at];
  };
}

function convert(path: string, converter: Converter, context: Context): void {
  const [file, csv] = [openSync(path, "r"), new FileSink(`${path}.csv`, 0o600)];
  try {
    let rest: Buffer = Buffer.alloc(0);
    for (let [left, isLast] = [fstatSync(file).size, false]; !isLast; ) {
      context.checkCancelled();
      const bytes = Buffer.allocUnsafe(rest.length + Math.min(left, Math.max(PIECE_BYTES, rest.length)));
      const count = readSync(file, bytes, rest.copy(bytes), bytes.length - rest.length, null);
      left -= count;
      isLast = left === 0 || count === 0;
      const [converted, used] = converter(bytes.subarray(0, rest.length + count), isLast);
      csv.write(converted);
      rest = bytes.subarray(used, rest.length + count);
    }
    renameSync(csv.path, path);
  } finally {
    closeSync(file);
    csv.close();
    rmSync(csv.path, { force: true });
  }
}

/** psql sends the line `\.` with which a user ends the data. */
function dropEndMark(path: string): void {
  const file = openSync(path, "r+");
  try {
    const { size } = fstatSync(file);
    const tail = Buffer.alloc(Math.min(size, 6));
    readSync(file, tail, 0, tail.length, size - tail.length);
    const [mark] = END_MARK.exec(tail.toString("latin1")) ?? [];
    if (mark) ftruncateSync(file, size - mark.length);
  } finally {
    closeSync(file);
  }
}

/** The session must have the turn to write, so that this runs only once. */
export async function copyIn(
  session: Session,
  { target, query, format, options }: CopyIn,
  upload: string,
): Promise<Completion> {
  const { context } = session;
  if (format === "binary") {
    const { shape } = await session.describe(query, {});
    convert(upload, fromBinaryRows(shape ? columnsOf(shape, context) : []), context);
  } else dropEndMark(upload);
  // With an encoding named, nothing about the file is guessed.
  const all = [`format ${format === "text" ? "text" : "csv"}`, "encoding 'utf-8'", ...options];
  try {
    return await session.run(`copy ${target} from '${upload.replaceAll("'", "''")}' (${all.join(", ")})`);
  } catch (error) {
    if (error instanceof UserError) error.message = error.message.replaceAll(upload, "stdin");
    throw error;
  }
}
