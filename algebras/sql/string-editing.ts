import { scalar, UserError } from "../../core/index.ts";
import { chars, int, string } from "../standard/index.ts";
import { checkLength, countCharacters, hasSurrogates, offsetAfter } from "../text/index.ts";
import { lowerCase, upperCase } from "./strings.ts";

const firstOf = (value: string, count: number): string => value.slice(0, offsetAfter(value, Math.max(count, 0)));

function repeat(value: string, times: number): string {
  checkLength(value.length * times);
  return value.repeat(Math.max(times, 0));
}

const padding = (name: string, side: "left" | "right", result: string) =>
  scalar({
    name,
    help: `The value filled up to that length on the ${side}, or cut off after it.`,
    example: [`${name}("7", 3, "0")`, `"${result}"`],
    args: [chars, int, chars],
    result: string,
    run(value, length, fill) {
      const missing = length - countCharacters(value);
      if (missing <= 0 || fill === "") return firstOf(value, length);
      const filler = firstOf(repeat(fill, Math.ceil(missing / countCharacters(fill))), missing);
      return side === "left" ? filler + value : value + filler;
    },
  });

function splitPart(value: string, separator: string, number: number): string {
  if (number === 0) throw new UserError("the number of a part cannot be zero");
  if (separator === "") return Math.abs(number) === 1 ? value : "";
  if (number < 0) return value.split(separator).at(number) ?? "";
  let start = 0;
  for (let left = number; left > 1; left--) {
    const found = value.indexOf(separator, start);
    if (found < 0) return "";
    start = found + separator.length;
  }
  const end = value.indexOf(separator, start);
  return value.slice(start, end < 0 ? undefined : end);
}

function translate(value: string, from: string, to: string): string {
  const [olds, news] = hasSurrogates(from + to) ? [[...from], [...to]] : [from, to];
  let result = "";
  for (const character of value) {
    const at = olds.indexOf(character);
    result += at < 0 ? character : (news[at] ?? "");
  }
  return result;
}

/** PostgreSQL's words that cannot be a name without quotes. */
const KEYWORDS = new Set(
  `all analyse analyze and any array as asc asymmetric authorization between bigint binary bit boolean both case cast char
  character check coalesce collate collation column concurrently constraint create cross current_catalog current_date
  current_role current_schema current_time current_timestamp current_user dec decimal default deferrable desc distinct do
  else end except exists extract false fetch float for foreign freeze from full grant greatest group grouping having ilike
  in initially inner inout int integer intersect interval into is isnull join lateral leading least left like limit
  localtime localtimestamp national natural nchar none normalize not notnull null nullif numeric offset on only or order
  out outer overlaps overlay placing position precision primary real references returning right row select session_user
  setof similar smallint some substring symmetric table tablesample then time timestamp to trailing treat trim true union
  unique user using values varchar variadic verbose when where window with`.split(/\s+/),
);

function quoted(value: string, mark: string): string {
  if (mark === '"' && /^[a-z_][a-z\d_]*$/.test(value) && !KEYWORDS.has(value)) return value;
  const text = mark + value.replaceAll(mark, mark + mark) + mark;
  return mark === "'" && value.includes("\\") ? `E${text.replaceAll("\\", "\\\\")}` : text;
}

export const stringEditingOperators = [
  padding("sqllpad", "left", "007"),
  padding("sqlrpad", "right", "700"),
  scalar({
    name: "sqlrepeat",
    help: "The value that many times.",
    example: ['sqlrepeat("co", 2)', '"coco"'],
    args: [chars, int],
    result: string,
    run: repeat,
  }),
  scalar({
    name: "sqlreverse",
    help: "The characters from the last to the first.",
    example: ['sqlreverse("cocoa")', '"aococ"'],
    args: [chars],
    result: string,
    run: (value) => [...value].reverse().join(""),
  }),
  scalar({
    name: "sqlinitcap",
    help: "Each run of letters and digits with a capital first and lower case after it.",
    example: ['sqlinitcap("new YORK")', '"New York"'],
    args: [chars],
    result: string,
    run: (value) =>
      value.replace(/([\p{L}\p{Nd}])([\p{L}\p{Nd}]*)/gu, (_, first, rest) => upperCase(first) + lowerCase(rest)),
  }),
  scalar({
    name: "sqlsplitpart",
    help: "The piece with that number between the separators; a negative one counts from the end.",
    example: ['sqlsplitpart("a,b,c", ",", 2)', '"b"'],
    args: [chars, chars, int],
    result: string,
    run: splitPart,
  }),
  scalar({
    name: "sqltranslate",
    help: "Each character that occurs in the second becomes the one at that place in the third, or is dropped.",
    example: ['sqltranslate("cocoa", "oa", "u")', '"cucu"'],
    args: [chars, chars, chars],
    result: string,
    run: translate,
  }),
  scalar({
    name: "sqlascii",
    help: "The code point of the first character; 0 if there is none.",
    example: ['sqlascii("é")', "233"],
    args: [chars],
    result: int,
    run: (value) => value.codePointAt(0) ?? 0,
  }),
  scalar({
    name: "sqlchr",
    help: "The character with that code point; an error if there is none.",
    example: ["sqlchr(233)", '"é"'],
    args: [int],
    result: string,
    run(code) {
      if (code > 0 && code <= 0x10ffff && (code < 0xd800 || code > 0xdfff)) return String.fromCodePoint(code);
      throw new UserError(`there is no character with the code ${code}`);
    },
  }),
  scalar({
    name: "sqlbytes",
    help: "The number of bytes in UTF-8.",
    example: ['sqlbytes("né")', "3"],
    args: [chars],
    result: int,
    run: (value) => Buffer.byteLength(value),
  }),
  scalar({
    name: "sqlhex",
    help: "The number in hexadecimal digits; a negative one as its complement in 64 bits.",
    example: ["sqlhex(255)", '"ff"'],
    args: [int],
    result: string,
    run: (value) => BigInt.asUintN(64, BigInt(value)).toString(16),
  }),
  scalar({
    name: "sqlquote",
    help: "The value as SQL writes a string, given a single quote, or as it writes a name, given a double one.",
    example: [`sqlquote("it's", "'")`, `"'it''s'"`],
    args: [chars, chars],
    result: string,
    run: quoted,
  }),
];
