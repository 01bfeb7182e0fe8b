import type { DataType } from "./data-type.ts";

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

/** Those of an operator made with `scalar` or `overloaded`; none for any other. */
export const overloadsOf = (operator: { readonly madeBy?: string }): readonly Signature[] =>
  operator.madeBy === "overloaded" ? (operator as { overloads: Signature[] }).overloads : [];

export const choices = (accepted: Accepted): readonly DataType[] => ("layout" in accepted ? [accepted] : accepted);
