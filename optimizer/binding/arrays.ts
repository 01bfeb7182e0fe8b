// An array of one dimension is a vector.

import type { A_Indirection, Node } from "libpg-query";
import { type Context, UserError } from "../../core/index.ts";
import { type Expression, storedType } from "../logical/expressions.ts";
import { operatorCall } from "./calls.ts";
import { bindCast } from "./casts.ts";
import { unify } from "./coercion.ts";
import { itemsOfParameter, itemsOfText } from "./parameters.ts";

type Bind = (node: Node | undefined) => Expression;

const isVector = ({ type }: Expression) => type.startsWith("vector");

export function vectorOf(items: readonly Expression[], context: Context): Expression {
  if (items.length === 0 || items.some(isVector))
    throw new UserError("an array that is empty or of arrays is not supported");
  return operatorCall("sqlvector", unify(items, "an array", context), context);
}

export const elementOf = ({ arg, indirection = [] }: A_Indirection, bind: Bind, context: Context): Expression =>
  indirection.reduce((list, step) => {
    if (!("A_Indices" in step) || step.A_Indices.is_slice || !isVector(list))
      throw new UserError("a slice, a field selection or a subscript on other than an array is not supported");
    return operatorCall("sqlelement", [list, bind(step.A_Indices.uidx)], context);
  }, bind(arg));

/** Of the array after `any` or `all`, which must be written out or be a parameter. `type` is that of the other side. */
export function itemsOf(node: Node, type: string, bind: Bind, context: Context): Expression[] {
  if ("A_ArrayExpr" in node) return (node.A_ArrayExpr.elements ?? []).map(bind);
  if ("ParamRef" in node) return itemsOfParameter(node.ParamRef.number ?? 0, storedType(type), context);
  if ("A_Const" in node && node.A_Const.sval) return itemsOfText(node.A_Const.sval.sval ?? "");
  if (!("TypeCast" in node)) {
    throw new UserError("any or all of an array that is not written out is not supported", {
      hint: "write any (select * from unnest(...))",
    });
  }
  const { arrayBounds, ...element } = node.TypeCast.typeName ?? {};
  return itemsOf(node.TypeCast.arg as Node, type, bind, context).map((item) => bindCast(item, element, context));
}
