import { looksLikeSql } from "../../core/front.ts";

/** A command within what a client has sent. */
export interface Located {
  readonly text: string;
  readonly offset: number;
}

/** Each matches a bracket, a semicolon, or the start of something in which those mean nothing. */
const SQL_MARK = /[([)\];'"]|--|\/\*|(?<![\w$])(?:[eE]'|\$(?:[A-Za-z_]\w*)?\$)/g;
const SCRIPT_MARK = /[([{)\]};'"]|<text>|<file>/g;
const COMMENT_MARK = /\/\*|\*\//g;

function after(text: string, from: number, closing: string, hasEscapes = false): number {
  for (let at = text.indexOf(closing, from); at >= 0; at = text.indexOf(closing, at + 1)) {
    let backslashes = 0;
    while (hasEscapes && text[at - 1 - backslashes] === "\\") backslashes++;
    if (backslashes % 2 === 0) return at + closing.length;
  }
  return text.length;
}

function afterComment(text: string, from: number): number {
  COMMENT_MARK.lastIndex = from;
  for (let depth = 1; depth > 0; ) {
    const [mark] = COMMENT_MARK.exec(text) ?? [];
    if (!mark) return text.length;
    depth += mark === "/*" ? 1 : -1;
  }
  return COMMENT_MARK.lastIndex;
}

function afterEscaped(text: string, from: number): number {
  let end = after(text, from, "'", true);
  while (text[end] === "'") end = after(text, end + 1, "'", true);
  return end;
}

/** Where what the mark has begun ends. */
function skip(text: string, mark: string, from: number, isSql: boolean): number {
  if (mark === "--") return after(text, from, "\n");
  if (mark === "/*") return afterComment(text, from);
  if (mark[0] === "<") return after(text, from, `</${mark.slice(1, -1)}--->`);
  return /^e'/i.test(mark) ? afterEscaped(text, from) : after(text, from, mark, !isSql);
}

/** Past blanks, comments and empty commands. */
function startOfCommand(text: string, from: number): number {
  for (let at = from; ; ) {
    const two = text.slice(at, at + 2);
    if (/^[\s;]/.test(two)) at++;
    else if (two === "--" || two[0] === "#") at = after(text, at, "\n");
    else if (two === "/*" && text.includes("*/", at)) at = afterComment(text, at + 2);
    else return at;
  }
}

/** Enough of a command to tell its language. */
const TELLING_LENGTH = 500;

function endOfCommand(text: string, start: number): number {
  if (!text.includes(";", start)) return text.length;
  const isSql = looksLikeSql(text.slice(start, start + TELLING_LENGTH));
  const marks = isSql ? SQL_MARK : SCRIPT_MARK;
  marks.lastIndex = start;
  for (let [found, depth] = [marks.exec(text), 0]; found; found = marks.exec(text)) {
    const [mark] = found;
    if (mark === ";" && depth <= 0) return found.index;
    if ("([{".includes(mark)) depth++;
    else if (")]}".includes(mark)) depth--;
    else if (mark !== ";") marks.lastIndex = skip(text, mark, marks.lastIndex, isSql);
  }
  return text.length;
}

/** Cuts at the semicolons outside brackets, quotes and comments, by the rules of each command's own language. */
export function* commandsIn(text: string): Generator<Located> {
  for (let offset = startOfCommand(text, 0); offset < text.length; ) {
    const end = endOfCommand(text, offset);
    yield { text: text.slice(offset, end), offset };
    offset = startOfCommand(text, end);
  }
}
