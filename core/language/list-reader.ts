import { readFileSync } from "node:fs";
import { messageOf, type Span, UserError } from "../errors.ts";
import { userFile } from "../scopes/access.ts";
import { MAX_DEPTH, MAX_TEXT_LENGTH, TOO_DEEP } from "./limits.ts";
import { QUALIFIER } from "./names.ts";
import { type NestedList, RealAtom, StringAtom, TextAtom } from "./nested-list.ts";
import { locateItems } from "./positions.ts";

const [SPACE, QUOTE, APOSTROPHE, OPEN, CLOSE, PLUS, MINUS, DOT, ZERO, LESS, UNDERSCORE] = [..." \"'()+-.0<_"].map((c) =>
  c.charCodeAt(0),
);
const BACKSLASH = 92;
const BACKQUOTE = 96;
const END = -1;
/** Enough to tell any token from its beginning. */
const LOOKAHEAD = 8;
const POWERS_OF_TEN = Array.from({ length: 23 }, (_, exponent) => Number(`1e${exponent}`));

const isDigit = (code: number): boolean => code >= 48 && code <= 57;
const isLetter = (code: number): boolean => (code | 32) >= 97 && (code | 32) <= 122;
const isWordPart = (code: number): boolean => isLetter(code) || isDigit(code) || code === UNDERSCORE;
const isSymbolPart = (code: number): boolean =>
  code > SPACE && !isWordPart(code) && code !== QUOTE && code !== APOSTROPHE && code !== OPEN && code !== CLOSE;

/** Text that arrives in pieces. */
export interface TextSource {
  /** For messages. */
  readonly name: string;
  /** Undefined at the end. */
  next(): string | undefined;
}

/** The text is not a nested list, so that reading cannot go on. */
export class MalformedList extends UserError {}

/**
 * Reads nested lists from a string or a source. `read` takes a whole element; `enter` and `leave` step through a list
 * that is too large for that. Only what has not been read yet is kept of a source.
 */
export class ListReader {
  #text: string;
  #at: number;
  readonly #source: TextSource | undefined;
  #exhausted: boolean;
  #linesDropped = 0;
  readonly #locate: boolean;
  readonly #files: boolean;

  /** With `locate`, lists remember where their items stand in the string. Without `files`, `<file>` is refused. */
  constructor(input: string | TextSource, { start = 0, locate = false, files = true } = {}) {
    this.#text = typeof input === "string" ? input : "";
    this.#source = typeof input === "string" ? undefined : input;
    this.#exhausted = typeof input === "string";
    this.#at = start;
    this.#locate = locate;
    this.#files = files;
  }

  /** The position in a string. */
  get offset(): number {
    return this.#at;
  }

  /** Such as `dump.txt:12`, for messages about what was read last. */
  get place(): string {
    return `${this.#source?.name}:${this.#linesDropped + countLines(this.#text, this.#at) + 1}`;
  }

  read(): NestedList {
    return this.#element(this.#peek(), 1);
  }

  /** Steps into the next element if that is a list. */
  enter(): boolean {
    return this.#take(OPEN);
  }

  /** Steps out of the list if it has no more elements. */
  leave(): boolean {
    return this.#take(CLOSE);
  }

  /** Leaves the list without keeping its remaining elements. */
  skipRest(): void {
    for (let depth = 1; depth > 0; ) {
      if (this.enter()) depth++;
      else if (this.leave()) depth--;
      else this.read();
    }
  }

  expectEnd(): void {
    const code = this.#peek();
    if (code !== END) this.fail(code === CLOSE ? "this ) closes nothing" : "expected nothing more after the list");
  }

