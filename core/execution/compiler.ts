import { Call, type CompiledFunction, type Linker, Mismatch } from "../algebra/call.ts";
import type { Context } from "../algebra/context.ts";
import type { Binding, RunBinding } from "../algebra/operator.ts";
import type { Stream } from "../columns/batch.ts";
import { type Pace, paced } from "../columns/streams.ts";
import { UserError } from "../errors.ts";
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
import { isStream } from "../types/type.ts";
import { compileAggregates } from "./aggregates.ts";
import { blame } from "./blame.ts";
import { compileFunction } from "./compiled-function.ts";
import { type Demand, EVERYTHING, leavesOf, neededByCall } from "./demand.ts";
import { Kernel } from "./kernel.ts";
import { measured, measuredStream, type Profile } from "./profile.ts";
import { watchedStream } from "./watched-stream.ts";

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
export class Compiler {
  readonly #cells = new Map<Parameter, Cell>();
  readonly #hasEffects: boolean;
  /** Volatile calls in several places would show if one of them ran a whole batch before the other. */
  readonly #interleaves: boolean;

  constructor(
    readonly context: Context,
    query: Plan,
    private readonly options: EvaluationOptions,
  ) {
    const observable = observableCalls(query, false);
    this.#hasEffects = observable.some(({ call }) => call.operator.effects);
    this.#interleaves = observable.length > 1 && observable.some(({ inFunction }) => inFunction);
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
  bind(plan: CallPlan, demand: Demand): Binding {
    let binding: Binding | undefined;
    try {
      binding = plan.operator.bind(new Call(plan.args, this.context, this.#linker(plan, demand), plan.operator));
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
    const binding = this.bind(plan, demand) as RunBinding;
    if (isStream(plan.type)) {
      const open = watchedStream(plan, binding, demand.needed, context);
      return profile ? () => measuredStream(open(), plan, profile) : open;
    }
    const run = (): unknown => {
      try {
        return binding.run();
      } catch (error) {
        throw blame(error, plan, context);
      }
    };
    const thunk = profile ? () => measured(run, plan, profile) : run;
    return !this.#hasEffects && isPure(plan) && freeParameters(plan).size === 0 ? once(thunk) : thunk;
  }

  #linker(plan: CallPlan, demand: Demand): Linker {
    const { operator } = plan;
    const drained = demand.drained || !isStream(plan.type);
    const observable = isObservable(plan);
    const finishes = drained || operator.pulls === "all";
    const pace: Pace = observable && (!finishes || this.#interleaves) ? "single" : finishes ? "full" : "growing";
    const below: Demand = {
      needed: this.options.readAllColumns ? undefined : neededByCall(plan, demand.needed),
      drained: operator.pulls === "all" || (operator.pulls === "onDemand" && drained),
    };
    // Only work per row is worth holding back.
    const inputPace = observable || functionsOf(plan).length > 0 ? pace : "full";
    return {
      needed: demand.needed,
      pace: pace === "growing" && plan.args.some(showsDemand) ? "single" : pace,
      plans: new PlanBuilder(this.context),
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

function once(thunk: Thunk): Thunk {
  let result: Cell | undefined;
  return () => {
    result ??= { value: thunk() };
    return result.value;
  };
}
