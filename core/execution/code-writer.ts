import type { InlineBinding, ScalarBinding } from "../algebra/operator.ts";
import { Tuple } from "../columns/batch.ts";
import type { Layout } from "../columns/column.ts";
import { checkResult, valueTestOf } from "../plug-ins/results.ts";
import { type CallPlan, isPure, type Parameter, type Plan } from "../types/plan.ts";
import type { Code, InputReader } from "./column-code.ts";
import { type Expression, isGenerated, planOf } from "./expression.ts";

// V8 inlines a call only where it has always met one function, so different ones must not share source.
const functionNumbers = new WeakMap<object, Map<string, number>>();
let functionCount = 0;

function functionNumber(origin: object, variant: string): number {
  const numbers = functionNumbers.get(origin) ?? new Map<string, number>();
  functionNumbers.set(origin, numbers);
  if (!numbers.has(variant)) numbers.set(variant, functionCount++);
  return numbers.get(variant) as number;
}

const FITS: Record<Layout, ((value: string) => string) | undefined> = {
  int: (value) => `Number.isSafeInteger(${value})`,
  real: (value) => `typeof ${value} === "number"`,
  bool: (value) => `typeof ${value} === "boolean"`,
  string: (value) => `typeof ${value} === "string"`,
  object: undefined,
};

/**
 * Writes an expression as JavaScript, for row `i` and one way of reading its inputs. The source is made of fixed
 * text and numbers only: every constant, name and function reaches it through `bound`.
 */
export class CodeWriter {
  /** Never only numbers: V8 would lay such an array out differently, and recompile the code that meets both sorts. */
  readonly bound: unknown[] = [undefined];
  /** Statements to run before the loop. */
  readonly setUp: string[] = [];
  readonly #temporaries: string[] = [];
  #inLoop: boolean;
  #inMemo = false;

  constructor(
    private readonly expression: Expression,
    private readonly reader?: InputReader,
  ) {
    this.#inLoop = reader !== undefined;
  }

  readonly bind = (value: unknown): string => `b${this.bound.push(value) - 1}`;

  readonly temporary = (): string => {
    const name = `t${this.#temporaries.length}`;
    this.#temporaries.push(name);
    return name;
  };

  get declarations(): string {
    return this.#temporaries.length > 0 ? `let ${this.#temporaries.join(", ")};` : "";
  }

  /** The name by which to call a function. Functions of different `origin` or `variant` give different source. */
  callable(fn: object, origin: object = fn, variant = ""): string {
    return `${this.bind(fn)}/*${functionNumber(origin, variant)}*/`;
  }

  write(plan: Plan): Code {
    const { expression } = this;
    if (plan.kind === "constant") return { text: this.bind(plan.value), mayBeUndefined: plan.value === undefined };
    const input = expression.inputOf(plan);
    if (input !== undefined) return (this.reader as InputReader).read(input);
    const text =
      this.#inLoop && isPure(plan) && expression.varyingIn(plan).length === 0
        ? this.#invariant(plan)
        : (this.#perDictionaryEntry(plan) ?? this.#compute(plan));
    return { text, mayBeUndefined: true };
  }

  #compute(plan: Plan): string {
    const { expression } = this;
    if (plan.kind === "parameter") {
      const position = expression.varying.indexOf(plan.parameter);
      return position >= 0 ? `new ${this.bind(Tuple)}(batches[${position}], i)` : this.#cell(plan.parameter);
    }
    if (!isGenerated(plan)) {
      const assignments = expression
        .varyingIn(plan)
        .map((parameter) => `${this.#cell(parameter)} = ${this.write(planOf(parameter)).text}, `);
      return `(${assignments.join("")}${this.bind(expression.thunkOf(plan))}())`;
    }
    const binding = expression.bindingOf(plan);
    if ("field" in binding) return `${this.write(plan.args[0]).text}.get(${binding.field | 0})`;
    if ("scalar" in binding) return this.#afterSearch(plan, binding, this.#scalar(plan, binding));
    const operands = plan.args.map((argument) => this.write(argument).text);
    return `(${(binding as InlineBinding).inline(operands, this)})`;
  }

