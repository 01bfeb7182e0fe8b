// PostgreSQL's regular expressions as trees.

import { UserError } from "../../../core/index.ts";

/** A `set` holds what stands between the brackets of a JavaScript class. An `edge` is `^`, `$` or the like. */
export type Part =
  | { readonly kind: "set"; readonly items: string; readonly isNegated: boolean; readonly only?: string }
  | { readonly kind: "edge"; readonly name: Edge }
  | { readonly kind: "sequence" | "choice"; readonly parts: readonly Part[] }
  | { readonly kind: "group"; readonly opening: string; readonly body: Part }
  | { readonly kind: "again"; readonly group: number }
  | Repetition;

export interface Repetition {
  readonly kind: "repeat";
  readonly body: Part;
  readonly least: number;
  readonly most: number;
  /** Undefined for `{n}`, which leaves that to its body. */
  readonly isGreedy: boolean | undefined;
}

export type Edge = "start" | "end" | "line start" | "line end" | "word start" | "word end" | "word" | "no word";

export interface Tree {
  readonly root: Part;
  readonly groups: number;
  readonly ignoresCase: boolean;
}

const code = (character: string): string => `\\u{${character.codePointAt(0)?.toString(16)}}`;

const LETTERS = String.raw`\p{L}\p{Nl}`;
export const WORD = String.raw`${LETTERS}\p{Nd}_`;
const BLANKS = String.raw`\t \u{1680}\u{2000}-\u{2006}\u{2008}-\u{200a}\u{205f}\u{3000}`;
const CLASSES = new Map(
  Object.entries({
    alpha: LETTERS,
    alnum: String.raw`${LETTERS}\p{Nd}`,
    word: WORD,
    digit: "0-9",
    xdigit: "0-9A-Fa-f",
    upper: String.raw`\p{Lu}`,
    lower: String.raw`\p{Ll}`,
    blank: String.raw`\t `,
    space: String.raw`${BLANKS}\n-\r\u{2028}\u{2029}`,
    punct: String.raw`\p{P}\p{S}`,
    cntrl: String.raw`\p{Cc}`,
    graph: String.raw`\p{L}\p{M}\p{N}\p{P}\p{S}`,
    print: String.raw`\p{L}\p{M}\p{N}\p{P}\p{S}\p{Zs}`,
    ascii: String.raw`\u{0}-\u{7f}`,
  }),
);
const SHORTHANDS: Record<string, string> = { d: "digit", s: "space", w: "word" };
const EDGES: Record<string, Edge> = { A: "start", Z: "end", m: "word start", M: "word end", y: "word", Y: "no word" };
const CONTROLS: Record<string, string> = {
  a: "\x07",
  b: "\b",
  B: "\\",
  e: "\x1b",
  f: "\f",
  n: "\n",
  r: "\r",
  t: "\t",
  v: "\v",
};

/** PostgreSQL's limit for a bound, and one that keeps the recursion short. */
const [MAX_BOUND, MAX_NESTING] = [255, 100];

const literal = (only: string): Part => ({ kind: "set", items: code(only), isNegated: false, only });

function fail(problem: string): never {
  throw new UserError(`invalid regular expression: ${problem}`);
}

class Parser {
  groups = 0;
  ignoresCase = false;
  #at = 0;
  #depth = 0;
  #isQuoted = false;
  #isSpaced = false;
  #stopsAtLines = false;
  #anchorsAtLines = false;
  readonly #closed = new Set<number>();

  constructor(private readonly text: string) {}

