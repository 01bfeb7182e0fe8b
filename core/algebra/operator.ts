import type { CallPlan } from "../types/plan.ts";
import type { Type } from "../types/type.ts";
import type { Aggregation } from "./aggregation.ts";
import type { Call } from "./call.ts";
import type { Declarations } from "./declarations.ts";

/** What the parser, the manual and the self-test know of an operator. */
export interface OperatorHeading {
  readonly name: string;
  /** Other names for it. */
  readonly aliases?: readonly string[];
  /** Such as `_ op _`, `_ op[fun]` or `op(_, _)`. Default: that of other operators of this name, else prefix. */
  readonly syntax?: string;
  /** The types of the implicit parameters of its functions, such as `["TUPLE"]`. */
  readonly implicit?: readonly string[];
  readonly help: string;
  /** An expression that needs no database objects, and its value in list form: `["1 + 2", "3"]`. */
  readonly example: readonly [expression: string, value: string];
  /** Its result may differ between calls with the same arguments. */
  readonly volatile?: boolean;
  /** It changes something: an object, a file, the console. */
  readonly effects?: boolean;
  /** @internal It only prints, or only uses and changes state of its session, so that a read-only user may call it. */
  readonly reach?: "console" | "session";
  /** Lets a join on it search for neighbours instead of trying all pairs. */
  readonly proximity?: Proximity;
}

/**
 * Says of a predicate that it holds only if its first two arguments come within a distance of each other, and of an
 * operator with a real result that this is their distance. Two trips must be near at the same time. The fields are
 * positions of arguments, from 0; one that a call lacks counts as not given.
 */
export interface Proximity {
  /** Default: they share a point. */
  readonly distance?: number;
  /** The geoid on which that is measured. Default: WGS 84 if one of the two is a geography, else the plane. */
  readonly geoid?: number;
}

export interface Operator extends OperatorHeading, Declarations {
  /** For help and error messages, one per overload: `stream(T) x int -> stream(T)`. */
  readonly signature: string | readonly string[];
  /**
   * How it reads its streams: `all` of them once it has started, or all that its own consumer asks for (`onDemand`).
   * `inStep` is `onDemand` until one of them ends, so it counts as that only for streams that are free of effects.
   * Default: it may stop early, so operators below it do not work far ahead.
   */
  readonly pulls?: "all" | "onDemand" | "inStep";
  /**
   * The attributes that it reads from its inputs, besides those that its functions read; the others may arrive absent.
   * `named` means those named in its arguments and those of its output that are `needed`. Default: all.
   */
  readonly reads?: "named" | ((call: CallPlan, needed: ReadonlySet<string>) => Iterable<string>);
  /**
   * The endings of the files that it reads, such as `.csv`; it takes a file's name and gives tuples. With `effects`, of
   * those that it writes; it takes tuples and a file's name. SQL chooses the operator for a file by these.
   */
  readonly endings?: readonly string[] | undefined;
  /** Tried only after the other operators of its name, in whatever algebra. */
  readonly lastResort?: boolean;
  /** Its arguments, or just the `last` one, run elsewhere or not at all, so they are left as written. */
  readonly quotesArguments?: boolean | "last";
  /** Set by the function of that name, whose definition's fields the operator then has too. */
  readonly madeBy?: "overloaded" | "aggregate" | "streamOperator";
  /**
   * The type mapping, which returns the implementation with the result type. Gives undefined, or lets an accessor
   * of `call` reject, where the arguments do not fit. It runs while checking and again before running, so it must
   * change nothing; state that it sets up lasts for one query.
   */
  bind(call: Call): Binding | undefined;
}

export type Binding = RunBinding | ScalarBinding | InlineBinding | FieldBinding;

export interface RunBinding {
  readonly type: Type;
  /** Gives the value; for a stream type, an iterable of batches. Inside a function it is called once per call. */
  run(): unknown;
  /** Set by operators that fold a stream, so that a grouping can fold all its groups at once. */
  readonly aggregation?: Aggregation;
  /**
   * Set by operators whose stream of values depends only on the values of their arguments, which may be undefined.
   * An operator that wants that stream for every tuple can then do without opening it.
   */
  elements?(values: unknown[]): Iterable<unknown>;
  /** About how many elements its stream has, for SQL's planner. */
  readonly estimatedRows?: number | undefined;
}

/** Becomes a call in the loop that is generated for the surrounding function. */
export interface ScalarBinding {
  readonly type: Type;
  /** Called with the values of all arguments if all are defined. */
  scalar(...values: never[]): unknown;
  /** Called instead if one is undefined. Default: the result is undefined. */
  whenUndefined?(...values: never[]): unknown;
  /**
   * For a test of a string that is FALSE unless the string contains this one. A whole column is then searched for it
   * at once, and the function is called only where it occurs.
   */
  readonly requiredSubstring?: string | undefined;
}

/** For operators that evaluate only some arguments. Becomes JavaScript in the generated loop. */
export interface InlineBinding {
  readonly type: Type;
  /** `operands` are expressions, each to be used at most once. */
  inline(operands: readonly string[], tools: InlineTools): string;
  /** True exactly if all arguments are, so that a filter may test them one after the other. */
  readonly conjunction?: boolean;
}

export interface InlineTools {
  /** The name of a new variable. */
  temporary(): string;
  /** A name by which the generated code can use the value. Values never go into the source. */
  bind(value: unknown): string;
}

/** An attribute of the tuple that is the first argument. */
export interface FieldBinding {
  readonly type: Type;
  readonly field: number;
}

/** Only gives the definition its type. */
export const operator = (definition: Operator): Operator => definition;
