import type { CompiledFunction, GroupStates } from "../algebra/call.ts";
import type { DataType } from "../algebra/data-type.ts";
import { allocate } from "../columns/allocator.ts";
import { Batch, type Stream } from "../columns/batch.ts";
import { type Column, columnOf, NumberColumn, StringColumn, type Validity } from "../columns/column.ts";
import { gather, rowRange } from "../columns/gather.ts";
import { Vector } from "../columns/vector.ts";
import { BATCH_BYTES, weigherOf } from "../columns/weights.ts";
import { Cancelled, UserError } from "../errors.ts";
import { type FunctionPlan, isPure, type Plan } from "../types/plan.ts";
import { isStream, type Type } from "../types/type.ts";
import type { Cell, Compiler, Thunk } from "./compiler.ts";
import type { Demand } from "./demand.ts";
import { foldStates } from "./folds.ts";
import { Kernel } from "./kernel.ts";
import { MAP_NUMBERS, MAP_VALUES, MAP_WEIGHED, REFINE, SELECT } from "./loops.ts";

export function compileFunction(plan: FunctionPlan, compiler: () => Compiler, demand: Demand): CompiledFunction {
  return new LazyFunction(plan, compiler, demand);
}

const ROWS_PER_ENTRY = 8;
/** The results for all entries exist at once, however large each is. */
const MOST_UNWEIGHED_ENTRIES = 256;

/** Compiles each way of calling the function when it is first used. */
class LazyFunction implements CompiledFunction {
  readonly result: Type;
  #compiler: Compiler | undefined;
  #cells: Cell[] | undefined;
  #body: Thunk | undefined;
  #whole: Kernel | undefined;
  #conjuncts: Kernel[] | undefined;
  #candidates: Int32Array = new Int32Array(0);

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
    return this.#kernel.plainVector(batches)?.column ?? this.#compute(batches);
  }

  mapFirst(...batches: Batch[]): Column {
    const type = this.#dataType(this.result);
    const weigh = weigherOf(type);
    if (!weigh || this.#kernel.plainVector(batches)) return this.map(...batches);
    const ofEntries = this.#perDictionaryEntry(batches, MOST_UNWEIGHED_ENTRIES);
    if (ofEntries) return ofEntries;
    const values = new Array<unknown>(batches[0].length);
    const out = { values, weigh, room: BATCH_BYTES };
    values.length = this.#kernel.run(MAP_WEIGHED, batches, values.length, out) as number;
    return columnOf(type, values);
  }

  vector(...batches: Batch[]): Vector {
    return this.#kernel.plainVector(batches) ?? new Vector(this.#compute(batches));
  }

  select(...batches: Batch[]): Int32Array {
    const { body, parameters } = this.plan;
    // A test that runs alone over a batch needs no branch, and later ones load their columns only if rows remain.
    this.#conjuncts ??= (isPure(body) ? conjunctsOf(body) : [body]).map(
      (test) => new Kernel(test, parameters, this.#engine),
    );
    let count = batches[0].length;
    if (this.#candidates.length < count) this.#candidates = allocate.ints(count);
    for (let i = 0; i < this.#conjuncts.length && count > 0; i++) {
      count = this.#conjuncts[i].run(i === 0 ? SELECT : REFINE, batches, count, this.#candidates) as number;
    }
    return this.#candidates.slice(0, count);
  }

  fold(initial: readonly unknown[]): GroupStates {
    const types = this.plan.parameters.slice(1).map(({ type }) => this.#dataType(type));
    return foldStates(this.#kernel, types, initial);
  }

  #compute(batches: readonly Batch[]): Column {
    return this.#perDictionaryEntry(batches) ?? this.#perRow(batches);
  }

  /** A function of one string that repeats is computed once for each distinct value. */
  #perDictionaryEntry([{ length, vectors }, ...others]: readonly Batch[], mostEntries = Infinity): Column | undefined {
    const attribute = length < ROWS_PER_ENTRY || others.length > 0 ? undefined : this.#kernel.soleAttribute;
    const source = attribute === undefined || !isPure(this.plan) ? undefined : vectors[attribute].source;
    if (source?.kind !== "string" || source.valid || source.dictionary.size * ROWS_PER_ENTRY > length) return undefined;
    const { size } = source.dictionary;
    if (size > mostEntries) return undefined;
    const entries = new Vector(new StringColumn(rowRange(0, size), source.dictionary));
    try {
      const results = this.#perRow([new Batch(size, vectors.with(attribute as number, entries))]);
      return gather(results, (vectors[attribute as number].column as StringColumn).codes);
    } catch (error) {
      // No row may have the entry that failed.
      if (error instanceof UserError && !(error instanceof Cancelled)) return undefined;
      throw error;
    }
  }

  #perRow(batches: readonly Batch[]): Column {
    const type = this.#dataType(this.result);
    const { length } = batches[0];
    if (type.layout === "string" || type.layout === "object") {
      const values = new Array<unknown>(length);
      this.#kernel.run(MAP_VALUES, batches, length, values);
      return columnOf(type, values);
    }
    const data = type.layout === "bool" ? allocate.ints(length) : allocate.doubles(length);
    return new NumberColumn(type.layout, data, this.#kernel.run(MAP_NUMBERS, batches, length, data) as Validity);
  }

  get #engine(): Compiler {
    this.#compiler ??= this.makeCompiler();
    return this.#compiler;
  }

  get #kernel(): Kernel {
    this.#whole ??= new Kernel(this.plan.body, this.plan.parameters, this.#engine);
    return this.#whole;
  }

  #dataType(type: Type): DataType {
    return this.#engine.context.registry.dataType(type) as DataType;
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
