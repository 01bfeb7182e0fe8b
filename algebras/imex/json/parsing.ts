// JSON texts as streams of values. Whole numbers that a double would round become bigints.
import type * as StreamParser from "@streamparser/json";
import { type Context, UserError } from "../../../core/index.ts";
import type { Placed } from "../inference/rows.ts";
import { BadEncoding, LINE_FEED, textChunks } from "../io/chunks.ts";
import { errorIn } from "../io/files.ts";
import { library } from "../io/library.ts";
import { MAX_RECORD_BYTES } from "../io/text-window.ts";

type Found = StreamParser.ParsedElementInfo;

/** Calls `found` for each value at one of the paths, such as `$.features.*`, and then forgets it. */
function streamParser(paths: string[], found: (element: Found) => void): { write(text: Buffer): void; end(): void } {
  const { Tokenizer, TokenParser } = library<typeof StreamParser>("@streamparser/json");
  class ExactTokenizer extends Tokenizer {
    protected override parseNumber(written: string): number {
      const value = Number(written);
      return Number.isSafeInteger(value) || /[.eE]/.test(written) ? value : (BigInt(written) as unknown as number);
    }
  }
  const tokenizer = new ExactTokenizer();
  const parser = new TokenParser({ paths, keepStack: false, separator: "" });
  tokenizer.onToken = (token) => parser.write(token);
  tokenizer.onEnd = () => parser.end();
  parser.onValue = found;
  return tokenizer;
}

/** The library's messages go on to name its own states and positions. */
function reasonOf(error: unknown): string {
  if (error instanceof RangeError) return "the value is nested too deeply or too large";
  const { message } = error as Error;
  const reason = /ended in/.test(message)
    ? "the text ends too early"
    : message.replace(/ (at chunk position|in state).*/s, "");
  return `this is not valid JSON: ${reason}`;
}

/** Cuts the text after every line feed, and adds the line to what goes wrong in decoding it. */
function* piecesOf(path: string, context: Context): Generator<{ bytes: Buffer; line: number }> {
  let line = 1;
  try {
    for (const chunk of textChunks(path, context)) {
      for (let start = 0; start < chunk.length; ) {
        const end = chunk.indexOf(LINE_FEED, start) + 1;
        yield { bytes: chunk.subarray(start, end || chunk.length), line };
        if (end > 0) line++;
        start = end || chunk.length;
      }
    }
  } catch (error) {
    throw error instanceof BadEncoding ? errorIn(path, `line ${line}`, error.message, error.hint) : error;
  }
}

export interface JsonElement extends Placed<unknown> {
  /** Its key or index in what holds it. */
  readonly key: string | number | undefined;
}

/** The values at the paths in a file of one or more JSON texts. A value's place is the line on which it ends. */
export function* valuesAt(paths: string[], path: string, context: Context): Generator<JsonElement> {
  const elements: JsonElement[] = [];
  let place = "line 1";
  const parser = streamParser(paths, ({ key, value }) => elements.push({ key, value, place }));
  const attempt = (step: () => void) => {
    try {
      step();
    } catch (error) {
      throw errorIn(path, place, reasonOf(error));
    }
    return elements.splice(0);
  };
  for (const { bytes, line } of piecesOf(path, context)) {
    place = `line ${line}`;
    yield* attempt(() => parser.write(bytes));
  }
  yield* attempt(() => parser.end());
}

function mayBeRounded(value: unknown): boolean {
  if (typeof value === "number") return Math.abs(value) > Number.MAX_SAFE_INTEGER;
  return typeof value === "object" && value !== null && Object.values(value).some(mayBeRounded);
}

/** `JSON.parse` is several times faster than the streaming parser, but rounds long numbers. */
function parseLine(line: string): unknown {
  let value: unknown = JSON.parse(line);
  if (mayBeRounded(value)) {
    const parser = streamParser(["$"], (element) => {
      value = element.value;
    });
    parser.write(Buffer.from(line));
  }
  return value;
}

/** The value on each line that is not blank. */
export function* valuesOfLines(path: string, context: Context): Generator<Placed<unknown>> {
  let text = "";
  let place = "";
  function* finishLine() {
    if (text.trim() === "") return;
    let value: unknown;
    try {
      value = parseLine(text);
    } catch (error) {
      throw errorIn(path, place, reasonOf(error));
    }
    yield { value, place };
  }
  for (const { bytes, line } of piecesOf(path, context)) {
    text += bytes.toString();
    place = `line ${line}`;
    if (text.length > MAX_RECORD_BYTES)
      throw errorIn(path, place, `the line is longer than ${MAX_RECORD_BYTES >> 20} MiB`);
    if (bytes.at(-1) !== LINE_FEED) continue;
    yield* finishLine();
    text = "";
  }
  yield* finishLine();
}

/** The first line that is not blank, or its start. */
export function firstLineOf(path: string, context: Context): string {
  for (const { bytes } of piecesOf(path, context)) {
    const text = bytes.toString().trim();
    if (text !== "") return text;
  }
  throw new UserError(`${path} is empty`);
}
