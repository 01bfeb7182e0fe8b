// Subscripts, `any` and `all`.

import type { A_Indirection, Node } from "libpg-query";
import { type Context, UserError } from "../../core/index.ts";
import { allOf, anyOf, type Expression, not, storedType } from "../logical/expressions.ts";
import { operatorCall } from "./calls.ts";
import { bindCast } from "./casts.ts";
import { comparisonNamed, quantified } from "./comparisons.ts";
import { isMatching, matching } from "./operators.ts";
import { itemsOfParameter, itemsOfText } from "./parameters.ts";
import { asElementOf, isVector } from "./vectors.ts";

type Bind = (node: Node | undefined) => Expression;

export const elementOf = ({ arg, indirection = [] }: A_Indirection, bind: Bind, context: Context): Expression =>
  indirection.reduce((list, step) => {
    if (!("A_Indices" in step) || step.A_Indices.is_slice || !isVector(list))
      throw new UserError("a slice, a field selection or a subscript on other than an array is not supported");
    return operatorCall("sqlelement", [list, bind(step.A_Indices.uidx)], context);
  }, bind(arg));

/** Those of the array after `any` or `all`, if it is written out or a parameter. `type` is that of the other side. */
function itemsOf(node: Node, type: string, bind: Bind, context: Context): Expression[] | undefined {
  if ("A_ArrayExpr" in node) return (node.A_ArrayExpr.elements ?? []).map(bind);
  if ("ParamRef" in node) return itemsOfParameter(node.ParamRef.number ?? 0, storedType(type), context);
  if ("A_Const" in node && node.A_Const.sval) return itemsOfText(node.A_Const.sval.sval ?? "");
  if (!("TypeCast" in node)) return undefined;
  const { arrayBounds, ...element } = node.TypeCast.typeName ?? {};
  return itemsOf(node.TypeCast.arg as Node, type, bind, context)?.map((item) => bindCast(item, element, context));
}

/** `value symbol any (array)`, or the same with `all`. */
export function forItems(value: Expression, symbol: string, isAll: boolean, node: Node, bind: Bind, context: Context) {
  const [items, comparison] = [itemsOf(node, value.type, bind, context), comparisonNamed(symbol)];
  if (items && comparison) return quantified(comparison, isAll, value, items, context);
  if (items && isMatching(symbol))
    return (isAll ? allOf : anyOf)(items.map((item) => matching(symbol, [value, item], context)));
  if (items) throw new UserError(`${symbol} with any or all is not supported`);
  const list = bind(node);
  if (!isVector(list)) throw new UserError(`any and all need an array or a subquery, but found ${list.type}`);
  if (comparison !== (isAll ? "#" : "=")) {
    throw new UserError(`${symbol} ${isAll ? "all" : "any"} of an array that is not written out is not supported`, {
      hint: "write (select * from unnest(...)) in its place",
    });
  }
  const isAmong = operatorCall("sqlamong", [asElementOf(list, value, context), list], context);
  return isAll ? not(isAmong) : isAmong;
}
