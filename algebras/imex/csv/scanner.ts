import { BATCH_ROWS } from "../../../core/index.ts";
import { BadEncoding, type Chunks, LINE_FEED, RETURN } from "../io/chunks.ts";
import { errorIn } from "../io/files.ts";
import { MAX_RECORD_BYTES, TextWindow } from "../io/text-window.ts";
import { Records } from "./records.ts";

export interface Dialect {
  /** Each separates fields; the first that fits counts. */
  readonly separators: readonly string[];
  /** A line that starts with one of these is ignored. */
  readonly comments: readonly string[];
  /** Where a `"` opens quotes. */
  readonly quotes: "nowhere" | "anywhere" | "fieldStart";
  /** So many lines at the start are ignored, whatever they hold. */
  readonly skip: number;
  /** Notes which fields were quoted, counts blank ones at the end, and takes an empty line for a record of one field. */
  readonly isExact?: boolean;
  /** A backslash keeps the next character from separating fields. Both stay in the field. */
  readonly hasBackslashes?: boolean;
}

/** A batch ends early once its text is this long, or its records have this many fields. */
const BATCH_BYTES = 4 << 20;
const BATCH_FIELDS = 1 << 20;
export const QUOTE = 34;
export const BLANK = 32;
const BACKSLASH = 92;
const INCOMPLETE = -1;

// What a byte means to the scan of plain records.
const DATA = 0;
const SEPARATOR = 1;
const LINE_END = 2;
const SPECIAL = 3;

/** Cuts a text into records and fields. Empty lines are no records. */
export function* scanRecords(
  chunks: Chunks,
  path: string,
  dialect: Dialect,
  width: number,
  firstLine = 1,
): Generator<Records> {
  const window = new TextWindow(chunks);
  const records = new Records(width, Math.min(BATCH_ROWS, Math.ceil(BATCH_FIELDS / width)));
  const scanner = new Scanner(window, records, path, dialect, firstLine);
  try {
    for (let more = true; more; ) {
      try {
        more = scanner.fill();
      } finally {
        // Also before a failure: the consumer may never ask for more.
        records.bytes = window.bytes;
        records.words = window.words;
        if (records.count > 0) yield records;
      }
    }
  } finally {
    window.close();
  }
}

export const encoded = (texts: readonly string[]): Buffer[] => texts.map((text) => Buffer.from(text));

/** The length of the text that stands at this place, if it is one of these; else 0. */
export function lengthOfMatch(bytes: Buffer, at: number, candidates: readonly Buffer[]): number {
  for (const candidate of candidates) {
    let matched = 0;
    while (matched < candidate.length && bytes[at + matched] === candidate[matched]) matched++;
    if (matched === candidate.length) return matched;
  }
  return 0;
}

class Scanner {
  readonly #meanings = new Uint8Array(256);
  readonly #separators: readonly Buffer[];
  readonly #comments: readonly Buffer[];
  #position = 0;
  #line: number;
  /** The first line's end tells whether a carriage return alone ends lines in this file. */
  #returnEndsLines: boolean | undefined;

