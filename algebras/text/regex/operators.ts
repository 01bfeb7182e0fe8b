import {
  compareStrings,
  type DataType,
  dataType,
  hashString,
  type Operator,
  operator,
  overloaded,
  StringAtom,
  scalar,
  signature,
  streamOfRows,
  streamType,
  TextAtom,
} from "../../../core/index.ts";
import { bool, chars, int } from "../../standard/index.ts";
import { charsOf } from "../shapes.ts";
import { Regex } from "./automaton.ts";
import { InvalidPattern, SPECIAL } from "./parser.ts";

const regexType = (name: string, help: string): DataType<Regex> =>
  dataType<Regex>({
    name,
    help,
    example: "'[a-z]+(-[0-9]+)?'",
    fromList: (list) => (list instanceof StringAtom || list instanceof TextAtom ? new Regex(list.value) : undefined),
    toList: ({ pattern }) => new TextAtom(pattern),
    compare: (a, b) => compareStrings(a.pattern, b.pattern),
    hash: ({ pattern }) => hashString(pattern),
    byteLength: ({ pattern }) => 2048 + 256 * pattern.length,
    fromText: compile,
    toText: ({ pattern }) => pattern,
  });

const regex = regexType("regex", "A regular expression.");
const regex2 = regexType("regex2", "A regular expression; the same as regex.");
export const regexTypes = [regex, regex2] as const;

function compile(pattern: string): Regex | undefined {
  try {
    return new Regex(pattern);
  } catch (error) {
    if (error instanceof InvalidPattern) return undefined;
    throw error;
  }
}

const literally = (character: string): string => (SPECIAL.includes(character) ? `\\${character}` : character);

function fromLike(like: string, escapes = ""): Regex | undefined {
  let pattern = "";
  let escaped = false;
  let inSet = false;
  for (const character of like) {
    if (escaped) {
      pattern += inSet ? character.replace(/[\\\-\]]/, "\\$&") : literally(character);
      escaped = false;
    } else if (escapes.includes(character)) {
      escaped = true;
    } else if (inSet || character === "[") {
      pattern += character;
      inSet = character !== "]";
    } else if (character === "%" || character === "_") {
      pattern += character === "%" ? ".*" : ".";
    } else {
      // As in any pattern, white space counts only if it is escaped.
      pattern += character.trim() === "" ? character : literally(character);
    }
  }
  return escaped ? undefined : compile(pattern);
}

const creating = (name: string, result: DataType<Regex>): Operator =>
  scalar({
    name,
    help: `The pattern as a ${result.name}; undefined if it is invalid.`,
    example: [`${name}("a|b")`, "'a|b'"],
    args: [chars],
    result,
    run: compile,
  });

const findPattern = operator({
  name: "findPattern",
  signature: "(string | text) x regex [x bool [x bool]] -> stream(tuple([P1: int, P2: int]))",
  help: "Start, from 0, and exclusive end of each match. The flags ask for the longest matches, and allow empty ones.",
  example: ['findPattern("a 10 b", createRegEx("[0-9]+"), TRUE) consume', "((2 4))"],
  bind(call) {
    const [subject, pattern, ...options] = call.arity(2, 4);
    const text = charsOf(subject);
    const compiled = pattern.value(pattern.is(regex2) ? regex2 : regex);
    const flags = options.map((option) => option.value(bool));
    const schema = call.schema(["P1", "P2"].map((name) => ({ name, dataType: int })));
    return {
      type: streamType(schema.type),
      run() {
        const [value, expression, chosen] = [text(), compiled(), flags.map((flag) => flag())];
        if (value === undefined || expression === undefined || chosen.includes(undefined)) return [];
        return streamOfRows(schema, expression.find(value, chosen[0] ?? false, chosen[1] ?? false), call.pace);
      },
    };
  },
});

export const regexOperators = [
  creating("createRegEx", regex),
  creating("createRegEx2", regex2),
  overloaded({
    name: "like2regex",
    help: "The regular expression for an SQL LIKE pattern; the second argument lists escape characters.",
    example: ['like2regex("%.c_v")', "'.*\\\\.c.v'"],
    overloads: [signature([chars], regex2, fromLike), signature([chars, chars], regex2, fromLike)],
  }),
  scalar({
    name: "regexmatches",
    help: "Whether the whole string or text matches.",
    example: ['regexmatches("abab", createRegEx("(ab)+"))', "TRUE"],
    args: [chars, regexTypes],
    result: bool,
    run: (value, expression) => expression.matches(value),
  }),
  scalar({
    name: "startsreg",
    help: "Whether some beginning of the string or text matches.",
    example: ['startsreg("abc", createRegEx("a."))', "TRUE"],
    args: [chars, regexTypes],
    result: bool,
    run: (value, expression) => expression.matchesPrefix(value),
  }),
  findPattern,
];
