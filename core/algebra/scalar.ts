import { streamOfValues } from "../columns/streams.ts";
import { streamType } from "../types/type.ts";
import type { Call } from "./call.ts";
import type { DataType } from "./data-type.ts";
import type { Binding, Operator, OperatorHeading } from "./operator.ts";

/** A stream of values as the result of a scalar signature; the implementation gives an iterable. */
export interface StreamOf<T> {
  readonly element: DataType<T>;
}

export const streamOf = <T>(element: DataType<T>): StreamOf<T> => ({ element });

/** A type, or a choice of types: `[int, real]`. */
export type Accepted = DataType | readonly DataType[];
export type ValueOf<A> = A extends DataType<infer T> ? T : A extends readonly DataType<infer T>[] ? T : never;
export type Values<A extends readonly Accepted[]> = { -readonly [I in keyof A]: ValueOf<A[I]> };
export type MaybeValues<A extends readonly Accepted[]> = { -readonly [I in keyof A]: ValueOf<A[I]> | undefined };
type Returned<R> = R extends StreamOf<infer T> ? Iterable<T | undefined> : ValueOf<R> | undefined;

export interface Signature<
  A extends readonly Accepted[] = readonly Accepted[],
  R extends DataType | StreamOf<unknown> = DataType | StreamOf<unknown>,
> {
  readonly args: A;
  readonly result: R;
  /** Sees only defined values. Gives undefined where there is no result. */
  run(...values: Values<A>): Returned<R>;
  /** Called instead if an argument is undefined. Default: undefined, or an empty stream. */
  whenUndefined?(...values: MaybeValues<A>): Returned<R>;
}

/** One overload, for `overloaded`. */
export function signature<const A extends readonly Accepted[], R extends DataType | StreamOf<unknown>>(
  args: A,
  result: R,
  run: (...values: Values<A>) => Returned<R>,
  whenUndefined?: (...values: MaybeValues<A>) => Returned<R>,
): Signature {
  return { args, result, run, whenUndefined } as unknown as Signature;
}

/** An operator that is a plain function on plain values. */
export function scalar<const A extends readonly Accepted[], R extends DataType | StreamOf<unknown>>(
  definition: OperatorHeading & Signature<A, R>,
): Operator {
  return overloaded({ ...definition, overloads: [definition as unknown as Signature] });
}

/** A scalar operator with several signatures; the first that fits is taken. */
export function overloaded(definition: OperatorHeading & { readonly overloads: readonly Signature[] }): Operator {
  const { overloads } = definition;
  return {
    ...definition,
    madeBy: "overloaded",
    get signature() {
      return overloads.map(describeSignature);
    },
    bind(call) {
      const fitting = overloads.find(
        ({ args }) =>
          args.length === call.args.length &&
          args.every((accepted, i) => choices(accepted).some((type) => type.name === call.args[i].type)),
      );
      return fitting && bindSignature(fitting, call);
    },
  };
}

/** Those of an operator made with `scalar` or `overloaded`; none for any other. */
export const overloadsOf = (operator: Operator): readonly Signature[] =>
  operator.madeBy === "overloaded" ? (operator as Operator & { overloads: Signature[] }).overloads : [];

export const choices = (accepted: Accepted): readonly DataType[] => ("layout" in accepted ? [accepted] : accepted);

export function describeAccepted(accepted: Accepted): string {
  const names = choices(accepted).map(({ name }) => name);
  return names.length > 1 ? `(${names.join(" | ")})` : names[0];
}

function describeSignature({ args, result }: Signature): string {
  const left = args.map(describeAccepted).join(" x ");
  return `${left} -> ${"element" in result ? `stream(${result.element.name})` : result.name}`.trim();
}

function bindSignature({ result, run, whenUndefined }: Signature, call: Call): Binding {
  if (!("element" in result)) return { type: result.name, scalar: run, whenUndefined };
  const operands = call.args.map((argument) => argument.any());
  const elements = (values: unknown[]) =>
    ((values.includes(undefined) ? whenUndefined?.(...values) : run(...values)) as Iterable<unknown> | undefined) ?? [];
  return {
    type: streamType(result.element.name),
    elements,
    run: () => streamOfValues(result.element, elements(operands.map((operand) => operand())), call.pace),
  };
}
