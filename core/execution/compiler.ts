import { Call, type CompiledFunction, type Linker, Mismatch } from "../algebra/call.ts";
import type { Context } from "../algebra/context.ts";
import type { Binding, RunBinding } from "../algebra/operator.ts";
import type { Stream } from "../columns/batch.ts";
import { type Pace, paced } from "../columns/streams.ts";
import { UserError } from "../errors.ts";
import { threadPool } from "../pool/pool.ts";
import {
  type ApplyPlan,
  type CallPlan,
  childrenOf,
  type FunctionPlan,
  freeParameters,
  isPure,
  type Parameter,
  type Plan,
} from "../types/plan.ts";
import { PlanBuilder } from "../types/plan-builder.ts";
import { declaredBy } from "../types/properties.ts";
import { isStream } from "../types/type.ts";
import { compileAggregates } from "./aggregates.ts";
import { blame } from "./blame.ts";
import { compileFunction } from "./compiled-function.ts";
import { type Demand, drainsInputs, EVERYTHING, leavesOf, neededByCall } from "./demand.ts";
import { Kernel } from "./kernel.ts";
import { type BoundCall, declarePortable, type Origin, rebindWith } from "./portable.ts";
import { measured, measurementOf, type Profile } from "./profile.ts";
import { type OnRows, splitCall, splitOf } from "./splitting.ts";
import { Watcher } from "./watched-stream.ts";

export interface EvaluationOptions {
  /** Filled with rows and time per operator. */
  readonly profile?: Profile | undefined;
  /** Keeps attributes that nothing reads. */
  readonly readAllColumns?: boolean | undefined;
  /** Of a result that is a stream, the attributes that will be read. Default: all. */
  readonly needed?: ReadonlySet<string> | undefined;
}

/** The plan's value. For a function that is its expression; a stream is taken to be read to its end. */
export function evaluate(plan: Plan, context: Context, options: EvaluationOptions = {}): unknown {
  return new Compiler(context, plan, options).compile(plan, { needed: options.needed, drained: true })();
}

/** While checking, operators may evaluate closed arguments, but nothing is compiled unless they do. */
export function linkerForChecking(context: Context): Linker {
  const compilerFor = (plan: Plan): Compiler => {
    if (freeParameters(plan).size === 0) return new Compiler(context, plan, {});
    throw new Mismatch("this argument is read before the query runs, so it cannot depend on a parameter", plan);
  };
  return {
    needed: undefined,
    pace: "full",
    plans: new PlanBuilder(context),
    portable() {},
    value: (plan) => () => compilerFor(plan).compile(plan, EVERYTHING)(),
    function: (plan) => compileFunction(plan, () => compilerFor(plan), EVERYTHING),
    aggregates: () => () => {
      throw new Error("aggregates cannot run while a query is checked");
    },
    constant: (plan) => compilerFor(plan).compile(plan, EVERYTHING)(),
  };
}

/** Holds a parameter's value during a call. */
export interface Cell {
  value: unknown;
}

export type Thunk = () => unknown;

/** Turns the parts of one query into closures and generated loops. */
export class Compiler implements Origin {
  readonly mayShare: boolean;
  readonly #results = new Map<Plan, Cell>();
  readonly #cells = new Map<Parameter, Cell>();
  readonly #hasEffects: boolean;
  /** Volatile calls in several places would show if one of them ran a whole batch before the other. */
  readonly #interleaves: boolean;

  constructor(
    readonly context: Context,
    query: Plan,
    private readonly options: EvaluationOptions,
  ) {
    // A change that comes last, when all its arguments have their values, can disturb nothing.
    const changesLast =
      query.kind === "call" &&
      query.args.every(({ kind, type }) => kind !== "function" && !isStream(type)) &&
      !isStream(query.type) &&
      declaredBy(query, context).touches?.invalidates;
    const observable = (changesLast ? query.args : [query]).flatMap((part) => observableCalls(part, false));
    this.#hasEffects = observable.some(({ call }) => call.operator.effects);
    this.#interleaves = observable.length > 1 && observable.some(({ inFunction }) => inFunction);
    const { registry } = context;
    const changes = ({ call }: { call: CallPlan }): boolean => {
      const { touches } = declaredBy(call, context);
      const algebra = registry.isPlugIn(call.operator) ? registry.algebraOf(call.operator) : undefined;
      if (algebra && call.operator.effects) context.use(threadPool).stateful.add(algebra);
      return Boolean(touches?.invalidates || touches?.maintains || (algebra && call.operator.effects));
    };
    this.mayShare = observable.filter(changes).length === 0;
  }

