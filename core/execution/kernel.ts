import type { DataType } from "../algebra/data-type.ts";
import type { Batch } from "../columns/batch.ts";
import { type Column, columnOf, NumberColumn } from "../columns/column.ts";
import { Vector } from "../columns/vector.ts";
import type { Parameter, Plan } from "../types/plan.ts";
import { blame } from "./blame.ts";
import { CodeWriter } from "./code-writer.ts";
import { columnReader, shapeOf } from "./column-code.ts";
import type { Compiler, Thunk } from "./compiler.ts";
import { Expression } from "./expression.ts";
import type { FoldState } from "./fold-state.ts";
import { type Generated, generate } from "./generate.ts";

const EACH_ROW = "for (let i = 0; i < count; i++)";

/** The loops, as text around the statement that leaves the expression's value in `result`. */
const LOOPS = {
  value: (compute: string) => `${compute} return result;`,
  values: (compute: string) => `${EACH_ROW} { ${compute} out[i] = result; }`,
  numbers: (compute: string) => `let valid;
    ${EACH_ROW} { ${compute}
      if (result === undefined) (valid ??= new Uint8Array(count).fill(1))[i] = 0; else out[i] = result; }
    return valid;`,
  select: (compute: string) => `let kept = 0;
    ${EACH_ROW} { ${compute} out[kept] = i; kept += +(result === true); }
    return kept;`,
  refine: (compute: string) => `let kept = 0;
    for (let j = 0; j < count; j++) { const i = out[j]; ${compute} out[kept] = i; kept += +(result === true); }
    return kept;`,
  foldValues: (compute: string) => `const states = out.values;
    ${EACH_ROW} { const group = groups[i], state = states[group]; ${compute} states[group] = result; }`,
  foldNumbers: (compute: string) => `const states = out.values, valid = out.valid; let gaps = out.hasUndefined;
    ${EACH_ROW} {
      const group = groups[i], state = gaps && valid[group] === 0 ? nothing() : states[group];
      ${compute}
      if (result === undefined) { gaps = true; valid[group] = 0; states[group] = 0; }
      else { states[group] = result; if (gaps) valid[group] = 1; }
    }
    out.hasUndefined = gaps;`,
};

type Loop = keyof typeof LOOPS;

/** An expression as generated loops: one for each use, and for each way in which its input columns lie. */
export class Kernel {
  readonly #expression: Expression;
  readonly #variants = new Map<string, { run: Generated; bound: unknown[] }>();

  /** Each of the `varying` parameters is given a batch; all others are read from their cells. */
  constructor(plan: Plan, varying: readonly Parameter[], compiler: Compiler) {
    this.#expression = new Expression(plan, varying, compiler);
  }

  evaluator(): Thunk {
    const { run, bound } = this.#variant("value", []);
    return () => run(bound, this.#fail);
  }

  map(batches: readonly Batch[], type: DataType): Vector {
    const { root, inputs } = this.#expression;
    const input = this.#expression.inputOf(root);
    if (input !== undefined) return batches[inputs[input].parameter].vectors[inputs[input].attribute];
    return new Vector(this.#compute(batches, type));
  }

  #compute(batches: readonly Batch[], type: DataType): Column {
    const { length } = batches[0];
    if (type.layout === "string" || type.layout === "object") {
      const values = new Array<unknown>(length);
      this.#run("values", batches, length, values);
      return columnOf(type, values);
    }
    const data = type.layout === "bool" ? new Int32Array(length) : new Float64Array(length);
    return new NumberColumn(type.layout, data, this.#run("numbers", batches, length, data) as Uint8Array | undefined);
  }

  /** Puts the rows that pass into `rows` and counts them. With `refine`, only the first `count` in there are tried. */
  select(batches: readonly Batch[], rows: Int32Array, count: number, refine: boolean): number {
    return this.#run(refine ? "refine" : "select", batches, count, rows) as number;
  }

  /** The second parameter is the state of the row's group. */
  fold(batch: Batch, groups: Int32Array, state: FoldState): void {
    this.#run(state.numeric ? "foldNumbers" : "foldValues", [batch], batch.length, state, groups);
  }

  #run(loop: Loop, batches: readonly Batch[], count: number, out: unknown, groups?: Int32Array): unknown {
    const vectors = this.#expression.inputs.map(({ parameter, attribute }) => batches[parameter]?.vectors[attribute]);
    let key: string = loop;
    for (const vector of vectors) key += shapeOf(vector, count);
    let variant = this.#variants.get(key);
    if (!variant) {
      variant = this.#variant(loop, vectors, count);
      this.#variants.set(key, variant);
    }
    return variant.run(variant.bound, this.#fail, count, vectors, batches, out, groups);
  }

  #variant(loop: Loop, vectors: readonly (Vector | undefined)[], count = 0): { run: Generated; bound: unknown[] } {
    const reader = loop === "value" ? undefined : columnReader(vectors, count);
    const writer = new CodeWriter(this.#expression, reader);
    const { text } = writer.write(this.#expression.root);
    const body = LOOPS[loop](`${writer.declarations} result = ${text};`);
    return {
      run: generate(writer.bound.length, [...(reader?.setUp ?? []), ...writer.setUp], body),
      bound: writer.bound,
    };
  }

  readonly #fail = (error: unknown, site: number): unknown => {
    const { sites, compiler } = this.#expression;
    return site < 0 ? error : blame(error, sites[site], compiler.context);
  };
}
