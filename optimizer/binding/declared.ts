// A real may be SQL's numeric or its double precision, and an instant a date or a timestamp. These round and print
// differently, so the binder follows which one an expression is. A stored real is a double precision.

import { type Declared, type Expression, isForm } from "../logical/expressions.ts";

export const NUMERIC: Declared = { name: "numeric" };
export const TIMESTAMP: Declared = { name: "timestamp" };
export const TIMESTAMPTZ: Declared = { name: "timestamptz" };

export function declaredOf(expression: Expression): Declared | undefined {
  if (expression.kind === "constant" && expression.exact) return { name: "numeric", scale: expression.exact.scale };
  if (expression.declared || !isForm(expression, "case", "coalesce")) return expression.declared;
  return sharedBy(expression.args.filter(({ type }) => type === expression.type));
}

/** What an instant is once it may have gained a time of day. */
export function withTime(moment: Expression): Declared {
  const declared = declaredOf(moment);
  return declared?.name === "date" ? TIMESTAMP : (declared ?? { name: "instant" });
}

/** What all of them are, leaving NULLs aside. */
export function sharedBy(expressions: readonly Expression[]): Declared | undefined {
  const [first, ...others] = expressions
    .filter((each) => each.kind !== "constant" || each.value !== undefined)
    .map(declaredOf);
  const hasTime = (each?: Declared) => each?.name === "instant" || each?.name === "timestamp";
  if ([first, ...others].every(hasTime)) return [first, ...others].find((each) => each?.name === "instant") ?? first;
  if (!first || others.some((other) => other?.name !== first.name)) return undefined;
  return others.every((other) => other?.scale === first.scale) ? first : { name: first.name };
}

/** Not for a column that is in use, which has to stay the object that it is. */
export const declare = <E extends Expression>(expression: E, declared: Declared | undefined): E =>
  declared === expression.declared ? expression : { ...expression, declared };

/** Whether PostgreSQL would compute with it exactly. */
export const isExact = (expression: Expression): boolean =>
  expression.type !== "real" || declaredOf(expression)?.name === "numeric";

/** The digits after the point, if they are known. */
export const scaleOf = (expression: Expression): number | undefined =>
  expression.type === "real" ? declaredOf(expression)?.scale : 0;

/** For such functions as `sqrt`, which take whole numbers alone as double precision. */
export const approximatedFrom = (result: Expression, operands: readonly Expression[]): Expression =>
  operands.some(({ type }) => type === "real") ? computedFrom(result, operands) : result;

/** A real that comes only from exact numbers is a numeric. */
export const computedFrom = (result: Expression, operands: readonly Expression[], scale?: number): Expression =>
  result.type === "real" && operands.every(isExact) ? declare(result, { name: "numeric", scale }) : result;