  get readAllColumns(): boolean {
    return this.options.readAllColumns ?? false;
  }

  get profile(): Profile | undefined {
    return this.options.profile;
  }

  knownValue(plan: Plan): Cell | undefined {
    return plan.kind === "parameter" ? this.cellOf(plan.parameter) : this.#results.get(plan);
  }

  cellOf(parameter: Parameter): Cell {
    const cell = this.#cells.get(parameter) ?? { value: undefined };
    this.#cells.set(parameter, cell);
    return cell;
  }

  compile(plan: Plan, demand: Demand): Thunk {
    switch (plan.kind) {
      case "constant":
        return () => plan.value;
      case "identifier":
        return () => plan.name;
      case "function":
        return () => plan.source;
      case "object":
        return () => this.context.objects.valueOf(plan.name);
      case "parameter": {
        const cell = this.cellOf(plan.parameter);
        return () => cell.value;
      }
      case "list": {
        const items = plan.items.map((item) => this.compile(item, EVERYTHING));
        return () => items.map((item) => item());
      }
      case "apply":
        return this.#application(plan, demand);
      case "call":
        return "run" in plan.binding ? this.#run(plan, demand) : new Kernel(plan, [], this).evaluator();
    }
  }

  /** Binds the call again, now with arguments that can be run. */
  bind(plan: CallPlan, demand: Demand, linker = this.#linker({ plan, demand, origin: this, portables: [] })): Binding {
    let binding: Binding | undefined;
    try {
      binding = plan.operator.bind(new Call(plan.args, this.context, linker, plan.operator));
    } catch (error) {
      throw blame(
        error instanceof Mismatch ? new UserError(`${plan.name}: ${error.message}`) : error,
        plan,
        this.context,
      );
    }
    if (!binding) throw blame(new Error(`${plan.name} no longer accepts its arguments`), plan, this.context);
    return binding;
  }

