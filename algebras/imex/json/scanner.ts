import { type Context, UserError } from "../../../core/index.ts";
import type { Placed } from "../inference/rows.ts";
import { BadEncoding, LINE_FEED, RETURN, type Stretch, textChunks } from "../io/chunks.ts";
import { errorIn, excerpt } from "../io/files.ts";
import { MAX_RECORD_BYTES, TextWindow } from "../io/text-window.ts";
import {
  BadJson,
  CLOSE_ARRAY,
  CLOSE_OBJECT,
  COLON,
  COMMA,
  INCOMPLETE,
  notJson,
  OPEN_ARRAY,
  OPEN_OBJECT,
  parseFound,
  QUOTE,
  ValueFinder,
} from "./parsing.ts";

/** Stands before each text of a JSON text sequence (RFC 7464). */
const RECORD_SEPARATOR = 0x1e;
const [BLANK, TAB] = Buffer.from(" \t");

/** Walks through the outer arrays and objects of a file, and holds only one of the values within them at a time. */
export class JsonScanner {
  readonly #window: TextWindow;
  readonly #finder = new ValueFinder();
  #position = 0;
  #dropped = 0;
  #line: number;
  private readonly path: string;

  constructor(stretch: Stretch, context: Context) {
    [this.path, this.#line] = [stretch.path, stretch.line];
    this.#window = new TextWindow(textChunks(stretch, context));
  }

  get place(): string {
    return `line ${this.#line}`;
  }

  /** How many bytes lie behind. */
  get offset(): number {
    return this.#dropped + this.#position;
  }

  /** The next byte that is no white space; undefined at the end. */
  peek(): number | undefined {
    const window = this.#window;
    do {
      for (; this.#position < window.end; this.#position++) {
        const byte = window.bytes[this.#position];
        if (byte === LINE_FEED) this.#line += Number(!window.finished || this.#position < window.end - 1);
        else if (byte !== BLANK && byte !== RETURN && byte !== TAB && byte !== RECORD_SEPARATOR) return byte;
      }
    } while (this.#readMore());
    return undefined;
  }

  /** A value's place is the line on which it starts. */
  value(): Placed<unknown> {
    const window = this.#window;
    const first = this.peek();
    const { place } = this;
    try {
      for (;;) {
        const start = this.#position;
        const end = this.#finder.endOf(window.bytes, start, window.end);
        if (end === start) throw this.#unexpected(first, "a value");
        this.checkSize((end === INCOMPLETE ? window.end : end) - start);
        if (end === INCOMPLETE) {
          if (!this.#readMore()) throw notJson("the text ends too early");
          continue;
        }
        const value = parseFound(window.bytes.toString("utf8", start, end));
        this.#position = end;
        this.#line += this.#finder.lines;
        return { value, place };
      }
    } catch (error) {
      throw error instanceof BadJson ? this.#placed(error) : error;
    }
  }

  /** The elements of the array that comes next. */
  *elements(): Generator<Placed<unknown>> {
    for (const _ of this.#items(OPEN_ARRAY, CLOSE_ARRAY)) yield this.value();
  }

  /** The keys of the object that comes next. The caller reads the value of each. */
  *keys(): Generator<string> {
    for (const _ of this.#items(OPEN_OBJECT, CLOSE_OBJECT)) {
      if (this.peek() !== QUOTE) throw this.#placed(this.#unexpected(this.peek(), "a key in quotes"));
      const key = this.value().value as string;
      this.#expect(COLON);
      yield key;
    }
  }

  checkSize(bytes: number): void {
    if (bytes <= MAX_RECORD_BYTES) return;
    const problem = `the value is longer than ${MAX_RECORD_BYTES >> 20} MiB`;
    throw errorIn(this.path, this.place, problem, "a bracket may have been left open");
  }

  close(): void {
    this.#window.close();
  }

  *#items(open: number, close: number): Generator<void> {
    this.#expect(open);
    for (let first = true; this.peek() !== close; first = false) {
      if (!first) this.#expect(COMMA);
      yield;
    }
    this.#position++;
  }

  #expect(byte: number): void {
    const found = this.peek();
    if (found !== byte) throw this.#placed(this.#unexpected(found, excerpt(String.fromCharCode(byte))));
    this.#position++;
  }

  #unexpected(found: number | undefined, wanted: string): BadJson {
    if (found === undefined) return notJson("the text ends too early");
    const [character] = this.#window.bytes.toString("utf8", this.#position, this.#position + 4);
    return notJson(`expected ${wanted}, but found ${excerpt(character)}`);
  }

  #placed({ message, linesDown }: BadJson): UserError {
    return errorIn(this.path, `line ${this.#line + linesDown}`, message);
  }

  /** Doubles what is pending, so that a long value is not scanned often. False at the end of the text. */
  #readMore(): boolean {
    const window = this.#window;
    if (window.finished) return false;
    window.drop(this.#position);
    this.#dropped += this.#position;
    this.#position = 0;
    try {
      window.extend(Math.min(window.end, MAX_RECORD_BYTES + 1 - window.end));
    } catch (error) {
      if (!(error instanceof BadEncoding)) throw error;
      const linesDown = window.bytes.subarray(0, window.end).filter((byte) => byte === LINE_FEED).length;
      throw errorIn(this.path, `line ${this.#line + linesDown}`, error.message, error.hint);
    }
    return true;
  }
}

/** The elements of a file's arrays if it starts with one; else what `read` makes of each of its texts. */
export function* valuesIn(
  stretch: Stretch,
  context: Context,
  read = (scanner: JsonScanner): Iterable<Placed<unknown>> => [scanner.value()],
): Generator<Placed<unknown>> {
  const scanner = new JsonScanner(stretch, context);
  try {
    const first = scanner.peek();
    if (first === undefined) throw new UserError(`${stretch.path} is empty`);
    do yield* first === OPEN_ARRAY ? scanner.elements() : read(scanner);
    while (scanner.peek() !== undefined);
  } finally {
    scanner.close();
  }
}
