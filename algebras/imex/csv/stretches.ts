// Where the records of a CSV file start. This follows quotes exactly as the scanner does.
import { byteOrderMarkIn, LINE_FEED } from "../io/chunks.ts";
import { fileCutter } from "../io/stretches.ts";
import { BLANK, type Dialect, encoded, lengthOfMatch, QUOTE } from "./scanner.ts";

function start(head: Buffer, { skip, separators }: Dialect): number | undefined {
  const returnEndsLines = /\r[^\n]/.test(head.toString("latin1"));
  if (returnEndsLines || !head.includes(LINE_FEED) || separators.some((each) => /["\r\n]/.test(each))) return undefined;
  let at = byteOrderMarkIn(head);
  for (let line = 0; line < skip; line++) {
    at = head.indexOf(LINE_FEED, at) + 1;
    if (at === 0) return undefined;
  }
  return at;
}

function startsField(bytes: Buffer, quote: number, record: number, separators: readonly Buffer[]): boolean {
  for (let at = quote; at !== record; at--) {
    for (const separator of separators) {
      let matched = 0;
      while (matched < separator.length && bytes[at - 1 - matched] === separator[separator.length - 1 - matched])
        matched++;
      if (matched === separator.length) return true;
    }
    if (bytes[at - 1] !== BLANK) return false;
  }
  return true;
}

function follow(bytes: Buffer, isWithin: boolean, dialect: Dialect): [number, boolean] {
  let first = isWithin ? -1 : 0;
  if (dialect.quotes === "nowhere" || !bytes.includes(QUOTE)) return [first, isWithin];
  const [separators, comments] = [encoded(dialect.separators), encoded(dialect.comments)];
  const anywhere = dialect.quotes === "anywhere";
  let [record, isQuoted] = [first, isWithin];
  for (let at = 0; at < bytes.length; at++) {
    const byte = bytes[at];
    if (byte > QUOTE) continue;
    if (byte === LINE_FEED && !isQuoted) {
      record = at + 1;
      if (first < 0) first = record;
    } else if (byte === QUOTE && isQuoted) {
      if (bytes[at + 1] === QUOTE) at++;
      else isQuoted = false;
    } else if (byte === QUOTE && (record < 0 || lengthOfMatch(bytes, record, comments) === 0)) {
      isQuoted = anywhere || startsField(bytes, at, record, separators);
    }
  }
  return [first, isQuoted];
}

export const csvStretches = fileCutter<Dialect>("imex.csv", {
  start,
  cutIn: (bytes) => bytes.indexOf(LINE_FEED) + 1 || -1,
  follow,
});