  fail(message: string, length = 1): never {
    if (this.#source) throw new MalformedList(`${this.place}: ${message}`);
    throw new MalformedList(message, { span: { start: this.#at, end: this.#at + length } });
  }

  #take(code: number): boolean {
    if (this.#peek() !== code) return false;
    this.#at++;
    return true;
  }

  /** Skips blanks and comments, and gives the first character of the next token. */
  #peek(): number {
    for (;;) {
      const text = this.#text;
      let at = this.#at;
      while (at < text.length && text.charCodeAt(at) <= SPACE && text.charCodeAt(at) >= 9) at++;
      this.#at = at;
      if (at + LOOKAHEAD > text.length && this.#refill()) continue;
      if (at >= text.length) return END;
      const code = text.charCodeAt(at);
      if (code !== UNDERSCORE || text[at + 1] !== "!") return code;
      this.#delimited(2, "!_", false);
    }
  }

  /** Drops what has been read and at least doubles the rest, so that rescanning a long atom stays linear. */
  #refill(): boolean {
    if (this.#exhausted) return false;
    const pieces = [this.#text.slice(this.#at)];
    if (pieces[0].length > MAX_TEXT_LENGTH) this.fail(`an atom is longer than ${MAX_TEXT_LENGTH} characters`);
    for (let wanted = Math.min(pieces[0].length, MAX_TEXT_LENGTH / 4); wanted >= 0 && !this.#exhausted; ) {
      const piece = this.#source?.next();
      if (piece === undefined) this.#exhausted = true;
      else wanted -= pieces[pieces.push(piece) - 1].length;
    }
    this.#linesDropped += countLines(this.#text, this.#at);
    this.#text = pieces.join("");
    this.#at = 0;
    return true;
  }

  #element(code: number, depth: number): NestedList {
    if (code === OPEN) return this.#list(depth);
    if (code === QUOTE) return new StringAtom(this.#delimited(1, '"', true));
    if (code === APOSTROPHE) return new TextAtom(this.#delimited(1, "'", true));
    if (isLetter(code)) {
      const word = this.#run(isWordPart);
      if (this.#text.startsWith("::", this.#at) && `${word}::` === QUALIFIER) return this.#qualifiedName();
      return word === "TRUE" ? true : word === "FALSE" ? false : word;
    }
    if (code === BACKQUOTE && isLetter(this.#text.charCodeAt(this.#at + 1)))
      return this.#run((next) => isWordPart(next) || next === BACKQUOTE);
    if (startsNumber(this.#text, this.#at)) return this.#number();
    if (code === LESS && this.#text.startsWith("<text>", this.#at)) {
      return new TextAtom(this.#delimited(6, "</text--->", true));
    }
    if (code === LESS && this.#text.startsWith("<file>", this.#at)) return this.#file();
    if (isSymbolPart(code)) return this.#run(isSymbolPart);
    if (code === END) return this.fail(depth > 1 ? "a ) is missing at the end" : "expected a list, but found the end");
    return this.fail(`unexpected ${JSON.stringify(this.#text[this.#at])}`);
  }

  #qualifiedName(): string {
    this.#at += 2;
    return isLetter(this.#peek()) ? QUALIFIER + this.#run(isWordPart) : this.fail(`expected a name after ${QUALIFIER}`);
  }

  #list(depth: number): NestedList {
    if (depth > MAX_DEPTH) this.fail(`the list is ${TOO_DEEP}`);
    const items: NestedList[] = [];
    const spans: Span[] | undefined = this.#locate ? [] : undefined;
    this.#at++;
    for (let code = this.#peek(); code !== CLOSE; code = this.#peek()) {
      const start = this.#at;
      items.push(this.#element(code, depth + 1));
      spans?.push({ start, end: this.#at });
    }
    this.#at++;
    return spans ? locateItems(items, spans) : items;
  }

  #run(isPart: (code: number) => boolean): string {
    const text = this.#text;
    const start = this.#at;
    let at = start + 1;
    while (at < text.length && isPart(text.charCodeAt(at))) at++;
    if (at === text.length && this.#refill()) return this.#run(isPart);
    this.#at = at;
    return text.slice(start, at);
  }

  #number(): NestedList {
    const text = this.#text;
    const start = this.#at;
    const sign = text.charCodeAt(start);
    let at = sign === MINUS || sign === PLUS ? start + 1 : start;
    let digits = 0;
    let point = -1;
    let code = END;
    for (; at < text.length; at++) {
      code = text.charCodeAt(at);
      if (isDigit(code)) digits = digits * 10 + (code - ZERO);
      else if (code === DOT && point < 0) point = at;
      else break;
    }
    const scaled = (code | 32) === 101;
    if (scaled) {
      EXPONENT.lastIndex = at;
      if (EXPONENT.test(text)) at = EXPONENT.lastIndex;
    }
    if (at + LOOKAHEAD > text.length && this.#refill()) return this.#number();
    code = at < text.length ? text.charCodeAt(at) : END;
    if (isWordPart(code) || code === DOT || code === MINUS || code === PLUS) {
      this.fail(`${text.slice(start, at + 1)} is not a number`, at + 1 - start);
    }
    this.#at = at;
    const decimals = point < 0 ? 0 : at - point - 1;
    // Both operands are exact, so the one division rounds correctly.
    const exact = !scaled && digits <= Number.MAX_SAFE_INTEGER && decimals < POWERS_OF_TEN.length;
    const value = exact ? (sign === MINUS ? -digits : digits) / POWERS_OF_TEN[decimals] : Number(text.slice(start, at));
    return scaled || point >= 0 || sign === PLUS ? new RealAtom(value) : value + 0;
  }

  /** The content up to `close`. With `escapes`, a backslash protects `close` or another backslash. */
  #delimited(openLength: number, close: string, escapes: boolean): string {
    const text = this.#text;
    const start = this.#at + openLength;
    let end = text.indexOf(close, start);
    while (escapes && end > start && isEscaped(text, start, end)) end = text.indexOf(close, end + 1);
    if (end < 0) {
      if (this.#refill()) return this.#delimited(openLength, close, escapes);
      this.fail(`the closing ${close} is missing for what starts here`, openLength);
    }
    this.#at = end + close.length;
    const content = text.slice(start, end);
    return escapes && content.includes("\\") ? content.replace(ESCAPES[close], "$1") : content;
  }

  #file(): TextAtom {
    if (!this.#files) this.fail("a <file> cannot be read from here");
    const path = this.#delimited(6, "</file--->", false);
    const found = userFile(path);
    try {
      return new TextAtom(readFileSync(found, "base64"));
    } catch (error) {
      return this.fail(`cannot read ${path}: ${messageOf(error)}`);
    }
  }
}

const EXPONENT = /[eE][-+]?\d+/y;
const ESCAPES: Record<string, RegExp> = { '"': /\\(["\\])/g, "'": /\\(['\\])/g, "</text--->": /\\(<\/text--->|\\)/g };

function isEscaped(text: string, start: number, at: number): boolean {
  let first = at;
  while (first > start && text.charCodeAt(first - 1) === BACKSLASH) first--;
  return (at - first) % 2 === 1;
}

function startsNumber(text: string, start: number): boolean {
  const first = text.charCodeAt(start);
  const at = first === MINUS || first === PLUS ? start + 1 : start;
  return isDigit(text.charCodeAt(text.charCodeAt(at) === DOT ? at + 1 : at));
}

function countLines(text: string, end: number): number {
  let lines = 0;
  for (let at = text.indexOf("\n"); at >= 0 && at < end; at = text.indexOf("\n", at + 1)) lines++;
  return lines;
}

/**
 * The one list or atom that the text holds. Throws a UserError if it holds anything else.
 * Text that is data, rather than part of a script, should be read with `files: false`.
 */
export function readList(text: string, { files = true } = {}): NestedList {
  const reader = new ListReader(text, { files });
  try {
    const list = reader.read();
    reader.expectEnd();
    return list;
  } catch (error) {
    // A span would be taken for a place in the running command.
    if (error instanceof MalformedList) throw new UserError(`${error.message} (at character ${reader.offset + 1})`);
    throw error;
  }
}
