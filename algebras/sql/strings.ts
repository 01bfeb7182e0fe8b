import { type DataType, overloaded, type Signature, signature, UserError } from "../../core/index.ts";
import { chars, int } from "../standard/index.ts";
import { countCharacters, hasSurrogates, offsetAfter, positionAt } from "../text/index.ts";

const forEachType = (overloads: (type: DataType<string>) => Signature[]): Signature[] => chars.flatMap(overloads);

/** The characters from position `from` up to, but without, `to`; positions outside the value hold none. */
function between(value: string, from: number, to: number): string {
  const [start, end] = [Math.max(from, 1) - 1, Math.max(to, 1) - 1];
  return hasSurrogates(value)
    ? value.slice(offsetAfter(value, start), offsetAfter(value, end))
    : value.slice(start, end);
}

function substring(value: string, from: number, count: number): string {
  if (count < 0) throw new UserError(`a substring cannot have the negative length ${count}`);
  return between(value, from, from + count);
}

/** A negative count says how many characters to leave out. */
const taken = (value: string, count: number): number => (count < 0 ? countCharacters(value) + count : count);

const NOT_ASCII = /[^\0-\x7f]/;

/** Each character by itself and to one character, as in PostgreSQL: ß stays, and Σ is σ at the end of a word too. */
export const lowerCase = (value: string): string =>
  NOT_ASCII.test(value) ? value.replace(/./gsu, (letter) => [...letter.toLowerCase()][0]) : value.toLowerCase();

export function upperCase(value: string): string {
  if (!NOT_ASCII.test(value)) return value.toUpperCase();
  return value.replace(/./gsu, (letter) => (countCharacters(letter.toUpperCase()) > 1 ? letter : letter.toUpperCase()));
}

function trimmed(value: string, unwanted: string, atStart: boolean, atEnd: boolean): string {
  const characters = [...value];
  const isKept = (character: string): boolean => !unwanted.includes(character);
  const start = atStart ? characters.findIndex(isKept) : 0;
  return start < 0 ? "" : characters.slice(start, atEnd ? characters.findLastIndex(isKept) + 1 : undefined).join("");
}

const trimming = (name: string, where: string, atStart: boolean, atEnd: boolean, result: string) =>
  overloaded({
    name,
    help: `The value without the given characters at ${where}.`,
    example: [`${name}("-a-", "-")`, `"${result}"`],
    overloads: forEachType((type) => [
      signature([type, chars], type, (value, unwanted) => trimmed(value, unwanted, atStart, atEnd)),
    ]),
  });

export const stringOperators = [
  overloaded({
    name: "sqlsubstring",
    help: "That many characters, or all, from a position on; those before position 1 and past the end are left out.",
    example: ['sqlsubstring("cocoa", 0, 3)', '"co"'],
    overloads: forEachType((type) => [
      signature([type, int], type, (value, from) => between(value, from, value.length + 1)),
      signature([type, int, int], type, substring),
    ]),
  }),
  overloaded({
    name: "sqlupper",
    help: "The value in upper case, for all of Unicode.",
    example: ['sqlupper("né")', '"NÉ"'],
    overloads: forEachType((type) => [signature([type], type, upperCase)]),
  }),
  overloaded({
    name: "sqllower",
    help: "The value in lower case, for all of Unicode.",
    example: ['sqllower("NÉ")', '"né"'],
    overloads: forEachType((type) => [signature([type], type, lowerCase)]),
  }),
  overloaded({
    name: "sqlleft",
    help: "The first characters; for a negative number, all but that many of the last.",
    example: ['sqlleft("cocoa", -1)', '"coco"'],
    overloads: forEachType((type) => [
      signature([type, int], type, (value, count) => between(value, 1, taken(value, count) + 1)),
    ]),
  }),
  overloaded({
    name: "sqlright",
    help: "The last characters; for a negative number, all but that many of the first.",
    example: ['sqlright("cocoa", 2)', '"oa"'],
    overloads: forEachType((type) => [
      signature([type, int], type, (value, count) =>
        between(value, countCharacters(value) + 1 - taken(value, count), value.length + 1),
      ),
    ]),
  }),
  overloaded({
    name: "sqlposition",
    help: "Where the second first occurs in the first, counted from 1; 0 if it does not.",
    example: ['sqlposition("cocoa", "oa")', "4"],
    overloads: [signature([chars, chars], int, (value, part) => positionAt(value, value.indexOf(part)) ?? 0)],
  }),
  trimming("sqltrim", "both ends", true, true, "a"),
  trimming("sqlltrim", "its start", true, false, "a-"),
  trimming("sqlrtrim", "its end", false, true, "-a"),
];
