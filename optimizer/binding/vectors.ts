// An array of one dimension is a vector.

import { type Context, UserError } from "../../core/index.ts";
import type { Expression } from "../logical/expressions.ts";
import { operatorCall } from "./calls.ts";
import { cast, unify } from "./coercion.ts";

export const isVector = ({ type }: Expression): boolean => type.startsWith("vector(");

export function vectorOf(items: readonly Expression[], context: Context): Expression {
  if (items.length === 0 || items.some(isVector))
    throw new UserError("an array that is empty or of arrays is not supported");
  return operatorCall("sqlvector", unify(items, "an array", context), context);
}

/** The value with the type of the vector's elements, where that loses nothing. */
export function asElementOf(list: Expression, value: Expression, context: Context): Expression {
  const type = list.type.slice("vector(".length, -1);
  if (value.type !== "real" || type === "real") return cast(value, type, context);
  throw new UserError(`an array of ${type} cannot hold a real`, { hint: "cast one of them" });
}

/** One of the two may be an element. */
export function appended(operands: readonly Expression[], context: Context): Expression {
  const list = operands.find(isVector);
  if (!list) throw new UserError(`expected an array, but found ${operands[0].type}`);
  const lists = operands.map((each) => (isVector(each) ? each : vectorOf([asElementOf(list, each, context)], context)));
  return operatorCall("sqlappend", lists, context);
}
