// The two formats of PostgreSQL's copy. Unlike the other CSV operators, they tell NULL from an empty string.

import { type Argument, UserError } from "../../../core/index.ts";
import { string } from "../../standard/index.ts";
import { required } from "../io/files.ts";

export interface CopyFormat {
  /** Else it is `text`, which has backslashes in place of quotes. */
  readonly isCsv: boolean;
  readonly separator: string;
  /** Stands for undefined, unless it is in quotes. */
  readonly missing: string;
}

export const constantString = (argument: Argument): string => required(argument.constant(string), "an option of copy");

export function formatIn(args: readonly Argument[]): CopyFormat {
  const [name, separator, missing] = args.map(constantString);
  if (name !== "csv" && name !== "text") args[0].reject('"csv" or "text"');
  const isCsv = name === "csv";
  if (!(isCsv ? /^[^"\r\n]$/u : /^[^\\.a-z\d\r\n]$/u).test(separator))
    throw new UserError(`${JSON.stringify(separator)} cannot be the delimiter of the format ${name}`);
  if (missing.includes(separator) || /[\r\n]/.test(missing) || (isCsv && missing.includes('"')))
    throw new UserError("the text for NULL cannot hold the delimiter, a quote or a line break");
  return { isCsv, separator, missing };
}

const CONTROLS: Record<string, string> = { b: "\b", f: "\f", n: "\n", r: "\r", t: "\t", v: "\v" };
const LETTERS = Object.fromEntries(Object.entries(CONTROLS).map(([letter, control]) => [control, letter]));

export function escaper(separator: string): (field: string) => string {
  const special = new RegExp(String.raw`[\\\b\f\n\r\t\v\u{${separator.codePointAt(0)?.toString(16)}}]`, "gu");
  return (field) => field.replace(special, (character) => `\\${LETTERS[character] ?? character}`);
}

/** Digits after a backslash stand for bytes. */
export const unescaped = (field: string): string =>
  field.replace(/((?:\\[0-7]{1,3}|\\x[\da-fA-F]{1,2})+)|\\(.)/gs, (_, bytes?: string, character = "") => {
    const codes = bytes?.split("\\").slice(1);
    const numbers = codes?.map((code) => (code[0] === "x" ? Number(`0${code}`) : Number.parseInt(code, 8)));
    return numbers ? Buffer.from(numbers).toString() : (CONTROLS[character] ?? character);
  });
