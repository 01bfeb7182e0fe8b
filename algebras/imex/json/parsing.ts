// JSON texts as values. Whole numbers that a double would round become bigints.
import type * as StreamParser from "@streamparser/json";
import { UserError } from "../../../core/index.ts";
import { LINE_FEED } from "../io/chunks.ts";
import { library } from "../io/library.ts";

export const MAX_DEPTH = 1000;
const MAX_DIGITS = 1000;
export const [QUOTE, COMMA, COLON, BACKSLASH, OPEN_ARRAY, CLOSE_ARRAY, OPEN_OBJECT, CLOSE_OBJECT] =
  Buffer.from('",:\\[]{}');
export const INCOMPLETE = -1;

/** A fault so many lines below the start of a value. */
export class BadJson extends UserError {
  constructor(
    message: string,
    readonly linesDown = 0,
  ) {
    super(message);
  }
}

export const notJson = (reason: string, linesDown = 0): BadJson =>
  new BadJson(`this is not valid JSON: ${reason}`, linesDown);

/** Follows only quotes and brackets, so that limits hold before anything is built. */
export class ValueFinder {
  /** The line feeds within the value that was found last. */
  lines = 0;

  /** The end of the value at `start`, unless the text ends first. */
  endOf(bytes: Buffer, start: number, end: number): number {
    let depth = 0;
    this.lines = 0;
    for (let at = start; at < end; at++) {
      const byte = bytes[at];
      if (byte === QUOTE) {
        for (at++; at < end && bytes[at] !== QUOTE; at++) {
          if (bytes[at] === BACKSLASH) at++;
          else if (bytes[at] === LINE_FEED)
            throw notJson("the text ends too early, or a quote is left open", this.lines);
        }
        if (depth === 0 && at < end) return at + 1;
      } else if (byte === OPEN_ARRAY || byte === OPEN_OBJECT) {
        if (++depth > MAX_DEPTH)
          throw new BadJson(`the value is nested too deeply: more than ${MAX_DEPTH} levels`, this.lines);
      } else if (byte === CLOSE_ARRAY || byte === CLOSE_OBJECT) {
        if (depth <= 1) return at + depth;
        depth--;
      } else if (depth === 0) {
        if (byte <= 32 || byte === COMMA) return at;
      } else if (byte === LINE_FEED) this.lines++;
    }
    return INCOMPLETE;
  }
}

function mayBeRounded(value: unknown): boolean {
  if (typeof value === "number") return Math.abs(value) > Number.MAX_SAFE_INTEGER;
  return typeof value === "object" && value !== null && Object.values(value).some(mayBeRounded);
}

function parseExactly(text: string): unknown {
  const { Tokenizer, TokenParser } = library<typeof StreamParser>("@streamparser/json");
  class ExactTokenizer extends Tokenizer {
    protected override parseNumber(written: string): number {
      const value = Number(written);
      if (Number.isSafeInteger(value) || /[.eE]/.test(written)) return value;
      if (written.length > MAX_DIGITS) throw new BadJson(`a number has more than ${MAX_DIGITS} digits`);
      return BigInt(written) as unknown as number;
    }
  }
  const tokenizer = new ExactTokenizer({ stringBufferSize: 1 << 12 });
  const parser = new TokenParser({ paths: ["$"], separator: "" });
  let parsed: unknown;
  tokenizer.onToken = (token) => parser.write(token);
  parser.onValue = ({ value }) => {
    parsed = value;
  };
  tokenizer.write(`${text}\n`);
  return parsed;
}

/** For a text that the finder has passed. `JSON.parse` is many times faster than the library, but rounds. */
export function parseFound(text: string): unknown {
  let value: unknown;
  try {
    value = JSON.parse(text);
  } catch (error) {
    const { message } = error as Error;
    const position = Number(/at position (\d+)/.exec(message)?.[1] ?? 0);
    const reason = message.replace(/( in JSON)? at position.*|, (\.\.\.)?".*/s, "");
    throw notJson(reason, text.slice(0, position).split("\n").length - 1);
  }
  return mayBeRounded(value) ? parseExactly(text) : value;
}

export function parseJson(bytes: Buffer): unknown {
  const start = bytes.findIndex((byte) => byte > 32);
  new ValueFinder().endOf(bytes, Math.max(start, 0), bytes.length);
  return parseFound(bytes.toString());
}
