import type { Batch, Stream } from "../columns/batch.ts";
import type { Column } from "../columns/column.ts";
import type { Pace } from "../columns/streams.ts";
import type { Vector } from "../columns/vector.ts";
import type { Table } from "../storage/table.ts";
import { suggestion } from "../suggest.ts";
import type { FunctionPlan, Plan } from "../types/plan.ts";
import type { PlanBuilder } from "../types/plan-builder.ts";
import { type Attribute, type AttributeSpec, Schema } from "../types/schema.ts";
import {
  describeType,
  fieldsOf,
  isStream,
  sameType,
  spelledOut,
  type Type,
  tupleWithin,
  unwrap,
} from "../types/type.ts";
import type { Aggregation } from "./aggregation.ts";
import { type Context, service } from "./context.ts";
import type { DataType } from "./data-type.ts";

/** The name under which the hidden tuple ids count among the attributes that are needed. */
export const TUPLE_IDS = "#ids";

/** Why an overload does not fit. Not an Error, since trying overloads must be cheap. */
export class Mismatch {
  constructor(
    readonly message: string,
    readonly plan?: Plan,
    readonly hint?: string,
    /** The argument is not the sort of thing that belongs here, so it may be a misspelt name. */
    readonly isAboutType = false,
  ) {}
}

/** A function argument. In the methods that take batches, each parameter gets one, all of the same length. */
export interface CompiledFunction {
  readonly plan: FunctionPlan;
  readonly result: Type;
  /** One call. A tuple is a Tuple, a relation a Table, a stream an iterable of batches. */
  call(...values: unknown[]): unknown;
  /** The result for every row. */
  map(...batches: Batch[]): Column;
  /** Like `map`, but stops after the row with which large results fill a batch. */
  mapFirst(...batches: Batch[]): Column;
  /** Like `map`, but a result that is just an attribute is not copied. */
  vector(...batches: Batch[]): Vector;
  /** The rows, ascending, for which the result is TRUE. */
  select(...batches: Batch[]): Int32Array;
  /**
   * Folds per group. The parameters are a tuple and then the states, which start as `initial`;
   * the body is the list of the next states.
   */
  fold(initial: readonly unknown[]): GroupStates;
}

/** The states of many groups, numbered from 0, while their rows arrive. */
export interface GroupStates {
  /** Row i belongs to the group `groups[i]`, which is less than `groupCount`. */
  add(batch: Batch, groups: Int32Array, groupCount: number): void;
  /** The results for every group, those without rows too. */
  finish(groupCount: number): Column[];
  /** Roughly what states of varying size hold, such as strings. */
  heldBytes?(): number;
}

/** Parts of a group may be folded apart and merged, if `stateTypesOf` gives types for every aggregate. */
export interface MergeableStates extends GroupStates {
  /** Called instead of `finish`: every group's state, in the columns of one aggregate after the other. */
  stored(groupCount: number): Column[];
  /** Merges row i of such columns into the group `groups[i]`, after the rows that this has so far. */
  merge(stored: Batch, groups: Int32Array, groupCount: number): void;
}

/** An aggregate of `value` over the tuples that meet `condition`. Both are functions of a tuple. */
export interface AggregateRequest {
  readonly aggregation: Aggregation;
  readonly condition?: FunctionPlan | undefined;
  readonly value?: FunctionPlan | undefined;
  /** For the aggregation's `moreInputs`. */
  readonly moreValues?: readonly FunctionPlan[];
}

/** Turns the arguments of one call into code. Compiles on first use, so that checking alone costs nothing. */
export interface Linker {
  readonly needed: ReadonlySet<string> | undefined;
  readonly pace: Pace;
  readonly plans: PlanBuilder;
  portable(part: object): void;
  value(plan: Plan): () => unknown;
  function(plan: FunctionPlan): CompiledFunction;
  aggregates(tuple: Type, requests: readonly AggregateRequest[]): () => MergeableStates;
  /** Evaluates at once, also while checking. */
  constant(plan: Plan): unknown;
}

