import { type Span, UserError } from "../errors.ts";
import { atomAt, type Located, listAt, spanOf } from "./located.ts";
import { schoolGroupsLeft } from "./school-grouping.ts";
import { abbreviate, type Token } from "./tokenizer.ts";

export interface Warning {
  readonly message: string;
  readonly span?: Span | undefined;
  readonly hint?: string | undefined;
}

/** An infix operator or the head of a function, waiting for what follows. `below` operands lie under it. */
type Separator = { readonly below: number; readonly token: Token } & (
  | { readonly kind: "infix" }
  | { readonly kind: "function"; readonly parameters: readonly Located[] }
);

/** Groups one expression. Infix operators wait as separators, so they group to the right and bind least. */
export class OperandStack {
  readonly #operands: Located[] = [];
  readonly #separators: Separator[] = [];
  /** The latest reduction of an infix operator, which no parentheses asked for. */
  #lastInfix: { readonly result: Located; readonly token: Token; readonly left: Located } | undefined;

  constructor(
    readonly text: string,
    readonly warn: (warning: Warning) => void,
  ) {}

  /** The number of operands above the top separator. */
  get available(): number {
    return this.#operands.length - (this.#separators.at(-1)?.below ?? 0);
  }

  get top(): Located | undefined {
    return this.#operands.at(-1);
  }

  /** Whether this is a parameter of a function whose body is still being read. */
  declares(name: string): boolean {
    return this.#separators.some(
      (each) => each.kind === "function" && each.parameters.some(({ list }) => (list as unknown[])[0] === name),
    );
  }

  push(operand: Located): void {
    this.#operands.push(operand);
  }

  pushInfix(token: Token): void {
    if (this.available === 0) {
      const hint = token.text === "-" ? "there is no unary minus: write 0 - x" : `write it between its two operands`;
      throw new UserError(`expected an operand before ${token.text}`, { span: spanOf(token), hint });
    }
    this.#separators.push({ kind: "infix", token, below: this.#operands.length });
  }

  pushFunctionHead(token: Token, parameters: readonly Located[]): void {
    this.#separators.push({ kind: "function", token, parameters, below: this.#operands.length });
  }

  /** The operands of a postfix operator; undefined if there are too few. */
  take(count: number): Located[] | undefined {
    while (this.available === 1 && count > 1 && this.#separators.length > 0) this.#reduce();
    return this.available >= count ? this.#operands.splice(-count) : undefined;
  }

  /** The operands that remain at the end, at most `most`. */
  finish(most: number): Located[] {
    while (this.#separators.length > 0) this.#reduce();
    if (this.#operands.length > most) this.#missingOperator(1);
    return this.#operands;
  }

  #reduce(): void {
    if (this.available > 1) this.#missingOperator(this.#operands.length - this.available + 1);
    const separator = this.#separators.pop() as Separator;
    const { token } = separator;
    const head = atomAt(token.text, token);
    const right = this.#operands.pop() as Located;
    if (separator.kind === "function") {
      this.push(listAt([head, ...separator.parameters, right], { start: token.start, end: right.end }));
      return;
    }
    const left = this.#operands.pop() as Located;
    const result = listAt([head, left, right], { start: left.start, end: right.end });
    const inner = this.#lastInfix;
    if (inner?.result === right && schoolGroupsLeft(token.text, inner.token.text)) {
      const [a, rest] = [this.#source(left), this.#source(right)];
      const school = `(${a} ${token.text} ${this.#source(inner.left)}) ${inner.token.text} ...`;
      this.warn({
        message: `operators have no precedence, so this means ${a} ${token.text} (${rest})`,
        span: spanOf(inner.token),
        hint: `add those parentheses if that is meant, or else write ${school}`,
      });
    }
    this.#lastInfix = { result, token, left };
    this.push(result);
  }

  #source({ start, end }: Span): string {
    return abbreviate(this.text.slice(start, end));
  }

  /** The operand at `index` follows another with nothing to join them. */
  #missingOperator(index: number): never {
    const operand = this.#operands[index];
    const source = this.#source(operand);
    throw new StrayOperand(`expected an operator, but found ${source}`, operand, this.#operands[index - 1]);
  }
}

/** The parser adds a hint, since it knows the operators. */
export class StrayOperand extends UserError {
  constructor(
    message: string,
    readonly operand: Located,
    readonly previous: Located,
  ) {
    super(message, { span: spanOf(operand) });
  }
}