  #cell(parameter: Parameter): string {
    return `${this.bind(this.expression.compiler.cellOf(parameter))}.value`;
  }

  #scalar(plan: CallPlan, binding: ScalarBinding): string {
    const { sites, compiler } = this.expression;
    const operands = plan.args.map((argument) => ({ ...this.write(argument), name: this.temporary() }));
    const names = operands.map(({ name }) => name).join(", ");
    const missing = operands.filter((operand) => operand.mayBeUndefined).map(({ name }) => `${name} === undefined`);
    const overload = plan.args.map(({ type }) => type).join();
    let call = `${this.callable(binding.scalar, plan.operator, overload)}(${names})`;
    if (missing.length > 0) {
      const otherwise = binding.whenUndefined ? `${this.bind(binding.whenUndefined)}(${names})` : "nothing()";
      call = `${missing.join(" || ")} ? ${otherwise} : ${call}`;
    }
    const { registry } = compiler.context;
    const checked = registry.isPlugIn(plan.operator) ? registry.dataType(plan.type) : undefined;
    if (checked) {
      const value = this.temporary();
      const fits =
        FITS[checked.layout]?.(value) ?? `${value} !== undefined && ${this.bind(valueTestOf(checked))}(${value})`;
      call = `${value} = ${call}, ${fits} ? ${value} : ${this.bind(checkResult)}(${this.bind(checked)}, ${value})`;
    }
    if (!sites.includes(plan)) sites.push(plan);
    return `(${operands.map(({ name, text }) => `${name} = ${text}, `).join("")}site = ${sites.indexOf(plan)}, ${call})`;
  }

  /** Spares the call, and making a string for it, in the rows that lack a substring which it requires. */
  #afterSearch(plan: CallPlan, { requiredSubstring }: ScalarBinding, call: string): string {
    const input = requiredSubstring && !this.#inMemo ? this.expression.inputOf(plan.args[0]) : undefined;
    const strings = input === undefined ? undefined : this.reader?.searchable(input);
    if (!strings) return call;
    const marks = `h${this.setUp.length}`;
    this.setUp.push(`const ${marks} = ${strings.dictionary}.entriesContaining(${this.bind(requiredSubstring)});`);
    return `(${marks}[${strings.code}] === 1 && ${call})`;
  }

  /** Computed once per batch. What might fail waits for the first row that needs it. */
  #invariant(plan: Plan): string {
    this.#inLoop = false;
    const text = this.#compute(plan);
    this.#inLoop = true;
    const name = `h${this.setUp.length}`;
    const subject = plan.kind === "call" && "field" in plan.binding ? plan.args[0] : plan;
    if (subject.kind === "parameter") {
      this.setUp.push(`const ${name} = ${text};`);
      return name;
    }
    this.setUp.push(`let ${name} = nothing;`);
    return `(${name} === nothing ? (${name} = ${text}) : ${name})`;
  }

  /** A test of one string is made once for each distinct value: 1 records FALSE, 2 TRUE and 3 undefined. */
  #perDictionaryEntry(plan: Plan): string | undefined {
    const { expression, reader } = this;
    if (!reader || !this.#inLoop || this.#inMemo || !isPure(plan)) return undefined;
    if (expression.compiler.context.registry.dataType(plan.type)?.layout !== "bool") return undefined;
    const input = expression.soleInput(plan);
    const entry = input === undefined ? undefined : reader.dictionaryIndex(input);
    if (!entry) return undefined;

    this.#inMemo = true;
    const test = this.#compute(plan);
    this.#inMemo = false;
    const [memo, known, outcome] = [`h${this.setUp.length}`, this.temporary(), this.temporary()];
    this.setUp.push(`const ${memo} = new Uint8Array(${entry.bound});`);
    const record = `${memo}[${entry.index}] = (${outcome} = ${test}) === undefined ? 3 : ${outcome} ? 2 : 1`;
    return `((${known} = ${memo}[${entry.index}] || (${record})) === 3 ? nothing() : ${known} === 2)`;
  }
}