/** Checking may evaluate an argument, and compiling may check a new plan. So the engine hands the one to the other. */
export const checkingLinkers = service<(context: Context) => Linker>(
  "linkers for checking",
  () => {
    throw new Error("this engine cannot compile");
  },
  { scope: "engine" },
);

export interface StreamInput {
  /** The stream's type and that of its elements. */
  readonly type: Type;
  readonly element: Type;
  readonly schema: Schema;
  readonly ofTuples: boolean;
  /** Starts the stream afresh. */
  open(): Stream;
}

export interface Labelled {
  readonly name: string;
  readonly label: Argument;
  readonly value: Argument;
  /** What follows `::`. */
  readonly extra: Argument | undefined;
}

/** One argument. Each accessor says what it must be, and rejects the overload if it is not. */
export class Argument {
  readonly #call: Call;

  constructor(
    readonly plan: Plan,
    call: Call,
  ) {
    this.#call = call;
  }

  get type(): Type {
    return this.plan.type;
  }

  is(type: DataType | Type): boolean {
    return this.plan.kind !== "identifier" && sameType(this.type, typeNamed(type));
  }

  hasKind(kind: string): boolean {
    return this.#call.context.registry.hasKind(this.type, kind);
  }

  reject(expected: string, hint?: string): never {
    const found = this.plan.kind === "identifier" ? `the unknown name ${this.plan.name}` : describeType(this.type);
    throw new Mismatch(`expected ${expected}, but found ${found}`, this.plan, hint ?? this.#feedHint(expected), true);
  }

  /** Rejects the overload with a message of its own. */
  fail(message: string, hint?: string): never {
    throw new Mismatch(message, this.plan, hint);
  }

  /** Any value, whatever its type. */
  any(): () => unknown {
    if (this.plan.kind === "identifier" || this.plan.kind === "list") this.reject("a value");
    return this.#call.linker.value(this.plan);
  }

  value<T>(type: DataType<T>): () => T | undefined {
    if (!this.is(type)) this.reject(type.name);
    return this.any() as () => T | undefined;
  }

  /** Evaluated right now, for an argument that decides the result type. */
  constant<T>(type: DataType<T>): T | undefined {
    if (!this.is(type)) this.reject(type.name);
    return this.#call.linker.constant(this.plan) as T | undefined;
  }

  /** The type of an argument of kind DATA. */
  dataType(): DataType {
    return this.#call.context.registry.dataType(this.type) ?? this.reject("a value of an attribute type");
  }

  /** A stream of tuples or of values. */
  stream(): StreamInput {
    const element = unwrap(this.type, "stream") ?? this.reject("a stream");
    const schema = this.#call.context.registry.schemaOf(element);
    const open = this.any() as () => Stream;
    return { type: this.type, element, schema, ofTuples: fieldsOf(element) !== undefined, open };
  }

  tuples(): StreamInput {
    if (!fieldsOf(unwrap(this.type, "stream"))) this.reject("a stream of tuples");
    return this.stream();
  }

  values(): StreamInput & { readonly dataType: DataType } {
    const input = isStream(this.type) ? this.stream() : undefined;
    if (!input || input.ofTuples) return this.reject("a stream of values");
    return { ...input, dataType: input.schema.attributes[0].dataType };
  }

  /** A value of kind REL. */
  table(): { readonly type: Type; readonly schema: Schema; get(): Table } {
    if (!this.hasKind("REL")) this.reject("a relation");
    const schema = this.#call.context.registry.schemaOf(tupleWithin(this.type) as Type);
    return { type: this.type, schema, get: this.any() as () => Table };
  }

  /** A bare name: an attribute or a flag. */
  name(): string {
    const { plan } = this;
    if (plan.kind === "identifier") return plan.name;
    if (plan.kind === "object") this.fail(`${plan.name} is a database object, so it cannot name an attribute`);
    return this.reject("a name");
  }

  attributeOf(schema: Schema): Attribute {
    const name = this.name();
    const hint = () => suggestion(name, schema.names) ?? `the attributes are ${schema.names.join(", ")}`;
    return schema.find(name) ?? this.fail(`there is no attribute ${name}`, hint());
  }

  /** The items of a `list` or `funlist` section. */
  items(): Argument[] {
    if (this.plan.kind !== "list") return this.reject("a list");
    return this.plan.items.map((item) => new Argument(item, this.#call));
  }

  /** The items of a list of `Name: value`. */
  labelled(): Labelled[] {
    return this.items().map((item) => {
      const [label, value, extra] = item.plan.kind === "list" ? item.items() : [];
      return value ? { name: label.name(), label, value, extra } : item.reject("Name: expression");
    });
  }

  /** A function with exactly these parameter types and, if given, this result type. */
  function(parameters: readonly (DataType | Type)[], result?: DataType | Type): CompiledFunction {
    const { plan } = this;
    const types = parameters.map(typeNamed);
    if (plan.kind !== "function" || !sameType(types, (plan.type as Type[]).slice(1, -1))) {
      return this.reject(`a function of ${types.map(describeType).join(" and ") || "no parameters"}`);
    }
    const body = new Argument(plan.body, this.#call);
    if (result !== undefined && !body.is(result)) body.reject(describeType(typeNamed(result)));
    if (plan.body.kind === "identifier") body.reject("a value");
    return this.#call.linker.function(plan);
  }

  /** Like `function`, with a result of kind DATA. */
  dataFunction(parameters: readonly (DataType | Type)[]): { fn: CompiledFunction; dataType: DataType } {
    const fn = this.function(parameters);
    return { fn, dataType: new Argument(fn.plan.body, this.#call).dataType() };
  }

  #feedHint(expected: string): string | undefined {
    return /stream|tuple/.test(expected) && this.hasKind("REL") ? "feed turns a relation into a stream" : undefined;
  }
}

function typeNamed(type: DataType | Type): Type {
  return spelledOut(typeof type === "object" && "layout" in type ? type.name : type);
}

/** One use of an operator, as its `bind` sees it. */
export class Call {
  readonly args: readonly Argument[];

  constructor(
    plans: readonly Plan[],
    readonly context: Context,
    /** @internal */
    readonly linker: Linker,
    /** @internal The operator that is being bound. */
    public operator?: object,
  ) {
    this.args = plans.map((plan) => new Argument(plan, this));
  }

  /** The arguments, of which there must be from `least` to `most`. */
  arity(least: number, most = least): readonly Argument[] {
    const { length } = this.args;
    if (length >= least && length <= most) return this.args;
    const wanted = least === most ? least : most === Infinity ? `at least ${least}` : `${least} to ${most}`;
    return this.fail(`expected ${wanted} ${most === 1 ? "argument" : "arguments"}, but found ${length}`);
  }

  fail(message: string, hint?: string): never {
    throw new Mismatch(message, undefined, hint);
  }

  /** A new tuple type; rejects names that are illegal or occur twice. */
  schema(attributes: readonly AttributeSpec[]): Schema {
    const problem = this.context.registry.checkAttributeNames(attributes.map(({ name }) => name));
    if (problem) this.fail(problem.message, problem.hint);
    return new Schema(attributes);
  }

  /** Whether anything reads this attribute of the result. One that is not needed may be left absent. */
  needs(attribute: string): boolean {
    return this.linker.needed?.has(attribute) ?? true;
  }

  /** How far the operator may work ahead of its consumer. */
  get pace(): Pace {
    return this.linker.pace;
  }

  get plans(): PlanBuilder {
    return this.linker.plans.for(this.operator);
  }

  /** Gives a function that starts the states of these aggregates, for batches of such tuples. */
  aggregates(tuple: Type, requests: readonly AggregateRequest[]): () => MergeableStates {
    return this.linker.aggregates(tuple, requests);
  }

  /**
   * Lets other threads have their own copy of something that `bind` has made, such as a function argument or a fold.
   * They get it by binding this call again, so `bind` must declare the same things in the same order each time.
   */
  portable<T extends object>(part: T): T {
    this.linker.portable(part);
    return part;
  }

  /** Access to a plan that is no argument: a part of one, or one made with `plans`. */
  argumentFor(plan: Plan): Argument {
    return new Argument(plan, this);
  }
}
