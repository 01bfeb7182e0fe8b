import { UserError } from "../../core/index.ts";

/**
 * Undefined, for the rare branch of a hot function. V8 leaves a call that has never run out of the optimized code,
 * so the number from the common branch stays unboxed; a literal `undefined` there costs an allocation per row.
 */
export const noResult = (): undefined => undefined;

export function intOverflow(): never {
  throw new UserError(`int overflow: the result is beyond ±${Number.MAX_SAFE_INTEGER}`, {
    hint: "compute with int2longint(...) or int2real(...) instead",
  });
}

/** The result of int arithmetic. Rounding never brings one that is out of range back into it. */
export const checkedInt = (value: number): number =>
  Math.abs(value) <= Number.MAX_SAFE_INTEGER ? value : intOverflow();

/** The whole number as an int, if there is one. Adding zero turns -0 into 0. */
export const intOrUndefined = (value: number): number | undefined =>
  Math.abs(value) <= Number.MAX_SAFE_INTEGER ? value + 0 : noResult();
