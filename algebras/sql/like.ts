import { operator, UserError } from "../../core/index.ts";
import { bool, chars } from "../standard/index.ts";
import { lowerCase } from "./strings.ts";

type Matcher = (value: string) => boolean;

/** What stands between two `%`: characters, and undefined for each `_`. */
type Piece = (string | undefined)[];

function piecesOf(pattern: string, escapeSign: string): Piece[] {
  if ([...escapeSign].length > 1) throw new UserError("the escape of a like pattern must be one character");
  const pieces: Piece[] = [[]];
  let escaped = false;
  for (const character of pattern) {
    const piece = pieces[pieces.length - 1];
    if (escaped) piece.push(character);
    else if (character === escapeSign) {
      escaped = true;
      continue;
    } else if (character === "%") pieces.push([]);
    else piece.push(character === "_" ? undefined : character);
    escaped = false;
  }
  if (escaped) throw new UserError("a like pattern must not end in its escape character");
  return pieces;
}

/** The first and last piece are tied to the ends; each other one is best taken where it first occurs. */
function literalMatcher(pieces: readonly string[]): Matcher {
  const [first, last, middle] = [pieces[0], pieces[pieces.length - 1], pieces.slice(1, -1)];
  if (pieces.length === 1) return (value) => value === first;
  return (value) => {
    if (first !== "" && !value.startsWith(first)) return false;
    let from = first.length;
    for (let i = 0; i < middle.length; i++) {
      const found = value.indexOf(middle[i], from);
      if (found < 0) return false;
      from = found + middle[i].length;
    }
    return last === "" || (value.length - last.length >= from && value.endsWith(last));
  };
}

/** The same with one regular expression per piece, so that no pattern makes the search backtrack far. */
function wildcardMatcher(pieces: readonly Piece[]): Matcher {
  const searches = pieces.map((piece, i) => {
    const parts = piece.map((character) => (character ? `\\u{${character.codePointAt(0)?.toString(16)}}` : "."));
    return new RegExp(parts.join("") + (i === pieces.length - 1 ? "$" : ""), i === 0 ? "suy" : "sug");
  });
  return (value) => {
    let from = 0;
    for (const search of searches) {
      search.lastIndex = from;
      if (!search.test(value)) return false;
      from = search.lastIndex;
    }
    return true;
  };
}

function matcherFor(pattern: string, escapeSign: string, ignoresCase: boolean): Matcher {
  const written = piecesOf(pattern, escapeSign);
  const pieces = ignoresCase ? written.map((piece) => piece.map((letter) => letter && lowerCase(letter))) : written;
  const hasWildcard = pieces.some((piece) => piece.includes(undefined));
  const matches = hasWildcard ? wildcardMatcher(pieces) : literalMatcher(pieces.map((piece) => piece.join("")));
  return ignoresCase ? (value) => matches(lowerCase(value)) : matches;
}

/** The longest run of plain characters in the pattern, if that and its escape are known. */
function longestLiteral(operands: readonly unknown[]): string | undefined {
  const [pattern, escapeSign = ""] = operands as string[];
  if (operands.some((operand) => typeof operand !== "string") || (escapeSign && pattern.includes(escapeSign)))
    return undefined;
  return pattern.split(/[%_]/).reduce((longest, run) => (run.length > longest.length ? run : longest));
}

const like = (name: string, ignoresCase: boolean) =>
  operator({
    name,
    signature: "(string | text) x (string | text) [x (string | text)] -> bool",
    help: `Whether the value fits a pattern with % and _${ignoresCase ? ", in any letter case" : ""}; the third argument is its escape character.`,
    example: [`${name}("cocoa", "c_c%")`, "TRUE"],
    bind(call) {
      if (!call.arity(2, 3).every((argument) => chars.some((type) => argument.is(type)))) return undefined;
      let [lastPattern, lastEscape, matches] = ["", "", matcherFor("", "", ignoresCase)];
      return {
        type: bool.name,
        requiredSubstring: ignoresCase
          ? undefined
          : longestLiteral(call.args.slice(1).map(({ plan }) => plan.kind === "constant" && plan.value)),
        scalar(value: string, pattern: string, escapeSign = "") {
          if (pattern !== lastPattern || escapeSign !== lastEscape) {
            [matches, lastPattern, lastEscape] = [matcherFor(pattern, escapeSign, ignoresCase), pattern, escapeSign];
          }
          return matches(value);
        },
      };
    },
  });

export const likeOperators = [like("sqllike", false), like("sqlilike", true)];