  whole(flags: string): Part {
    this.#set(flags);
    if (!this.#isQuoted && this.#take(/\*\*\*=/y)) this.#isQuoted = true;
    if (!this.#isQuoted) this.#set(this.#take(/(?:\*\*\*:)?(?:\(\?([a-z]+)\))?/y)?.[1] ?? "");
    if (this.#isQuoted) return { kind: "sequence", parts: [...this.text.slice(this.#at)].map(literal) };
    const root = this.#choice();
    return this.#at < this.text.length ? fail("parentheses () not balanced") : root;
  }

  #set(flags: string): void {
    for (const flag of flags) {
      if ("ic".includes(flag)) this.ignoresCase = flag === "i";
      else if ("xt".includes(flag)) this.#isSpaced = flag === "x";
      else if (flag === "q") this.#isQuoted = true;
      else if ("nmpws".includes(flag)) {
        [this.#stopsAtLines, this.#anchorsAtLines] = ["nmp".includes(flag), "nmw".includes(flag)];
      } else throw new UserError(`the flag ${flag} of a regular expression is not supported here`);
    }
  }

  /** The pattern must be sticky. */
  #take(pattern: RegExp): RegExpExecArray | undefined {
    pattern.lastIndex = this.#at;
    const found = pattern.exec(this.text) ?? undefined;
    if (found) this.#at = pattern.lastIndex;
    return found;
  }

  #skipComments(): void {
    this.#take(this.#isSpaced ? /(?:\s|#.*|\(\?#[^)]*\))*/y : /(?:\(\?#[^)]*\))*/y);
  }

  #choice(): Part {
    if (++this.#depth > MAX_NESTING) fail(`more than ${MAX_NESTING} levels of parentheses`);
    const parts = [this.#sequence()];
    while (this.#take(/\|/y)) parts.push(this.#sequence());
    this.#depth--;
    return parts.length > 1 ? { kind: "choice", parts } : parts[0];
  }

  #sequence(): Part {
    const parts: Part[] = [];
    for (this.#skipComments(); !"|)".includes(this.text[this.#at] ?? ")"); this.#skipComments())
      parts.push(this.#repeated(this.#atom()));
    return { kind: "sequence", parts };
  }

  #repeated(body: Part): Part {
    this.#skipComments();
    const [found, sign, from, comma, to, lazy] = this.#take(/(?:([*+?])|\{(\d+)(,(\d*))?\})(\?)?/y) ?? [];
    if (!found) return body;
    if (body.kind === "edge" || looksAround(body)) fail("quantifier operand invalid");
    const least = sign ? Number(sign === "+") : Number(from);
    const most = sign === "?" ? 1 : sign || to === "" ? Infinity : Number(to ?? from);
    if (least > Math.min(most, MAX_BOUND) || (most > MAX_BOUND && most < Infinity)) fail("invalid repetition count");
    return { kind: "repeat", body, least, most, isGreedy: sign || comma ? !lazy : undefined };
  }

  #atom(): Part {
    if (this.#take(/[*+?]|\{\d/y)) fail("quantifier operand invalid");
    const edge = this.#take(/\[\[:([<>]):\]\]/y);
    if (edge) return { kind: "edge", name: edge[1] === "<" ? "word start" : "word end" };
    const [token] = this.#take(/\((?:\?(?::|<?[=!]))?|\[\^?|./suy) as RegExpExecArray;
    if (token[0] === "(") return this.#group(token);
    if (token[0] === "[") return this.#bracket(token === "[^");
    if (token === ".") return this.#allBut("");
    if (token === "^") return { kind: "edge", name: this.#anchorsAtLines ? "line start" : "start" };
    if (token === "$") return { kind: "edge", name: this.#anchorsAtLines ? "line end" : "end" };
    return token === "\\" ? this.#escape() : literal(token);
  }

  #allBut(items: string): Part {
    return { kind: "set", items: items + (this.#stopsAtLines ? "\\n" : ""), isNegated: true };
  }

  /** Parentheses within a lookahead or lookbehind do not capture. */
  #looks = 0;

  #group(written: string): Part {
    const opening = written === "(" && this.#looks > 0 ? "(?:" : written;
    const [number, looks] = [opening === "(" ? ++this.groups : 0, Number(/[=!]/.test(opening))];
    this.#looks += looks;
    const body = this.#choice();
    this.#looks -= looks;
    if (!this.#take(/\)/y)) fail("parentheses () not balanced");
    this.#closed.add(number);
    return { kind: "group", opening, body };
  }

  #escape(): Part {
    const edge = this.#take(/[AZmMyY]/y);
    if (edge) return { kind: "edge", name: EDGES[edge[0]] };
    const group = Number(this.#take(/[1-9](?!\d)/y)?.[0]);
    if (group) return this.#closed.has(group) ? { kind: "again", group } : fail("invalid backreference number");
    return this.#shorthand() ?? literal(this.#escaped());
  }

  #shorthand(): (Part & { kind: "set" }) | undefined {
    const [letter] = this.#take(/[dsw]/iy) ?? [];
    const items = letter && CLASSES.get(SHORTHANDS[letter.toLowerCase()]);
    return items ? { kind: "set", items, isNegated: letter < "a" } : undefined;
  }

  #escaped(): string {
    const [digits] = this.#take(/u[\da-fA-F]{4}|U[\da-fA-F]{8}|x[\da-fA-F]+|[0-7]{1,3}/y) ?? [];
    const number = digits && (digits[0] > "9" ? Number.parseInt(digits.slice(1), 16) : Number.parseInt(digits, 8));
    if (typeof number === "number" && number <= 0x10ffff) return String.fromCodePoint(number);
    const [character = "0"] = digits ? [] : (this.#take(/./suy) ?? []);
    return CONTROLS[character] ?? (/[a-z\d]/i.test(character) ? fail("invalid escape \\ sequence") : character);
  }

  #bracket(isNegated: boolean): Part {
    let items = "";
    const others: Part[] = [];
    do {
      const [, name] = this.#take(/\[:(\w*):\]/y) ?? [];
      const shorthand = !name && this.#take(/\\(?=[dsw])/iy) && this.#shorthand();
      if (name !== undefined) items += this.#classNamed(name);
      else if (!shorthand) items += this.#range();
      else if (shorthand.isNegated) others.push(shorthand);
      else items += shorthand.items;
      if (this.#take(/-(?!\])/y) && this.text[this.#at - 2] !== "[") fail("invalid character range");
    } while (!this.#take(/\]/y));
    if (others.length === 0) return isNegated ? this.#allBut(items) : { kind: "set", items, isNegated };
    const body: Part = {
      kind: "choice",
      parts: items ? [{ kind: "set", items, isNegated: false }, ...others] : others,
    };
    const parts: Part[] = isNegated ? [{ kind: "group", opening: "(?!", body }, this.#allBut("")] : [body];
    return { kind: "group", opening: "(?:", body: { kind: "sequence", parts } };
  }

  #classNamed(name: string): string {
    const isCased = this.ignoresCase && (name === "upper" || name === "lower");
    return CLASSES.get(isCased ? "alpha" : name) ?? fail("invalid character class");
  }

  #range(): string {
    const member = () => {
      const [character, single] = this.#take(/\[[.=](.)[.=]\]|./suy) ?? fail("brackets [] not balanced");
      return single ?? (character === "\\" ? this.#escaped() : character);
    };
    const first = member();
    if (!this.#take(/-(?!\])/y)) return code(first);
    const last = member();
    if (Number(first.codePointAt(0)) > Number(last.codePointAt(0))) fail("invalid character range");
    return `${code(first)}-${code(last)}`;
  }
}

export const looksAround = (part: Part): boolean => part.kind === "group" && /[=!]/.test(part.opening);

export function parseRegex(pattern: string, flags: string): Tree {
  const parser = new Parser(pattern);
  const root = parser.whole(flags);
  return { root, groups: parser.groups, ignoresCase: parser.ignoresCase };
}

/** The regular expression for a pattern of `similar to`. The part between two escaped quotes is its group. */
export function similarToRegex(pattern: string, escapeSign: string): string {
  if ([...escapeSign].length > 1) throw new UserError("the escape of a pattern must be one character");
  const OUTSIDE: Record<string, string> = { "%": ".*", _: ".", "(": "(?:", ".": "\\.", "^": "\\^", $: "\\$" };
  const separators = ["){1,1}?(", "){1,1}(?:"];
  let [regex, isEscaped, depth] = ["", false, 0];
  for (const character of pattern) {
    if (isEscaped && character === '"' && depth === 0)
      regex += separators.shift() ?? fail("more than two escaped double quotes");
    else if (isEscaped) regex += `\\${character}`;
    else if (character === "\\" && escapeSign !== "\\") regex += "\\\\";
    else if (character !== escapeSign) {
      regex += depth > 0 ? character : (OUTSIDE[character] ?? character);
      depth = Math.max(0, depth + Number(character === "[") - Number(character === "]"));
    }
    isEscaped = !isEscaped && character === escapeSign;
  }
  return `^(?:${regex})$`;
}
