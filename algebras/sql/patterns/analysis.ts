// What decides whether V8's engine, which backtracks and takes the first match that it finds, can run a pattern.

import { type Edge, looksAround, type Part, WORD } from "./syntax.ts";

const [AFTER, BEFORE] = [`(?<=[${WORD}])`, `(?=[${WORD}])`];
const [NOT_AFTER, NOT_BEFORE] = [`(?<![${WORD}])`, `(?![${WORD}])`];

/** For V8 and for RE2, whose words are of ASCII letters only. */
const EDGES: Record<Edge, readonly [string, string?]> = {
  start: ["^", "^"],
  end: ["$", "$"],
  "line start": ["(?<![^\\n])", "(?m:^)"],
  "line end": ["(?![^\\n])", "(?m:$)"],
  "word start": [NOT_AFTER + BEFORE],
  "word end": [AFTER + NOT_BEFORE],
  word: [`(?:${NOT_AFTER}${BEFORE}|${AFTER}${NOT_BEFORE})`],
  "no word": [`(?:${AFTER}${BEFORE}|${NOT_AFTER}${NOT_BEFORE})`],
};

const partsOf = (part: Part): readonly Part[] => ("parts" in part ? part.parts : "body" in part ? [part.body] : []);

export const suitsRe2 = (part: Part): boolean =>
  part.kind === "edge"
    ? EDGES[part.name].length > 1
    : part.kind !== "again" && !looksAround(part) && partsOf(part).every(suitsRe2);

/** With `shortest`, every repetition takes as little as it can. */
export function sourceOf(part: Part, engine: "v8" | "re2", shortest = false): string {
  const inner = partsOf(part).map((each) => sourceOf(each, engine, shortest));
  switch (part.kind) {
    case "set": {
      const source = part.items ? `[${part.isNegated ? "^" : ""}${part.items}]` : ".";
      return engine === "v8" ? source : source.replaceAll("\\u", "\\x");
    }
    case "edge":
      return EDGES[part.name][Number(engine === "re2")] as string;
    case "again":
      return `\\${part.group}`;
    case "group":
      return `${part.opening}${inner[0]})`;
    case "repeat": {
      const { body, least, most, isGreedy } = part;
      const isOnce = least === 1 && most === 1;
      if (isOnce) return sourceOf(body, engine, shortest || isGreedy === false);
      return `${inner[0]}{${least},${most < Infinity ? most : ""}}${shortest || isGreedy === false ? "?" : ""}`;
    }
    default:
      return part.kind === "choice" ? `(?:${inner.join("|")})` : inner.join("");
  }
}

/** The first part that has a preference decides whether the whole match is the longest or the shortest. */
export function prefersLongest(part: Part): boolean | undefined {
  if (part.kind === "choice") return true;
  if (part.kind === "repeat" && part.isGreedy !== undefined) return part.isGreedy;
  if (looksAround(part)) return undefined;
  return partsOf(part)
    .map(prefersLongest)
    .find((preference) => preference !== undefined);
}

/** The parts that follow each other, without the groups around them. */
const chainOf = (part: Part): readonly Part[] =>
  part.kind === "sequence" || (part.kind === "group" && !looksAround(part)) ? partsOf(part).flatMap(chainOf) : [part];

function wordOf(part: Part): string | undefined {
  const letters = chainOf(part).map((each) => (each.kind === "set" ? each.only?.toLowerCase() : undefined));
  return letters.includes(undefined) ? undefined : letters.join("");
}

/** Whether it can match in only one way from a given place. */
function isRigid(part: Part): boolean {
  if (part.kind === "repeat" && part.least < part.most) return false;
  if (part.kind !== "choice") return partsOf(part).every(isRigid);
  const words = part.parts.map(wordOf).sort();
  return words.every((word, i) => word !== undefined && !words[i + 1]?.startsWith(word));
}

/** True for a rigid start that is followed by greedy repetitions of single characters. */
export function findsLongestFirst(root: Part): boolean {
  const chain = chainOf(root);
  const isSingle = (part: Part) =>
    part.kind === "repeat" ? part.body.kind === "set" && part.isGreedy !== false : ["set", "edge"].includes(part.kind);
  return chain.slice(0, chain.findLastIndex((part) => !isSingle(part)) + 1).every(isRigid);
}

/** A repetition of characters can end in only one place if what follows is none of them. */
function endsBefore(part: Part, next: Part | undefined): boolean {
  if (part.kind !== "repeat" || part.body.kind !== "set" || next?.kind !== "set" || !next.only) return false;
  const members = new RegExp(sourceOf(part.body, "v8"), "su");
  return ![next.only, next.only.toLowerCase(), next.only.toUpperCase()].some((letter) => members.test(letter));
}

/** For a value's length, a bound on the ways in which the part can match from one place. */
function waysOf(part: Part): (length: number) => number {
  if (part.kind === "repeat") {
    const body = waysOf(part.body);
    return (length) => {
      const most = Math.min(part.most, length + part.least);
      return body(length) ** most * (most - part.least + 1);
    };
  }
  if (part.kind === "choice") {
    const ways = part.parts.map(waysOf);
    return (length) => ways.reduce((sum, each) => sum + each(length), 0);
  }
  if (looksAround(part)) return waysOf(partsOf(part)[0]);
  if (partsOf(part).length === 0) return () => 1;
  const ways = chainOf(part).flatMap((each, i, chain) => (endsBefore(each, chain[i + 1]) ? [] : waysOf(each)));
  return (length) => ways.reduce((product, each) => product * each(length), 1);
}

const repeats = (part: Part): boolean =>
  part.kind === "again" || (part.kind === "repeat" && part.most > 1) || partsOf(part).some(repeats);

/** Some tens of milliseconds at worst, and usually a tiny share of that. */
const MAX_STEPS = 3e7;

/** The length up to which backtracking cannot take long. */
export function safeLengthOf(root: Part): number {
  const ways = waysOf(root);
  const [first] = chainOf(root);
  const isAnchored = first?.kind === "edge" && first.name === "start";
  const steps = (length: number) => ways(length) * (isAnchored ? 1 : length) * (repeats(root) ? length : 1);
  let length = 0;
  for (let step = MAX_STEPS; step >= 1; step = Math.floor(step / 2))
    if (steps(length + step) <= MAX_STEPS) length += step;
  return steps(length) <= MAX_STEPS ? length : -1;
}
