// Each takes the value, the pattern and its flags first.

import { scalar, UserError } from "../../../core/index.ts";
import { bool, chars, int, noResult, string } from "../../standard/index.ts";
import { checkLength, offsetAfter, positionAt } from "../../text/index.ts";
import { givingStrings } from "../vectors.ts";
import { type Match, patternFor } from "./pattern.ts";
import { similarToRegex } from "./syntax.ts";

function atLeast(least: number, value: number, what: string): number {
  if (value >= least) return value;
  throw new UserError(`the ${what} for a regular expression is at least ${least}, but was ${value}`);
}

const offsetOf = (value: string, start: number): number =>
  start === 1 ? 0 : offsetAfter(value, atLeast(1, start, "start") - 1);

const nth = (value: string, pattern: string, flags: string, start: number, number: number) =>
  patternFor(pattern, flags).nth(value, offsetOf(value, start), atLeast(1, number, "number of the match"));

/** `\1` to `\9` stand for the groups, and `\&` for the whole match. */
function filledIn(replacement: string, match: Match): string {
  let [result, done] = ["", 0];
  for (let at = replacement.indexOf("\\"); at >= 0; at = replacement.indexOf("\\", at + 2)) {
    const next = replacement.charAt(at + 1);
    const group = next === "" ? -1 : "&123456789".indexOf(next);
    if (group < 0 && next !== "\\") continue;
    result += replacement.slice(done, at) + (group < 0 ? next : (match[group] ?? ""));
    done = at + 2;
  }
  return result + replacement.slice(done);
}

function replace(value: string, source: string, flags: string, replacement: string, start: number, number: number) {
  const pattern = patternFor(source, flags.includes("g") ? flags.replaceAll("g", "") : flags);
  const all = number === 0 || (number === -1 && flags.includes("g"));
  let [result, done] = ["", 0];
  let match = pattern.nth(value, offsetOf(value, start), atLeast(-1, number, "number of the match"));
  for (; match; match = all ? pattern.after(match, value) : undefined) {
    const piece = value.slice(done, match.index) + filledIn(replacement, match);
    checkLength(result.length + piece.length + value.length);
    result += piece;
    done = match.index + match[0].length;
  }
  return result + value.slice(done);
}

/** An empty match splits nothing at either end or right after another match. */
function split(value: string, pattern: string, flags: string): string[] {
  const pieces: string[] = [];
  let done = 0;
  for (const { index, 0: text } of patternFor(pattern, flags).all(value)) {
    if (index === value.length || index + text.length === done) continue;
    pieces.push(value.slice(done, index));
    done = index + text.length;
  }
  return [...pieces, value.slice(done)];
}

const groupsOf = (match: Match) => (match.length > 1 ? match.slice(1) : [match[0]]);

export const patternOperators = [
  scalar({
    name: "sqlregexlike",
    help: "Whether the value holds a match of PostgreSQL's regular expression, given its flags.",
    example: ['sqlregexlike("Cocoa", "^(co)+a", "i")', "TRUE"],
    args: [chars, chars, chars],
    result: bool,
    run: (value, pattern, flags) => patternFor(pattern, flags).test(value),
  }),
  scalar({
    name: "sqlregexcount",
    help: "The number of matches from a position on.",
    example: ['sqlregexcount("cocoa", "co", "", 1)', "2"],
    args: [chars, chars, chars, int],
    result: int,
    run(value, pattern, flags, start) {
      let count = 0;
      for (const _ of patternFor(pattern, flags).all(value, offsetOf(value, start))) count++;
      return count;
    },
  }),
  scalar({
    name: "sqlregexsubstring",
    help: "From a position on, the match with that number, or a group of it. Group -1 is the first, if there is one.",
    example: ['sqlregexsubstring("a=1 b=2", "(.)=(.)", "", 1, 2, 1)', '"b"'],
    args: [chars, chars, chars, int, int, int],
    result: string,
    run(value, pattern, flags, start, number, group) {
      const match = nth(value, pattern, flags, start, number);
      return (
        match?.[
          atLeast(-1, group, "group") < 0 || (group === 1 && match.length === 1) ? Number(match.length > 1) : group
        ] ?? noResult()
      );
    },
  }),
  scalar({
    name: "sqlregexposition",
    help: "From a position on, where the match with that number starts, or with 1 where it has ended; 0 for none.",
    example: ['sqlregexposition("cocoa", "co", "", 1, 2, 0)', "3"],
    args: [chars, chars, chars, int, int, int],
    result: int,
    run(value, pattern, flags, start, number, end) {
      if (end !== 0 && end !== 1) throw new UserError(`the choice of a match's end is 0 or 1, but was ${end}`);
      const match = nth(value, pattern, flags, start, number);
      return (match && positionAt(value, match.index + end * match[0].length)) ?? 0;
    },
  }),
  scalar({
    name: "sqlregexreplace",
    help: "From a position on, replaces the match with that number: all for 0, and for -1 the first unless a flag is g.",
    example: ["sqlregexreplace('cocoa', '(c)(o)', '', '\\2\\1', 1, 0)", '"ococa"'],
    args: [chars, chars, chars, chars, int, int],
    result: string,
    run: replace,
  }),
  givingStrings({
    name: "sqlregexmatch",
    help: "The groups of the first match, or the match itself if the pattern has none.",
    example: ['sqlregexmatch("a=1", "(.)=(.)", "")', '("a" "1")'],
    arity: [3],
    run(value, pattern, flags) {
      const match = patternFor(pattern, flags).find(value);
      return match ? groupsOf(match) : noResult();
    },
  }),
  givingStrings({
    name: "sqlregexmatches",
    help: "Like sqlregexmatch, but as a stream, and with the flag g for every match.",
    example: ['sqlregexmatches("a1b2", "[0-9]", "g") count', "2"],
    arity: [3],
    *rows(value, pattern, flags) {
      for (const match of patternFor(pattern, flags.replaceAll("g", "")).all(value)) {
        yield groupsOf(match);
        if (!flags.includes("g")) return;
      }
    },
  }),
  givingStrings({
    name: "sqlregexsplit",
    help: "The pieces between the matches.",
    example: ['sqlregexsplit("a, b,c", ", *", "")', '("a" "b" "c")'],
    arity: [3],
    run: split,
  }),
  scalar({
    name: "sqlsimilar",
    help: "The regular expression for a pattern of SQL's similar to, given its escape character.",
    example: ['sqlsimilar("a%", "")', '"^(?:a.*)$"'],
    args: [chars, chars],
    result: string,
    run: similarToRegex,
  }),
];
