import { createContext, Script } from "node:vm";
import type { RE2JS } from "re2js";
import { UserError } from "../../../core/index.ts";
import { onFirstUse } from "../../spatial/index.ts";
import { preparedOnce } from "../prepared.ts";
import { findsLongestFirst, prefersLongest, safeLengthOf, sourceOf, suitsRe2 } from "./analysis.ts";
import { parseRegex, type Tree } from "./syntax.ts";

const library = onFirstUse<typeof import("re2js")>("re2js");

/** The matched text and then that of each group, with the offset of the first. */
export type Match = readonly (string | undefined)[] & { readonly 0: string; readonly index: number };

const TIME_LIMIT_SECONDS = 5;
let timed: { script: Script; work?: () => unknown } | undefined;

/** Nothing else can interrupt V8's search. */
function withinTimeLimit<T>(work: () => T): T {
  timed ??= createContext({ script: new Script("work()") }) as { script: Script };
  timed.work = work;
  try {
    return timed.script.runInContext(timed, { timeout: TIME_LIMIT_SECONDS * 1000 });
  } catch (error) {
    if ((error as { code?: string }).code !== "ERR_SCRIPT_EXECUTION_TIMEOUT") throw error;
    throw new UserError(`a regular expression took more than ${TIME_LIMIT_SECONDS} s for one value`, {
      hint: "one without lookaround, word edges and back references takes linear time",
    });
  }
}

/** One reading of a pattern. V8 is some 30 times as fast as RE2, which takes over where V8 could take long or be wrong. */
class Search {
  readonly #v8: RegExp;
  readonly #hasRe2: boolean;
  readonly #safeLength: number;
  readonly #isExact: boolean;
  #re2: RE2JS | undefined;

  constructor(
    private readonly tree: Tree,
    private readonly wanted: "longest" | "shortest" | "first",
  ) {
    const { root, ignoresCase } = tree;
    this.#v8 = new RegExp(sourceOf(root, "v8", wanted === "shortest"), ignoresCase ? "gisu" : "gsu");
    this.#hasRe2 = suitsRe2(root);
    this.#safeLength = safeLengthOf(root);
    this.#isExact = wanted !== "longest" || !this.#hasRe2 || findsLongestFirst(root);
  }

  test(value: string): boolean {
    this.#v8.lastIndex = 0;
    if (value.length <= this.#safeLength) return this.#v8.test(value);
    return this.#hasRe2 ? this.#linear().test(value) : withinTimeLimit(() => this.#v8.test(value));
  }

  find(value: string, from: number): Match | undefined {
    this.#v8.lastIndex = from;
    if (value.length <= this.#safeLength) {
      const match = this.#v8.exec(value) ?? undefined;
      if (this.#isExact || !match || match.index + match[0].length === value.length) return match;
    }
    if (!this.#hasRe2) return withinTimeLimit(() => this.#v8.exec(value)) ?? undefined;
    const matcher = this.#linear().matcher(value);
    if (!matcher.find(from)) return undefined;
    const groups = Array.from({ length: this.tree.groups + 1 }, (_, group) => matcher.group(group) ?? undefined);
    return Object.assign(groups, { 0: groups[0] as string, index: matcher.start() });
  }

  #linear(): RE2JS {
    if (this.#re2) return this.#re2;
    const { RE2JS, RE2JSSyntaxException } = library();
    const { root, ignoresCase } = this.tree;
    const flags = (ignoresCase ? RE2JS.CASE_INSENSITIVE : 0) | (this.wanted === "longest" ? RE2JS.LONGEST_MATCH : 0);
    try {
      this.#re2 = RE2JS.compile(sourceOf(root, "re2", this.wanted === "shortest"), flags | RE2JS.DOTALL);
      return this.#re2;
    } catch (error) {
      throw error instanceof RE2JSSyntaxException ? new UserError("the regular expression is too complex") : error;
    }
  }
}

const MAX_PATTERN_LENGTH = 30_000;

export class Pattern {
  readonly groups: number;
  readonly #search: Search;
  /** Where the match is the shortest, its groups still share it out by their own preferences. */
  readonly #inMatch: Search | undefined;

  constructor(pattern: string, flags: string) {
    if (pattern.length > MAX_PATTERN_LENGTH)
      throw new UserError(`a regular expression has at most ${MAX_PATTERN_LENGTH} characters`);
    const tree = parseRegex(pattern, flags);
    const isShortest = prefersLongest(tree.root) === false;
    this.groups = tree.groups;
    this.#search = new Search(tree, isShortest ? "shortest" : "longest");
    const parts = [{ kind: "edge", name: "start" }, tree.root, { kind: "edge", name: "end" }] as const;
    if (isShortest && tree.groups > 0 && suitsRe2(tree.root))
      this.#inMatch = new Search({ ...tree, root: { kind: "sequence", parts } }, "first");
  }

  test(value: string): boolean {
    return this.#search.test(value);
  }

  find(value: string, from = 0): Match | undefined {
    const match = from > value.length ? undefined : this.#search.find(value, from);
    const shared = match && this.#inMatch?.find(match[0], 0);
    return shared ? Object.assign(shared, { index: match?.index }) : match;
  }

  /** The match that follows. After an empty one, the search moves on by a character. */
  after(match: Match, value: string): Match | undefined {
    const step = Number(value.codePointAt(match.index)) > 0xffff ? 2 : 1;
    return this.find(value, match.index + (match[0].length || step));
  }

  /** Counted from 1. */
  nth(value: string, from: number, number: number): Match | undefined {
    let match = this.find(value, from);
    for (let left = number; match && left > 1; left--) match = this.after(match, value);
    return match;
  }

  *all(value: string, from = 0): Generator<Match> {
    for (let match = this.find(value, from); match; match = this.after(match, value)) yield match;
  }
}

const withFlags = preparedOnce((flags) => preparedOnce((source) => new Pattern(source, flags)));

export const patternFor = (source: string, flags: string): Pattern => withFlags(flags)(source);
