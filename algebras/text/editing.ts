import { overloaded, scalar, signature } from "../../core/index.ts";
import { bool, chars, int, string, text } from "../standard/index.ts";
import { offsetAfter } from "./code-points.ts";
import { checkLength, keepingType } from "./shapes.ts";

function concatenate(a: string, b: string): string {
  checkLength(a.length + b.length);
  return a + b;
}

function substring(value: string, from: number, to: number): string | undefined {
  if (from < 1 || from > to) return undefined;
  return value.slice(offsetAfter(value, from - 1), offsetAfter(value, to)) || undefined;
}

const WORD_END = /[ \t-\r.:;+#"$%&/()=?*]/;

function wholeWords(value: string, from: number, to: number): string {
  if (from >= to || to < 0) return "";
  const inWord = (offset: number) => offset >= 0 && offset < value.length && !WORD_END.test(value[offset]);
  let start = offsetAfter(value, Math.max(from, 0));
  let last = offsetAfter(value, to);
  while (inWord(start) && inWord(start - 1)) start--;
  while (inWord(last) && inWord(last + 1)) last++;
  return value.slice(start, last + 1);
}

const isBlank = (code: number): boolean => code === 0x20 || code === 0x09 || code === 0x0a || code === 0x0d;

/** JavaScript's own `trim` takes more, such as the no-break space. */
export function trim(value: string): string {
  let start = 0;
  let end = value.length;
  while (start < end && isBlank(value.charCodeAt(start))) start++;
  while (start < end && isBlank(value.charCodeAt(end - 1))) end--;
  return value.slice(start, end);
}

const NON_ASCII = /[\u0080-\uffff]/;

const toUpper = (value: string): string =>
  NON_ASCII.test(value) ? value.replace(/[a-z]+/g, (run) => run.toUpperCase()) : value.toUpperCase();

export const toLower = (value: string): string =>
  NON_ASCII.test(value) ? value.replace(/[A-Z]+/g, (run) => run.toLowerCase()) : value.toLowerCase();

function replaceAll(value: string, pattern: string, replacement: string): string {
  if (pattern === "") return value;
  // Several times as quick as `split` and `join`.
  let result = "";
  let from = 0;
  for (let at = value.indexOf(pattern); at >= 0; at = value.indexOf(pattern, from)) {
    checkLength(result.length + at - from + replacement.length);
    result += value.slice(from, at) + replacement;
    from = at + pattern.length;
  }
  return concatenate(result, value.slice(from));
}

function replaceRange(value: string, from: number, to: number, replacement: string): string {
  if (substring(value, from, to) === undefined) return value;
  const before = value.slice(0, offsetAfter(value, from - 1));
  return concatenate(concatenate(before, replacement), value.slice(offsetAfter(value, to)));
}

function successor(value: string): string | undefined {
  const last = [...value.slice(-2)].pop();
  if (last === undefined) return value;
  const code = last.codePointAt(0) as number;
  if (code === 0x10ffff) return undefined;
  // The codes of surrogates are no characters.
  return value.slice(0, -last.length) + String.fromCodePoint(code === 0xd7ff ? 0xe000 : code + 1);
}

function fileExtension(path: string, onlyAfterDot = false): string {
  const at = Math.max(path.lastIndexOf("."), path.lastIndexOf("/"), path.lastIndexOf("\\"));
  return onlyAfterDot && path[at] !== "." ? "" : path.slice(at + 1);
}

export const editingOperators = [
  overloaded({
    name: "+",
    help: "The two joined; a text if either is one.",
    example: ["\"sun\" + 'set'", "'sunset'"],
    overloads: [signature([string, string], string, concatenate), signature([chars, chars], text, concatenate)],
  }),
  scalar({
    name: "substr",
    help: "The characters between two positions, from 1 and inclusive; undefined if there are none.",
    example: ['substr("planet", 2, 5)', '"lane"'],
    args: [chars, int, int],
    result: string,
    run: substring,
  }),
  scalar({
    name: "subtext",
    help: "Like substr, as a text.",
    example: ["subtext('planet', 4, 9)", "'net'"],
    args: [text, int, int],
    result: text,
    run: substring,
  }),
  overloaded({
    name: "substrw",
    syntax: "_ op[_, _]",
    help: "The characters between two positions, from 0 and inclusive, widened to whole words.",
    example: ['"one two three" substrw[5, 9]', '"two three"'],
    overloads: chars.map((type) => signature([type, int, int], type, wholeWords)),
  }),
  overloaded({
    name: "trim",
    help: "Removes blanks, tabs and line ends from both ends.",
    example: ['trim(" a b ")', '"a b"'],
    overloads: keepingType(trim),
  }),
  overloaded({
    name: "toupper",
    help: "Turns a to z into capitals.",
    example: ['toupper("Köln")', '"KöLN"'],
    overloads: keepingType(toUpper),
  }),
  overloaded({
    name: "tolower",
    help: "Turns A to Z into small letters.",
    example: ['tolower("OK")', '"ok"'],
    overloads: keepingType(toLower),
  }),
  overloaded({
    name: "replace",
    help: "Replaces every occurrence of a pattern, or the characters between two positions.",
    example: ['replace("1,2,3", ",", "; ")', "'1; 2; 3'"],
    overloads: [
      signature([chars, chars, chars], text, replaceAll),
      signature([chars, int, int, chars], text, replaceRange),
    ],
  }),
  scalar({
    name: "++",
    syntax: "_ op",
    help: "Adds 1 to the code of the last character.",
    example: ['"A1" ++', '"A2"'],
    args: [string],
    result: string,
    run: successor,
  }),
  overloaded({
    name: "fileExtension",
    help: "What follows the last dot, slash or backslash; with TRUE, only what follows a dot.",
    example: ['fileExtension("data/towns.csv")', '"csv"'],
    overloads: [...keepingType(fileExtension), ...chars.map((type) => signature([type, bool], type, fileExtension))],
  }),
  overloaded({
    name: "maskBackslash",
    syntax: "_ op",
    help: "Doubles every backslash.",
    example: ["length(char(92) maskBackslash)", "2"],
    overloads: keepingType((value) => replaceAll(value, "\\", "\\\\")),
  }),
];
