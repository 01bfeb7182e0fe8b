import type { TypeName } from "libpg-query";
import { type Context, UserError } from "../../core/index.ts";
import { type Constant, constant, type Expression, integer, strictCall } from "../logical/expressions.ts";
import { namesIn } from "../syntax.ts";
import { cast, isStringLiteral } from "./coercion.ts";
import { intervalLiteral } from "./literals.ts";
import { sameName } from "./scope.ts";

/** As the parser spells SQL's types. The algebras' types go by their own names. */
const TYPES = new Map(
  Object.entries({
    int: "int2 int4 int8 tinyint",
    real: "float4 float8 numeric double",
    string: "varchar bpchar",
    instant: "date timestamp datetime",
    duration: "interval",
  }).flatMap(([type, names]) => names.split(" ").map((name) => [name, type])),
);

export function bindCast(operand: Expression, target: TypeName, context: Context): Expression {
  const name = namesIn(target.names).at(-1) as string;
  const modifiers = (target.typmods ?? []).map((node) => ("A_Const" in node ? (node.A_Const.ival?.ival ?? 0) : 0));
  if (target.arrayBounds) throw new UserError("an array is not supported");
  if (name === "interval" && isStringLiteral(operand)) {
    return intervalLiteral((operand as Constant).value as string, modifiers[0]);
  }
  const type = TYPES.get(name) ?? [...context.registry.typeNames()].find((known) => sameName(known, name));
  if (type === undefined || !context.registry.dataType(type)) throw new UserError(`the type ${name} is not supported`);
  if (name === "interval" && operand.type === "int" && modifiers.length > 0) {
    throw new UserError("a cast to an interval of a given unit is not supported", {
      hint: "write n * interval '1 day'",
    });
  }
  const value = cast(operand, type, context);
  if (name === "date") return strictCall("sqltruncate", type, value, constant("string", "day"));
  if (name === "numeric" && modifiers.length > 0) return strictCall("round", type, value, integer(modifiers[1] ?? 0));
  return value;
}
