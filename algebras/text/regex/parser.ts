import { UserError } from "../../../core/index.ts";

/** A state of a nondeterministic automaton. With `accepts` it reads a character on the way to `next`; without, none. */
export interface Node {
  readonly id: number;
  readonly accepts: ((code: number) => boolean) | undefined;
  readonly next: Node[];
}

/** The automaton of a pattern or of a part of one, by Thompson's construction. */
export interface Fragment {
  readonly start: Node;
  readonly end: Node;
}

const MAX_NESTING = 200;
const CONTROLS = new Map(Object.entries({ n: "\n", t: "\t", r: "\r", a: "\x07", b: "\b", f: "\f", v: "\v" }));
const WHITE_SPACE = " \t\n\r\f\v";
export const SPECIAL = `\\()|*.+?[${WHITE_SPACE}`;
const SPECIAL_IN_SET = "\\-]";

const codeOf = (character: string): number => character.codePointAt(0) as number;

/** Says what is wrong with a pattern. */
export class InvalidPattern extends UserError {}

export function parsePattern(pattern: string): Fragment {
  return new Parser([...pattern]).whole();
}

class Parser {
  #at = 0;
  #nodes = 0;

  constructor(private readonly characters: readonly string[]) {}

  whole(): Fragment {
    const fragment = this.#alternatives(0);
    return this.#peek() === undefined ? fragment : this.#fail("this ) closes nothing");
  }

  #alternatives(depth: number): Fragment {
    if (depth > MAX_NESTING) throw new UserError(`a regular expression may nest ${MAX_NESTING} parentheses deep`);
    const [start, end] = [this.#node(), this.#node()];
    do {
      let last = start;
      do {
        const part = this.#repeated(this.#atom(depth));
        last.next.push(part.start);
        last = part.end;
      } while (![undefined, "|", ")"].includes(this.#peek()));
      last.next.push(end);
    } while (this.#take("|"));
    return { start, end };
  }

  #repeated(atom: Fragment): Fragment {
    let optional = false;
    let repeats = false;
    for (let sign = this.#take("*+?"); sign; sign = this.#take("*+?")) {
      optional ||= sign !== "+";
      repeats ||= sign !== "?";
    }
    if (!optional && !repeats) return atom;
    const [start, end] = [this.#node(), this.#node()];
    start.next.push(atom.start);
    atom.end.next.push(end);
    if (optional) start.next.push(end);
    if (repeats) atom.end.next.push(atom.start);
    return { start, end };
  }

  #atom(depth: number): Fragment {
    if (this.#take("(")) {
      const inner = this.#alternatives(depth + 1);
      return this.#take(")") ? inner : this.#fail("a ) is missing");
    }
    if (this.#take("[")) return this.#reading(this.#set());
    if (this.#take(".")) return this.#reading((code) => code !== 0x0a);
    const next = this.#peek();
    if (next === undefined || "|)*+?".includes(next)) this.#fail("expected a character, a set or a group");
    const wanted = this.#literal(SPECIAL);
    return this.#reading((code) => code === wanted);
  }

  #set(): (code: number) => boolean {
    const { characters } = this;
    const negated = characters[this.#at] === "^";
    if (negated) this.#at++;
    if (characters[this.#at] === "]") this.#fail("the set is empty");
    const ranges: [least: number, most: number][] = [];
    while (characters[this.#at] !== "]") {
      const least = this.#literal(SPECIAL_IN_SET);
      const isRange = characters[this.#at] === "-" && characters[this.#at + 1] !== "]";
      if (isRange) this.#at++;
      const most = isRange ? this.#literal(SPECIAL_IN_SET) : least;
      if (most < least) this.#fail("the range runs backwards");
      ranges.push([least, most]);
    }
    this.#at++;
    return (code) => ranges.some(([least, most]) => code >= least && code <= most) !== negated;
  }

  /** A backslash that starts no escape stands for itself. */
  #literal(escapable: string): number {
    const character = this.characters[this.#at] ?? this.#fail("a ] is missing");
    const following = this.characters[++this.#at];
    if (character !== "\\" || following === undefined) return codeOf(character);
    const escaped = escapable.includes(following) ? following : CONTROLS.get(following);
    if (escaped !== undefined) this.#at++;
    return codeOf(escaped ?? character);
  }

  #peek(): string | undefined {
    while (this.#at < this.characters.length && WHITE_SPACE.includes(this.characters[this.#at])) this.#at++;
    return this.characters[this.#at];
  }

  #take(choices: string): string | undefined {
    const next = this.#peek();
    return next !== undefined && choices.includes(next) ? this.characters[this.#at++] : undefined;
  }

  #reading(accepts: (code: number) => boolean): Fragment {
    const [start, end] = [this.#node(accepts), this.#node()];
    start.next.push(end);
    return { start, end };
  }

  #node(accepts?: (code: number) => boolean): Node {
    return { id: this.#nodes++, accepts, next: [] };
  }

  #fail(problem: string): never {
    throw new InvalidPattern(`invalid regular expression: ${problem}, at character ${this.#at + 1}`);
  }
}
