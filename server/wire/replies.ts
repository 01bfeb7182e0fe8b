// The messages that a server sends.

import { MessageBuffer } from "./message-buffer.ts";

export interface ColumnHeading {
  readonly name: string;
  readonly oid: number;
  /** In bytes, or -1. */
  readonly size: number;
}

/** An error or a notice. `position` counts characters from 1. */
export interface Report {
  readonly code: string;
  readonly message: string;
  readonly hint?: string | undefined;
  readonly position?: number | undefined;
}

export const message = (letter: string, fill?: (buffer: MessageBuffer) => unknown): Buffer => {
  const buffer = new MessageBuffer().begin(letter);
  fill?.(buffer);
  return buffer.end().content;
};

export const PARSED = message("1");
export const BOUND = message("2");
export const CLOSED = message("3");
export const NO_DATA = message("n");
export const SUSPENDED = message("s");
export const EMPTY_QUERY = message("I");
export const COPY_DONE = message("c");

export const READY = Object.fromEntries(
  ["I", "T", "E"].map((status) => [status, message("Z", (out) => out.ascii(status))]),
) as Record<"I" | "T" | "E", Buffer>;

export const authentication = (step: number, data = ""): Buffer => message("R", (out) => out.int32(step).text(data));

export const parameterStatus = (name: string, value: string): Buffer =>
  message("S", (out) => out.cString(name).cString(value));

export const commandComplete = (tag: string): Buffer => message("C", (out) => out.cString(tag));

export function report(severity: "FATAL" | "ERROR" | "WARNING" | "NOTICE", details: Report): Buffer {
  const { code: C, message: M, hint: H, position: P } = details;
  return message(severity === "FATAL" || severity === "ERROR" ? "E" : "N", (out) => {
    for (const [field, value] of Object.entries({ S: severity, V: severity, C, M, H, P }))
      if (value !== undefined) out.ascii(field).cString(String(value));
    out.byte(0);
  });
}

/** A list of format codes has none for all text, one for all, or one for each. */
export const isBinary = (formats: readonly number[], index: number): boolean =>
  formats[formats.length === 1 ? 0 : index] === 1;

export const rowDescription = (columns: readonly ColumnHeading[], formats: readonly number[] = []): Buffer =>
  message("T", (out) => {
    out.int16(columns.length);
    for (const [i, { name, oid, size }] of columns.entries())
      out
        .cString(name)
        .int32(0)
        .int16(0)
        .int32(oid)
        .int16(size)
        .int32(-1)
        .int16(Number(isBinary(formats, i)));
  });

export const textRow = (values: readonly string[]): Buffer =>
  message("D", (out) => {
    out.int16(values.length);
    for (const value of values) out.int32(Buffer.byteLength(value)).text(value);
  });

export const parameterDescription = (oids: readonly number[]): Buffer =>
  message("t", (out) => oids.reduce((rest, oid) => rest.int32(oid), out.int16(oids.length)));

/** Starts a copy into the server (`G`) or out of it (`H`). */
export const copyResponse = (letter: "G" | "H", binary: boolean, columns: number): Buffer =>
  message(letter, (out) => {
    out.byte(Number(binary)).int16(columns);
    for (let i = 0; i < columns; i++) out.int16(Number(binary));
  });

/** Of the commands that count rows, only `INSERT` has a 0 before the count. */
export const tagOf = (command: string, rows: number | undefined): string =>
  rows === undefined || !/^(SELECT|INSERT|UPDATE|DELETE|COPY|FETCH|MOVE)$/.test(command)
    ? command
    : `${command}${command === "INSERT" ? " 0" : ""} ${rows}`;