  #application({ callee, args }: ApplyPlan, demand: Demand): Thunk {
    const fn = compileFunction(callee, () => this, demand);
    const operands = args.map((argument): Thunk => {
      const operand = this.compile(argument, { needed: undefined, drained: false });
      if (!isStream(argument.type)) return operand;
      const restartable: Stream = { [Symbol.iterator]: () => (operand() as Stream)[Symbol.iterator]() };
      return () => restartable;
    });
    return () => fn.call(...operands.map((operand) => operand()));
  }

  #run(plan: CallPlan, demand: Demand): Thunk {
    const { context } = this;
    const { profile } = this.options;
    if (isStream(plan.type)) return this.#stream(plan, demand);
    const binding = this.bind(plan, demand) as RunBinding;
    const run = (): unknown => {
      try {
        return binding.run();
      } catch (error) {
        throw blame(error, plan, context);
      }
    };
    const thunk = profile ? () => measured(run, measurementOf(plan, profile)) : run;
    return !this.#hasEffects && isPure(plan) && freeParameters(plan).size === 0 ? this.#once(plan, thunk) : thunk;
  }

  #once(plan: Plan, thunk: Thunk): Thunk {
    let result: Cell | undefined;
    return () => {
      if (result) return result.value;
      result = { value: thunk() };
      this.#results.set(plan, result);
      return result.value;
    };
  }

  #stream(plan: CallPlan, demand: Demand): Thunk {
    const { context, profile } = this;
    const watcher = new Watcher(plan, demand.needed, context, () => profile && measurementOf(plan, profile));
    const maySplit = this.mayShare && demand.drained && isPure(plan);
    const { open, onRows, openInput } = this.bindStream({ plan, demand, origin: this, portables: [] });
    const split = maySplit ? splitOf(plan, context) : undefined;
    const openSplit = split ? () => splitCall(plan, split, onRows, openInput(), context) : open;
    let starts = 0;
    // A stream that is opened for every tuple or group is part of the pipeline around it.
    return () => (maySplit && ++starts <= MOST_SPLIT_STARTS ? watcher.split(openSplit) : watcher.alone(open));
  }

  /** Binds a call that gives a stream. If it has one input stream, `onRows` runs it on other rows instead. */
  bindStream(call: BoundCall): { open(): Stream; openInput(): Stream; onRows: OnRows } {
    const { plan, demand } = call;
    const linker = this.#linker(call);
    const input = plan.args.find(({ type }) => isStream(type));
    const openInput = lazily(() => linker.value(input as Plan)) as () => Stream;
    let given: Stream | undefined;
    const value: Linker["value"] = (argument) =>
      argument === input ? () => given ?? openInput() : linker.value(argument);
    const binding = this.bind(plan, demand, { ...linker, value }) as RunBinding;
    function* onRows(rows: Stream): Stream {
      const outer = given;
      try {
        given = rows;
        for (const batch of binding.run() as Stream) {
          given = outer;
          yield batch;
          given = rows;
        }
      } finally {
        given = outer;
      }
    }
    declarePortable(onRows, call);
    return { open: () => binding.run() as Stream, openInput, onRows };
  }

  /** In a helper: binds the call for the sake of its portable parts. */
  portablesOf(plan: CallPlan, demand: Demand): readonly object[] {
    const call = { plan, demand, origin: this, portables: [] };
    if (isStream(plan.type)) this.bindStream(call);
    else this.bind(plan, demand, this.#linker(call));
    return call.portables;
  }

  #linker(call: BoundCall): Linker {
    const { plan, demand } = call;
    const { operator } = plan;
    const drained = demand.drained || !isStream(plan.type);
    const observable = isObservable(plan);
    const finishes = drained || operator.pulls === "all";
    const pace: Pace = observable && (!finishes || this.#interleaves) ? "single" : finishes ? "full" : "growing";
    const below: Demand = {
      needed: this.options.readAllColumns ? undefined : neededByCall(plan, demand.needed),
      drained: drainsInputs(plan, drained),
    };
    // Only work per row is worth holding back.
    const inputPace = observable || functionsOf(plan).length > 0 ? pace : "full";
    return {
      needed: demand.needed,
      pace: pace === "growing" && plan.args.some(showsDemand) ? "single" : pace,
      plans: new PlanBuilder(this.context),
      portable: (part) => declarePortable(part, call),
      value: (argument) => {
        const thunk = lazily(() => this.compile(argument, below));
        return isStream(argument.type) && inputPace !== "full" ? () => paced(thunk() as Stream, inputPace) : thunk;
      },
      function: (fn: FunctionPlan): CompiledFunction => compileFunction(fn, () => this, below),
      aggregates: (tuple, requests) => lazily(() => compileAggregates(tuple, requests, this)),
      constant: (argument) => this.compile(argument, EVERYTHING)(),
    };
  }
}

rebindWith((plan, { demand, readAllColumns }, context, profile) =>
  new Compiler(context, plan, { readAllColumns, profile }).portablesOf(plan, demand),
);

const MOST_SPLIT_STARTS = 2;

const functionsOf = (call: CallPlan): Plan[] => leavesOf(call.args).filter(({ kind }) => kind === "function");

const isObservable = (call: CallPlan): boolean =>
  Boolean(call.operator.volatile || call.operator.effects) || !functionsOf(call).every(isPure);

/** Whether it would show if a consumer read ahead in this stream. */
function showsDemand(plan: Plan): boolean {
  if (plan.kind !== "call" || !isStream(plan.type) || isPure(plan)) return false;
  return isObservable(plan) || (plan.operator.pulls !== "all" && plan.args.some(showsDemand));
}

function observableCalls(plan: Plan, inFunction: boolean): { call: CallPlan; inFunction: boolean }[] {
  if (isPure(plan)) return [];
  const below = childrenOf(plan).flatMap((child) => observableCalls(child, inFunction || plan.kind === "function"));
  const observable = plan.kind === "call" && (plan.operator.volatile || plan.operator.effects);
  return observable ? [{ call: plan, inFunction }, ...below] : below;
}

function lazily<T>(make: () => () => T): () => T {
  let thunk: (() => T) | undefined;
  return () => {
    thunk ??= make();
    return thunk();
  };
}
