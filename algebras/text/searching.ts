import { type Operator, overloaded, scalar, signature, streamOf } from "../../core/index.ts";
import { bool, chars, int } from "../standard/index.ts";
import { countCharacters, hasSurrogates, offsetAfter, positionAt } from "./code-points.ts";

/** Gives the position found. `position` is where to begin; 0 means at the near end. */
type Search = (text: string, wanted: string, position: number) => number | undefined;

function findFirst(text: string, pattern: string, position: number): number | undefined {
  const start = offsetAfter(text, Math.max(position - 1, 0));
  return start > text.length ? undefined : positionAt(text, text.indexOf(pattern, start));
}

const findLast: Search = (text, pattern, position) =>
  positionAt(text, text.lastIndexOf(pattern, position === 0 ? text.length : offsetAfter(text, position - 1)));

const characterSearch =
  (step: 1 | -1, among: boolean): Search =>
  (text, set, position) => {
    const characters = hasSurrogates(text) ? [...text] : text;
    const { length } = characters;
    const start = step > 0 ? Math.max(position, 1) : Math.min(position || length, length);
    for (let at = start; at >= 1 && at <= length; at += step) if (set.includes(characters[at - 1]) === among) return at;
    return undefined;
  };

const search = (name: string, run: Search, what: string, value: string): Operator =>
  overloaded({
    name,
    help: `The position of ${what}, searching from the given position if there is one; undefined if there is none.`,
    example: [`${name}("cocoa", "co")`, value],
    overloads: [
      signature([chars, chars], int, (text, wanted) => run(text, wanted, 0)),
      signature([chars, chars, int], int, (text, wanted, position) => run(text, wanted, Math.max(position, 0))),
    ],
  });

function* occurrences(text: string, pattern: string): Generator<number> {
  if (pattern === "") return;
  let position = 1;
  let counted = 0;
  for (let at = text.indexOf(pattern); at >= 0; at = text.indexOf(pattern, at + 1)) {
    position += countCharacters(text.slice(counted, at));
    counted = at;
    yield position;
  }
}

/** A test that fails unless the second operand occurs in the first. */
function substringTest(
  definition: Pick<Operator, "name" | "aliases" | "help" | "example"> & { run(text: string, part: string): boolean },
): Operator {
  const test = scalar({ ...definition, syntax: "_ op _", args: [chars, chars], result: bool });
  return {
    ...test,
    bind(call) {
      const binding = test.bind(call);
      const part = call.args[1]?.plan;
      return binding && part.kind === "constant"
        ? { ...binding, requiredSubstring: part.value as string | undefined }
        : binding;
    },
  };
}

export const searchingOperators = [
  scalar({
    name: "length",
    help: "The number of characters.",
    example: ['length("naïve")', "5"],
    args: [chars],
    result: int,
    run: countCharacters,
  }),
  substringTest({
    name: "contains",
    help: "Whether the second occurs in the first.",
    example: ['"cocoa" contains "oc"', "TRUE"],
    run: (text, part) => text.includes(part),
  }),
  substringTest({
    name: "startsWith",
    aliases: ["starts"],
    help: "Whether the first begins with the second.",
    example: ['"cocoa" startsWith "co"', "TRUE"],
    run: (text, part) => text.startsWith(part),
  }),
  substringTest({
    name: "endsWith",
    help: "Whether the first ends with the second.",
    example: ['"cocoa" endsWith "co"', "FALSE"],
    run: (text, part) => text.endsWith(part),
  }),
  scalar({
    name: "find",
    help: "Every position at which the second occurs in the first, overlaps included.",
    example: ['find("aaa", "aa") consume', "((1) (2))"],
    args: [chars, chars],
    result: streamOf(int),
    run: occurrences,
  }),
  search("findFirst", findFirst, "the first occurrence of the second argument", "1"),
  search("findLast", findLast, "the last occurrence of the second argument", "3"),
  search("findFirstOf", characterSearch(1, true), "the first character that is in the second argument", "1"),
  search("findLastOf", characterSearch(-1, true), "the last character that is in the second argument", "4"),
  search("findFirstNotOf", characterSearch(1, false), "the first character that is not in the second argument", "5"),
  search("findLastNotOf", characterSearch(-1, false), "the last character that is not in the second argument", "5"),
];