  constructor(
    private readonly window: TextWindow,
    private readonly records: Records,
    private readonly path: string,
    private readonly dialect: Dialect,
    firstLine: number,
  ) {
    this.#line = firstLine;
    // Only files whose lines end with a line feed are read in stretches.
    if (firstLine > 1) this.#returnEndsLines = false;
    this.#separators = encoded(dialect.separators);
    this.#comments = encoded(dialect.comments);
    for (const bytes of this.#separators) this.#meanings[bytes[0]] = SEPARATOR;
    for (const bytes of this.#separators) if (bytes.length > 1) this.#meanings[bytes[0]] = SPECIAL;
    if (dialect.quotes !== "nowhere") this.#meanings[QUOTE] = SPECIAL;
    if (dialect.hasBackslashes) this.#meanings[BACKSLASH] = SPECIAL;
    if (dialect.isExact) records.quoted = new Uint8Array(records.capacity * records.width);
    this.#meanings[LINE_FEED] = this.#meanings[RETURN] = LINE_END;
  }

  /** Replaces the records by the next ones; false if they are the last. */
  fill(): boolean {
    const { window, records } = this;
    window.drop(this.#position);
    this.#position = records.count = 0;
    records.quoted?.fill(0);
    while (records.count < records.capacity && (this.#position < BATCH_BYTES || records.count === 0)) {
      if (this.#position === window.end && window.finished) return false;
      const next = this.#position === window.end ? INCOMPLETE : this.#scanLine(this.#position);
      if (next === INCOMPLETE) this.#readMore();
      else this.#position = next;
    }
    return true;
  }

  #readMore(): void {
    const pending = this.window.end - this.#position;
    if (this.window.finished) this.#fail("a quote is opened and never closed");
    if (pending > MAX_RECORD_BYTES) {
      this.#fail(`the record is longer than ${MAX_RECORD_BYTES >> 20} MiB`, "a quote may have been left open");
    }
    if (this.records.count === 0 && this.#position > 0) {
      this.window.drop(this.#position);
      this.#position = 0;
    }
    try {
      this.window.extend(pending);
    } catch (error) {
      if (error instanceof BadEncoding) this.#fail(error.message, error.hint);
      throw error;
    }
  }

  #fail(problem: string, hint?: string): never {
    throw errorIn(this.path, `line ${this.#line}`, problem, hint);
  }

  /** Each of the scans gives the start of the next line. */
  #scanLine(start: number): number {
    const { bytes } = this.window;
    const ignored =
      this.#line <= this.dialect.skip ||
      (this.#meanings[bytes[start]] === LINE_END &&
        this.#lineEndLength(start) > 0 &&
        !(this.dialect.isExact && this.records.width === 1)) ||
      lengthOfMatch(bytes, start, this.#comments) > 0;
    return ignored ? this.#skipLine(start) : this.#scanPlain(start);
  }

  /** How many bytes at this place end a line; 0 if they do not. */
  #lineEndLength(at: number): number {
    const { bytes, end } = this.window;
    if (bytes[at] !== RETURN && bytes[at] !== LINE_FEED) return 0;
    // The line feed behind the window makes a return at its very end count as half of a line end.
    const length = bytes[at] === LINE_FEED ? 1 : bytes[at + 1] === LINE_FEED ? 2 : 0;
    if (at + length <= end) this.#returnEndsLines ??= length === 0;
    return length || Number(this.#returnEndsLines);
  }

  #skipLine(start: number): number {
    let at = start;
    while (this.#lineEndLength(at) === 0) at++;
    at += this.#lineEndLength(at);
    if (at > this.window.end) return INCOMPLETE;
    this.#line++;
    return at;
  }

  #scanPlain(start: number): number {
    const { bytes, end } = this.window;
    const { offsets, width, count } = this.records;
    const meanings = this.#meanings;
    const first = count * (width + 1);
    let fields = 0;
    let at = start;
    let meaning: number;
    do {
      if (fields <= width) offsets[first + fields] = at;
      fields++;
      do meaning = meanings[bytes[at++]];
      while (meaning === DATA);
    } while (meaning === SEPARATOR);
    const lineEnd = this.#lineEndLength(at - 1);
    if (lineEnd === 0) return this.#scanQuoted(start);
    if (at - 1 + lineEnd > end) return INCOMPLETE;
    this.#accept(fields, at, 1, true);
    return at - 1 + lineEnd;
  }

  /** Scans any record. It is unquoted in place, so a first pass finds out whether it is complete. */
  #scanQuoted(start: number): number {
    return this.#unquote(start, false) === INCOMPLETE ? INCOMPLETE : this.#unquote(start, true);
  }

  #unquote(start: number, inPlace: boolean): number {
    const { bytes, end } = this.window;
    const { offsets, width, count, quoted } = this.records;
    const meanings = this.#meanings;
    const anywhere = this.dialect.quotes === "anywhere";
    const first = count * (width + 1);
    let fields = 1;
    let lines = 1;
    let out = start;
    let fieldStart = start;
    let onlyBlanks = true;
    for (let at = start; at < end; ) {
      const byte = bytes[at];
      const meaning = meanings[byte];
      if (meaning === LINE_END && this.#lineEndLength(at) > 0) {
        at += this.#lineEndLength(at);
        if (inPlace) this.#accept(fields, out + 1, lines, false);
        return at > end ? INCOMPLETE : at;
      }
      const separator = meaning === DATA ? 0 : lengthOfMatch(bytes, at, this.#separators);
      if (separator > 0) {
        at += separator;
        if (inPlace) bytes[out] = BLANK;
        fieldStart = ++out;
        if (fields <= width) offsets[first + fields] = out;
        fields++;
        onlyBlanks = true;
      } else if (byte === QUOTE && meaning === SPECIAL && (anywhere || onlyBlanks)) {
        if (!anywhere) out = fieldStart;
        if (quoted && inPlace && fields <= width) quoted[count * width + fields - 1] = 1;
        for (at++; at < end && (bytes[at] !== QUOTE || bytes[++at] === QUOTE); at++, out++) {
          if (bytes[at] === (this.#returnEndsLines ? RETURN : LINE_FEED)) lines++;
          if (inPlace) bytes[out] = bytes[at];
        }
        if (!anywhere) at = this.#endOfQuotedField(at);
      } else if (byte === BACKSLASH && this.dialect.hasBackslashes && meanings[bytes[at + 1]] !== LINE_END) {
        if (inPlace) bytes.copyWithin(out, at, at + 2);
        at += 2;
        out += 2;
      } else {
        if (inPlace) bytes[out] = byte;
        onlyBlanks &&= byte === BLANK;
        at++;
        out++;
      }
    }
    return INCOMPLETE;
  }

  #endOfQuotedField(afterQuote: number): number {
    const { bytes } = this.window;
    let at = afterQuote;
    while (bytes[at] === BLANK && this.#meanings[BLANK] === DATA) at++;
    if (this.#lineEndLength(at) > 0 || lengthOfMatch(bytes, at, this.#separators) > 0) return at;
    return this.#fail("text follows a closing quote", 'within quotes, a quote is written twice: ""');
  }

  #holdsNothing(start: number, end: number, hasSeparators: boolean): boolean {
    const { bytes } = this.window;
    for (let at = start; at < end; at++) {
      if (bytes[at] > BLANK && !(hasSeparators && this.#meanings[bytes[at]] === SEPARATOR)) return false;
    }
    return true;
  }

  /** Unquoting leaves blanks in the place of separators. */
  #accept(fields: number, endOffset: number, lines: number, hasSeparators: boolean): void {
    const { records } = this;
    const first = records.count * (records.width + 1);
    for (let field = fields; field <= records.width; field++) {
      records.offsets[first + field] = endOffset + field - fields;
    }
    const trailing =
      fields > records.width &&
      !this.dialect.isExact &&
      this.#holdsNothing(records.offsets[first + records.width], endOffset - 1, hasSeparators);
    records.fieldCounts[records.count] = trailing ? records.width : fields;
    records.lines[records.count++] = this.#line;
    this.#line += lines;
  }
}
