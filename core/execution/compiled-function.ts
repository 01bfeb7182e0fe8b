import type { CompiledFunction, Folder } from "../algebra/call.ts";
import type { DataType } from "../algebra/data-type.ts";
import type { Batch, Stream } from "../columns/batch.ts";
import type { Column } from "../columns/column.ts";
import type { Vector } from "../columns/vector.ts";
import { type FunctionPlan, isPure, type Plan } from "../types/plan.ts";
import { isStream, type Type } from "../types/type.ts";
import type { Cell, Compiler, Thunk } from "./compiler.ts";
import type { Demand } from "./demand.ts";
import { FoldState } from "./fold-state.ts";
import { Kernel } from "./kernel.ts";

export function compileFunction(plan: FunctionPlan, compiler: () => Compiler, demand: Demand): CompiledFunction {
  return new LazyFunction(plan, compiler, demand);
}

/** Compiles each way of calling the function when it is first used. */
class LazyFunction implements CompiledFunction {
  readonly result: Type;
  #compiler: Compiler | undefined;
  #cells: Cell[] | undefined;
  #body: Thunk | undefined;
  #whole: Kernel | undefined;
  #conjuncts: Kernel[] | undefined;
  #candidates = new Int32Array(0);

  constructor(
    readonly plan: FunctionPlan,
    private readonly makeCompiler: () => Compiler,
    private readonly demand: Demand,
  ) {
    this.result = plan.body.type;
  }

  call(...values: unknown[]): unknown {
    this.#cells ??= this.plan.parameters.map((parameter) => this.#engine.cellOf(parameter));
    this.#body ??= this.#engine.compile(this.plan.body, this.demand);
    assign(this.#cells, values);
    const result = this.#body();
    return isStream(this.result) ? withArguments(result as Stream, this.#cells, values) : result;
  }

  map(...batches: Batch[]): Column {
    return this.#kernel.map(batches, this.#dataType).column;
  }

  vector(...batches: Batch[]): Vector {
    return this.#kernel.map(batches, this.#dataType);
  }

  select(...batches: Batch[]): Int32Array {
    const { body, parameters } = this.plan;
    // A test that runs alone over a batch needs no branch, and later ones load their columns only if rows remain.
    this.#conjuncts ??= (isPure(body) ? conjunctsOf(body) : [body]).map(
      (test) => new Kernel(test, parameters, this.#engine),
    );
    let count = batches[0].length;
    if (this.#candidates.length < count) this.#candidates = new Int32Array(count);
    for (let i = 0; i < this.#conjuncts.length && count > 0; i++) {
      count = this.#conjuncts[i].select(batches, this.#candidates, count, i > 0);
    }
    return this.#candidates.slice(0, count);
  }

  folder(initial: unknown): Folder {
    const state = new FoldState(this.#dataType, initial);
    return {
      add: (rows, groups, groupCount) => this.#kernel.fold(rows, groups, state.reach(groupCount)),
      finish: (groupCount) => state.reach(groupCount).column(groupCount),
    };
  }

  get #engine(): Compiler {
    this.#compiler ??= this.makeCompiler();
    return this.#compiler;
  }

  get #kernel(): Kernel {
    this.#whole ??= new Kernel(this.plan.body, this.plan.parameters, this.#engine);
    return this.#whole;
  }

  get #dataType(): DataType {
    return this.#engine.context.registry.dataType(this.result) as DataType;
  }
}

/** The parts of a predicate that must all be TRUE. */
export function conjunctsOf(plan: Plan): Plan[] {
  const isConjunction = plan.kind === "call" && "inline" in plan.binding && plan.binding.conjunction;
  return isConjunction ? plan.args.flatMap(conjunctsOf) : [plan];
}

function assign(cells: readonly Cell[], values: readonly unknown[]): void {
  for (let i = 0; i < cells.length; i++) cells[i].value = values[i];
}

/** The function may be called again while an earlier result is still being read. */
function* withArguments(stream: Stream, cells: readonly Cell[], values: readonly unknown[]): Stream {
  assign(cells, values);
  for (const batch of stream) {
    yield batch;
    assign(cells, values);
  }
}
