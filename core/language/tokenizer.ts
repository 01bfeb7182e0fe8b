import { type Span, UserError } from "../errors.ts";
import { MAX_IDENTIFIER_LENGTH } from "./limits.ts";
import { ListReader } from "./list-reader.ts";
import type { Located } from "./located.ts";
import { QUALIFIER } from "./names.ts";
import { type NestedList, RealAtom } from "./nested-list.ts";
import type { Grammar } from "./syntax.ts";

export type Token = Span & { readonly text: string } & (
    | { readonly kind: "word" | "symbol" | "given" | "end" }
    | { readonly kind: "literal"; readonly atom: NestedList }
    | { readonly kind: "parameter"; readonly position: number; readonly attribute: string | undefined }
  );

const BLANKS = /\s*/y;
const WORD = new RegExp(String.raw`(?:${QUALIFIER})?[A-Za-z]\w*`, "y");
const QUOTED_NAME = /`[A-Za-z]\w*`/y;
const NUMBER = /[-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?/y;
const PARAMETER = /(\.\.?)([A-Za-z]\w*)?|\$([1-9])(?:\.([A-Za-z]\w*))?/y;
/** Stands for a value that is given beside the text. */
const GIVEN = /\$\$\d+/y;
const QUOTED = /["']|<text>/y;
const SYMBOLS = /[^\w\s"']{1,8}/y;
const PUNCTUATION = new Set("( ) [ ] { } {{ }} , ; | : := :: =".split(" "));

/** Gives tokens on demand, since a constant's value inside a command follows other rules. */
export class Tokens {
  /** The end of the last token taken. */
  end = 0;
  #ahead: Token[] = [];

  constructor(
    readonly text: string,
    readonly grammar: Grammar,
  ) {}

  peek(distance = 0): Token {
    while (this.#ahead.length <= distance) this.#ahead.push(this.#scan(this.#ahead.at(-1)?.end ?? this.end));
    return this.#ahead[distance];
  }

  next(): Token {
    const token = this.peek();
    this.#ahead.shift();
    this.end = token.end;
    return token;
  }

  /** Goes on from a place where a token begins. */
  moveTo(offset: number): void {
    this.#ahead = [];
    this.end = offset;
  }

  at(text: string): boolean {
    return this.peek().text === text;
  }

  accept(text: string): boolean {
    if (!this.at(text)) return false;
    this.next();
    return true;
  }

  expect(text: string, expected = text, hint?: string): void {
    if (!this.accept(text)) this.unexpected(expected, hint);
  }

  unexpected(expected: string, hint?: string): never {
    const token = this.peek();
    const found = token.kind === "end" ? "the end of the command" : abbreviate(token.text);
    const last = this.text.trimEnd().length;
    const span = token.kind === "end" ? { start: last, end: last + 1 } : token;
    throw new UserError(`expected ${expected}, but found ${found}`, { span, hint });
  }

  /** Takes a nested list instead of a token. */
  nestedList(): Located {
    const start = this.#skipBlanks(this.end);
    const reader = new ListReader(this.text, { start });
    const list = reader.read();
    this.moveTo(reader.offset);
    return { list, start, end: this.end };
  }

  #skipBlanks(from: number): number {
    return from + (this.#match(BLANKS, from)?.[0].length ?? 0);
  }

  #match(pattern: RegExp, at: number): RegExpExecArray | null {
    pattern.lastIndex = at;
    return pattern.exec(this.text);
  }

  #scan(from: number): Token {
    const start = this.#skipBlanks(from);
    const place = (text: string) => ({ text, start, end: start + text.length });
    if (start >= this.text.length) return { kind: "end", ...place("") };
    const word = this.#match(WORD, start)?.[0];
    if (word === "TRUE" || word === "FALSE") return { kind: "literal", atom: word === "TRUE", ...place(word) };
    if (word) return { kind: "word", ...checkLength(place(word)) };
    const name = this.#match(QUOTED_NAME, start)?.[0];
    if (name) return { kind: "word", ...place(name) };
    const number = this.#match(NUMBER, start)?.[0];
    if (number) return { kind: "literal", atom: numberAtom(place(number)), ...place(number) };
    if (this.#match(QUOTED, start)) {
      const reader = new ListReader(this.text, { start });
      return { kind: "literal", atom: reader.read(), ...place(this.text.slice(start, reader.offset)) };
    }
    const given = this.#match(GIVEN, start)?.[0];
    if (given) return { kind: "given", ...place(given) };
    const [parameter, dots, dotAttribute, digit, attribute = dotAttribute] = this.#match(PARAMETER, start) ?? [];
    if (parameter)
      return { kind: "parameter", position: dots?.length ?? Number(digit), attribute, ...place(parameter) };
    for (let symbol = this.#match(SYMBOLS, start)?.[0]; symbol; symbol = symbol.slice(0, -1)) {
      if (PUNCTUATION.has(symbol) || this.grammar.syntaxOf(symbol)) return { kind: "symbol", ...place(symbol) };
    }
    const character = String.fromCodePoint(this.text.codePointAt(start) as number);
    const shown = /[\p{C}\p{Z}]/u.test(character) ? JSON.stringify(character) : character;
    const hint = /\p{L}|_/u.test(character) ? "a name is an ASCII letter, then letters, digits and _" : undefined;
    throw new UserError(`unexpected character ${shown}`, { span: place(character), hint });
  }
}

type Lexeme = Span & { readonly text: string };

function checkLength(word: Lexeme): Lexeme {
  if (word.text.length <= MAX_IDENTIFIER_LENGTH) return word;
  throw new UserError(`a name may have at most ${MAX_IDENTIFIER_LENGTH} characters`, { span: word });
}

function numberAtom(lexeme: Lexeme): NestedList {
  const value = Number(lexeme.text);
  if (!/^-?\d+$/.test(lexeme.text)) return new RealAtom(value);
  if (Number.isSafeInteger(value)) return value + 0;
  throw new UserError(`${abbreviate(lexeme.text)} is too large for an int`, {
    span: lexeme,
    hint: `ints end at ${Number.MAX_SAFE_INTEGER}; add .0 to make it a real`,
  });
}

/** The beginning of a long text, on one line. */
export function abbreviate(text: string, length = 40): string {
  const start = text.slice(0, length * 4).replace(/\s+/g, " ");
  return start.length > length || text.length > length * 4 ? `${start.slice(0, length - 3)}...` : start;
}
