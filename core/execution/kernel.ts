import type { Batch } from "../columns/batch.ts";
import type { Vector } from "../columns/vector.ts";
import type { Parameter, Plan } from "../types/plan.ts";
import { blame } from "./blame.ts";
import { CodeWriter } from "./code-writer.ts";
import { columnReader, shapeOf } from "./column-code.ts";
import type { Compiler, Thunk } from "./compiler.ts";
import { Expression } from "./expression.ts";
import { type Generated, generate } from "./generate.ts";
import { type Loop, loopSource } from "./loops.ts";

/** An expression as generated code: one function for each loop, and for each way in which its input columns lie. */
export class Kernel {
  readonly #expression: Expression;
  readonly #variants = new Map<string, { run: Generated; bound: unknown[] }>();

  /** The `varying` parameters change from row to row; all others are read from their cells. */
  constructor(plan: Plan, varying: readonly Parameter[], compiler: Compiler) {
    this.#expression = new Expression(plan, varying, compiler);
  }

  /** For an expression without varying parameters. */
  evaluator(): Thunk {
    const writer = new CodeWriter(this.#expression);
    const { text } = writer.write(this.#expression.root);
    const { bound } = writer;
    const run = generate(bound.length, [], `${writer.declarations} return ${text};`);
    return () => run(bound, this.#fail);
  }

  /** The vector that the expression is, if it only reads an attribute. */
  plainVector(batches: readonly Batch[]): Vector | undefined {
    const { root, inputs } = this.#expression;
    const input = this.#expression.inputOf(root);
    return input === undefined ? undefined : batches[inputs[input].parameter].vectors[inputs[input].attribute];
  }

  /** The attribute of the first parameter that the expression depends on, if it depends on nothing else of the row. */
  get soleAttribute(): number | undefined {
    const input = this.#expression.inputs[this.#expression.soleInput(this.#expression.root) ?? -1];
    return input?.parameter === 0 ? input.attribute : undefined;
  }

  /** Parameters beyond the batches are the variables `state0`, `state1` and so on, which the loop must declare. */
  run(loop: Loop, batches: readonly Batch[], count: number, out: unknown, groups?: Int32Array): unknown {
    const { inputs, root } = this.#expression;
    // `map` gives another sort of array once it is optimized, which would have every kernel compiled again.
    const vectors: Vector[] = [];
    for (const { parameter, attribute } of inputs) vectors.push(batches[parameter]?.vectors[attribute]);
    const key = loop.name + shapeOf(vectors, count);
    let variant = this.#variants.get(key);
    if (!variant) {
      const reader = columnReader(vectors, count, (input) => `state${inputs[input].parameter - batches.length}`);
      const writer = new CodeWriter(this.#expression, reader);
      const text = loop.write(writer, root);
      const body = loopSource(loop, text, reader.rowStart + writer.declarations);
      variant = { run: generate(writer.bound.length, [...reader.setUp, ...writer.setUp], body), bound: writer.bound };
      this.#variants.set(key, variant);
    }
    return variant.run(variant.bound, this.#fail, count, vectors, batches, out, groups);
  }

  readonly #fail = (error: unknown, site: number): unknown => {
    const { sites, compiler } = this.#expression;
    return site < 0 ? error : blame(error, sites[site], compiler.context);
  };
}
