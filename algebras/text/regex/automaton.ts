import { codePointsOf, unitsOf } from "../code-points.ts";
import { type Fragment, type Node, parsePattern } from "./parser.ts";

/** A state of the deterministic automaton: the nodes that may read the next character. */
interface State {
  readonly nodes: readonly Node[];
  readonly isFinal: boolean;
  readonly afterAscii: (State | undefined)[];
  readonly afterOther: Map<number, State>;
}

const ASCII = 128;
/** In words of memory. Past it the states are dropped and made again as needed. */
const MAX_CACHED = 1 << 19;

/**
 * A regular expression. Its deterministic automaton is built only as far as the inputs lead, so a character
 * usually costs one look-up and at worst time in proportion to the pattern. Nothing is ever tried twice.
 */
export class Regex {
  readonly #fragment: Fragment;
  readonly #states = new Map<string, State>();
  #cached = 0;
  #start: State;

  /** Throws InvalidPattern. */
  constructor(readonly pattern: string) {
    this.#fragment = parsePattern(pattern);
    this.#start = this.#stateOf([this.#fragment.start]);
  }

  matches(text: string): boolean {
    return this.#run(text, false);
  }

  matchesPrefix(text: string): boolean {
    return this.#run(text, true);
  }

  /** The matches from left to right, as the numbers of characters before their start and their end. */
  *find(text: string, longest: boolean, allowEmpty: boolean): Generator<[start: number, end: number]> {
    const codes = codePointsOf(text);
    // An attempt that gets where an earlier one has been, in the same state, has nothing more to find either.
    const visited = new Array<State["nodes"] | undefined>(codes.length);
    for (let start = 0; start < codes.length; ) {
      let state = this.#start;
      let end = allowEmpty && state.isFinal ? start : -1;
      for (let at = start; at < codes.length && state.nodes.length > 0 && (longest || end < 0); at++) {
        state = this.#step(state, codes[at]);
        if (visited[at] === state.nodes) break;
        visited[at] = state.nodes;
        if (state.isFinal) end = at + 1;
      }
      if (end >= 0) yield [start, end];
      start = Math.max(end, start + 1);
    }
  }

  #run(text: string, stopAtMatch: boolean): boolean {
    let state = this.#start;
    for (let at = 0; at < text.length; ) {
      if (stopAtMatch && state.isFinal) return true;
      if (state.nodes.length === 0) return false;
      const unit = text.charCodeAt(at);
      const code = unit < 0xd800 ? unit : (text.codePointAt(at) as number);
      state = this.#step(state, code);
      at += unitsOf(code);
    }
    return state.isFinal;
  }

  #step(state: State, code: number): State {
    return (code < ASCII ? state.afterAscii[code] : state.afterOther.get(code)) ?? this.#explore(state, code);
  }

  #explore(state: State, code: number): State {
    if (this.#cached > MAX_CACHED) {
      this.#states.clear();
      this.#cached = 0;
      this.#start = this.#stateOf([this.#fragment.start]);
    }
    const target = this.#stateOf(state.nodes.filter((node) => node.accepts?.(code)).flatMap((node) => node.next));
    if (code < ASCII) state.afterAscii[code] = target;
    else state.afterOther.set(code, target);
    this.#cached += 4;
    return target;
  }

  #stateOf(entered: readonly Node[]): State {
    const reached = new Set(entered);
    for (const node of reached) if (!node.accepts) for (const next of node.next) reached.add(next);
    const nodes = [...reached].filter((node) => node.accepts).sort((a, b) => a.id - b.id);
    const isFinal = reached.has(this.#fragment.end);
    const key = `${isFinal} ${nodes.map((node) => node.id).join()}`;
    let state = this.#states.get(key);
    if (!state) {
      state = { nodes, isFinal, afterAscii: new Array(ASCII).fill(undefined), afterOther: new Map() };
      this.#states.set(key, state);
      this.#cached += ASCII + 2 * nodes.length;
    }
    return state;
  }
}
