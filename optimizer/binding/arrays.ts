// Subscripts, `any` and `all`.

import type { A_Indirection, Node, TypeCast } from "libpg-query";
import { parameters } from "../../core/host.ts";
import { type Context, UserError } from "../../core/index.ts";
import { allOf, anyOf, constant, type Expression, not, nullOf, storedType, UNTYPED } from "../logical/expressions.ts";
import { simplify } from "../logical/simplify.ts";
import { operatorCall } from "./calls.ts";
import { bindCast } from "./casts.ts";
import { cast } from "./coercion.ts";
import { comparisonNamed, quantified } from "./comparisons.ts";
import { isMatching, matching } from "./operators.ts";
import { itemsOfParameter, itemsOfText } from "./parameters.ts";
import { asElementOf, isVector, vectorOf } from "./vectors.ts";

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

/** A cast such as `$1::int[]` or `'{1,2}'::int[]`. */
export function castToArray(node: TypeCast, bind: Bind, context: Context): Expression {
  const { arg, typeName: { arrayBounds, ...element } = {} } = node;
  const { type } = bindCast(nullOf(UNTYPED), element, context);
  const items = itemsOf({ TypeCast: node }, type, bind, context);
  const isNull = arg && "ParamRef" in arg && context.use(parameters).plain(arg.ParamRef.number ?? 0) === undefined;
  if (!items || isNull) return cast(isNull ? nullOf(UNTYPED) : bind(arg), `vector(${type})`, context);
  const values = items.map((item) => simplify(item, context));
  if (!values.every((item) => item.kind === "constant")) return vectorOf(items, context);
  return constant(
    `vector(${type})`,
    values.map(({ value }) => value),
  );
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
