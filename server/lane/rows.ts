// The rows of a result as messages.

import type { Batch, Context } from "../../core/index.ts";
import { failure } from "../wire/failures.ts";
import type { MessageBuffer } from "../wire/message-buffer.ts";
import { COPY_DONE, copyResponse, isBinary, message } from "../wire/replies.ts";
import { type Encoder, encoderFor } from "./encoders.ts";
import type { Outbox } from "./outbox.ts";
import type { CopyFormat } from "./protocol.ts";
import type { ResultColumn, Tabular } from "./tabular.ts";

/** Appends the value of one row. False if that is undefined. */
type Cell = (row: number) => boolean;

export const BINARY_SIGNATURE = Buffer.from("PGCOPY\n\xff\r\n\0", "latin1");

const MOST_BYTES_BY_HAND = 48;

function cellOf(batch: Batch, index: number, { dataType }: ResultColumn, encode: Encoder, out: MessageBuffer): Cell {
  const column = batch.column(index);
  if (column.kind !== "string" || (dataType.name !== "string" && dataType.name !== "text")) {
    return (row) => {
      const value = column.get(row);
      if (value !== undefined) encode(out, value as never);
      return value !== undefined;
    };
  }
  // Strings are stored as UTF-8, and need never become JavaScript's.
  const { codes, valid } = column;
  const { bytes: source, offsets } = column.dictionary;
  return (row) => {
    if (valid !== undefined && valid[row] === 0) return false;
    const [start, end] = [offsets[codes[row]], offsets[codes[row] + 1]];
    const target = out.room(end - start);
    if (end - start > MOST_BYTES_BY_HAND) source.copy(target, out.at, start, end);
    else for (let from = start, to = out.at; from < end; ) target[to++] = source[from++];
    out.at += end - start;
    return true;
  };
}

function eachRow(
  table: Tabular,
  formats: readonly number[],
  outbox: Outbox,
  context: Context,
  write: (cells: Cell[], row: number) => void,
): void {
  const { columns } = table;
  const out = outbox.buffer;
  const encoders = columns.map(({ type, dataType }, i) => encoderFor(type, dataType, isBinary(formats, i)));
  let end = out.at;
  try {
    for (const batch of table.rows) {
      context.checkCancelled();
      const cells = columns.map((column, i) => cellOf(batch, i, column, encoders[i], out));
      for (let row = 0; row < batch.length; row++) {
        write(cells, row);
        outbox.passOnIfFull();
        end = out.at;
      }
    }
  } catch (error) {
    // Half a message would put the client out of step.
    out.at = Math.min(out.at, end);
    throw error;
  }
}

const withLengths =
  (letter: string, out: MessageBuffer) =>
  (cells: Cell[], row: number): void => {
    out.begin(letter).int16(cells.length);
    for (let i = 0; i < cells.length; i++) {
      const start = out.int32(-1).at;
      if (cells[i](row)) out.setInt32(start - 4, out.at - start);
    }
    out.end();
  };

export function sendRows(table: Tabular, formats: readonly number[], outbox: Outbox, context: Context): void {
  eachRow(table, formats, outbox, context, withLengths("D", outbox.buffer));
}

const TEXT_ESCAPES: Record<string, string> = { "\b": "b", "\f": "f", "\n": "n", "\r": "r", "\t": "t", "\v": "v" };

/** Gives what rewrites the field that begins at `start`, if it could be misread or is `forced` into quotes. */
function protection(format: CopyFormat, out: MessageBuffer): (start: number, forced?: boolean) => void {
  const { name, delimiter, quote, escape: escaper } = format;
  const special = name === "csv" ? [delimiter, quote, "\n", "\r"] : [delimiter, "\\", ...Object.keys(TEXT_ESCAPES)];
  const isSpecial = new Uint8Array(256);
  for (const character of special) isSpecial[character.charCodeAt(0)] = 1;
  const misleading = name === "csv" ? [Buffer.from(format.null), Buffer.from("\\.")] : [];
  const escaped = (character: string): string => {
    if (name === "csv") return character === quote || character === escaper ? escaper + character : character;
    return isSpecial[character.charCodeAt(0)] ? `\\${TEXT_ESCAPES[character] ?? character}` : character;
  };
  return (start, forced = false) => {
    const { bytes, at: end } = out;
    let at = start;
    while (at < end && isSpecial[bytes[at]] === 0) at++;
    if (
      at === end &&
      !forced &&
      !misleading.some((word) => word.length === end - start && word.compare(bytes, start, end) === 0)
    )
      return;
    const field = bytes.toString("utf8", start, end).replace(/[^\u0080-\uffff]/g, escaped);
    out.at = start;
    out.text(name === "csv" ? quote + field + quote : field);
  };
}

export function copyRows(table: Tabular, format: CopyFormat, outbox: Outbox, context: Context): void {
  const { name, delimiter, quoted } = format;
  const [out, names] = [outbox.buffer, table.columns.map((column) => column.name)];
  const unknown = quoted === "all" ? undefined : quoted.find((each) => !names.includes(each));
  if (unknown) throw failure("42703", `force_quote names ${unknown}, which is none of ${names.join(", ")}`);
  outbox.add(copyResponse("H", name === "binary", names.length));
  if (name === "binary") {
    // Some clients expect the header in one message with what follows it.
    let header = Buffer.concat([BINARY_SIGNATURE, Buffer.alloc(8)]);
    const row = withLengths("d", out);
    eachRow(table, [1], outbox, context, (cells, number) => {
      const start = out.at;
      row(cells, number);
      if (header.length === 0) return;
      const first = Buffer.concat([header, out.bytes.subarray(start + 5, out.at)]);
      out.at = start;
      out.begin("d").raw(first).end();
      header = Buffer.alloc(0);
    });
    outbox.add(message("d", (last) => last.raw(header).int16(-1)));
  } else {
    const protect = protection(format, out);
    const forced = names.map((each) => name === "csv" && (quoted === "all" || quoted.includes(each)));
    const line = (cells: Cell[], row: number): void => {
      out.begin("d");
      for (let i = 0; i < cells.length; i++) {
        const start = (i > 0 ? out.ascii(delimiter) : out).at;
        if (cells[i](row)) protect(start, row >= 0 && forced[i]);
        else out.text(format.null);
      }
      out.ascii("\n").end();
    };
    if (format.header)
      line(
        names.map((each) => () => Boolean(out.text(each))),
        -1,
      );
    eachRow(table, [], outbox, context, line);
  }
  outbox.add(COPY_DONE);
}
