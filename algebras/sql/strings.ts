import { type DataType, overloaded, type Signature, signature } from "../../core/index.ts";
import { chars, int } from "../standard/index.ts";
import { offsetAfter } from "../text/index.ts";

const forEachType = (overloads: (type: DataType<string>) => Signature[]): Signature[] => chars.flatMap(overloads);

/** The characters from position `from` up to, but without, `to`; positions outside the value hold none. */
const between = (value: string, from: number, to: number): string =>
  value.slice(offsetAfter(value, Math.max(from, 1) - 1), offsetAfter(value, Math.max(to, 1) - 1));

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
      signature([type, int, int], type, (value, from, count) => between(value, from, from + count)),
    ]),
  }),
  overloaded({
    name: "sqlupper",
    help: "The value in upper case, for all of Unicode.",
    example: ['sqlupper("né")', '"NÉ"'],
    overloads: forEachType((type) => [signature([type], type, (value) => value.toUpperCase())]),
  }),
  overloaded({
    name: "sqllower",
    help: "The value in lower case, for all of Unicode.",
    example: ['sqllower("NÉ")', '"né"'],
    overloads: forEachType((type) => [signature([type], type, (value) => value.toLowerCase())]),
  }),
  trimming("sqltrim", "both ends", true, true, "a"),
  trimming("sqlltrim", "its start", true, false, "a-"),
  trimming("sqlrtrim", "its end", false, true, "-a"),
];
