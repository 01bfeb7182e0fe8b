import { DAY } from "../../algebras/datetime/index.ts";
import { conversion } from "../../algebras/sql/index.ts";
import { type Context, type DataType, dataFromList, readList, UserError } from "../../core/index.ts";
import { constant, type Expression, nullOf, strictCall, UNTYPED } from "../logical/expressions.ts";

/** Each type takes the place of those before it in its row. */
const WIDENING = [
  ["int", "longint", "real"],
  ["string", "text"],
];

/** A string literal may stand for a value of any type. */
export const isStringLiteral = (expression: Expression): boolean =>
  expression.kind === "constant" && expression.type === "string";

export const isNumber = ({ type }: Expression): boolean => WIDENING[0].includes(type);
export const isCharacters = ({ type }: Expression): boolean => WIDENING[1].includes(type);

export function dataTypeOf(type: string, { registry }: Context): DataType {
  const found = registry.dataType(type);
  if (!found) throw new UserError(`an ${type} can only be added to a date or subtracted from one`);
  return found;
}

/** An explicit cast. That of a constant is done at once. */
export function cast(expression: Expression, type: string, context: Context): Expression {
  if (expression.type === type) return expression;
  if (expression.type === UNTYPED) return nullOf(type);
  const [from, to] = [dataTypeOf(expression.type, context), dataTypeOf(type, context)];
  const convert = conversion(from, to);
  if (expression.kind === "constant") {
    const { value, exact } = expression;
    if (value === undefined && convert) return nullOf(type);
    if (isStringLiteral(expression) && (!convert || /^\s*\(/.test(value as string)) && to.layout !== "string") {
      return constant(type, dataFromList(to, readList(value as string)));
    }
    // Unlike reals, decimals round their halves away from zero.
    const rounded = exact && type === "int" ? Math.sign(Number(value)) * Math.round(Math.abs(Number(value))) : value;
    if (convert) return constant(type, convert(rounded as never));
  }
  if (!convert) throw new UserError(`there is no cast from ${from.name} to ${type}`);
  if (from.name === "int" && type === "real") return strictCall("int2real", type, expression);
  return strictCall("sqlcast", type, expression, constant("string", type));
}

/** A number of days as a duration. */
export const days = (count: Expression): Expression => strictCall("*", "duration", constant("duration", DAY), count);

function commonType(expressions: readonly Expression[], what: string): string {
  const typed = expressions.filter(({ type }) => type !== UNTYPED);
  const firm = typed.filter((expression) => !isStringLiteral(expression));
  const types = [...new Set((firm.length > 0 ? firm : typed).map(({ type }) => type))];
  if (types.length <= 1) return types[0] ?? UNTYPED;
  const row = WIDENING.find((names) => types.every((type) => names.includes(type)));
  if (!row) throw new UserError(`${what} cannot mix ${types.join(" and ")}`, { hint: "cast one of them" });
  return row.findLast((type) => types.includes(type)) as string;
}

/** The expressions, all of one type. `what` names the construct that needs it. */
export function unify(expressions: readonly Expression[], what: string, context: Context): Expression[] {
  const type = commonType(expressions, what);
  if (type !== UNTYPED) dataTypeOf(type, context);
  return expressions.map((expression) => cast(expression, type, context));
}

/** Like `unify`, for comparing. The difference of two dates is a duration, which compares with a number of days. */
export function comparable(expressions: readonly Expression[], context: Context): Expression[] {
  const hasDuration = expressions.some(({ type }) => type === "duration");
  const operands = expressions.map((operand) => (hasDuration && isNumber(operand) ? days(operand) : operand));
  return unify(operands, "a comparison", context);
}

export function asCondition(expression: Expression, what: string, context: Context): Expression {
  if (expression.type === UNTYPED || isStringLiteral(expression)) return cast(expression, "bool", context);
  if (expression.type !== "bool") throw new UserError(`${what} needs a bool, but found ${expression.type}`);
  return expression;
}
