import { DAY } from "../../algebras/datetime/index.ts";
import { conversion, intervalText, parseInterval } from "../../algebras/sql/index.ts";
import { type Context, type DataType, dataFromList, readList, UserError } from "../../core/index.ts";
import {
  type Constant,
  constant,
  type Declared,
  type Expression,
  type Form,
  integer,
  isForm,
  nullOf,
  type Parameter,
  strictCall,
  stringOf,
  UNTYPED,
} from "../logical/expressions.ts";
import { declare, declaredOf, isExact, NUMERIC, sharedBy } from "./declared.ts";
import { decimalText, rescaled } from "./literals.ts";
import {
  CALENDAR_INTERVAL,
  intervalConstant,
  momentLiteral,
  partsOfInterval,
  refuseMicroseconds,
} from "./time-literals.ts";

export const SHAPE_TYPES = ["point", "points", "line", "sline", "region", "rect"];

/** Each type takes the place of those before it in its row. */
const WIDENING = [
  ["int", "longint", "real"],
  ["string", "text"],
  ...SHAPE_TYPES.map((shape) => [shape, "geometry", "geography"]),
];

/** A string literal may stand for a value of any type. */
export const isStringLiteral = (expression: Expression): boolean =>
  (expression.kind === "constant" && expression.type === "string") || isOpenParameter(expression);

export const isOpenParameter = (expression: Expression): expression is Parameter & { isOpen: true } =>
  expression.kind === "parameter" && expression.isOpen;

/** The value of a constant string or text. */
export const literalText = (expression: Expression): string | undefined =>
  expression.kind === "constant" && isCharacters(expression) ? (expression.value as string | undefined) : undefined;

export const isMoving = (type: string, { registry }: Context): boolean => registry.hasKind(type, "TEMPORAL");

export const isNumber = ({ type }: Expression): boolean => WIDENING[0].includes(type);
export const isCharacters = ({ type }: Expression): boolean => WIDENING[1].includes(type);

export function dataTypeOf(type: string, { registry }: Context): DataType {
  const found = registry.dataType(type);
  if (!found)
    throw new UserError(`an ${type} can only be added to a date or subtracted from one`, {
      hint: "a comparison, extract and a cast to text take it too",
    });
  return found;
}

function castConstant(literal: Constant, to: DataType, context: Context): Expression | undefined {
  const { value, exact, interval } = literal;
  const { name: type } = to;
  if (interval && to.layout === "string") return constant(type, intervalText(interval));
  if (exact && to.layout === "string") return constant(type, decimalText(exact));
  const convert = conversion(dataTypeOf(literal.type, context), to);
  if (value === undefined) return convert && nullOf(type);
  if (isStringLiteral(literal) && (!convert || /^\s*\(/.test(value as string)) && to.layout !== "string") {
    return constant(type, dataFromList(to, readList(value as string)));
  }
  if (isCharacters(literal) && type === "instant") return momentLiteral(value as string, "instant");
  if (exact && (type === "int" || type === "longint")) {
    return constant(type, conversion(dataTypeOf("string", context), to)?.(decimalText(rescaled(exact, 0)) as never));
  }
  // What a number does not fit into is an error only if a row needs it.
  return convert && (isCharacters(literal) || type === "real") ? constant(type, convert(value as never)) : undefined;
}

/** As PostgreSQL writes the SQL type that the value stands for, where that differs from how its own type is written. */
function declaredText(expression: Expression): Expression | undefined {
  const { name, scale = 0 } = declaredOf(expression) ?? {};
  if (!name || name === "date" || name === "char" || (expression.kind === "constant" && expression.exact))
    return undefined;
  if (name === "numeric") return strictCall("sqldecimaltext", "string", expression, integer(scale));
  return strictCall("sqltimestamptext", "string", expression, stringOf(name === "timestamptz" ? "+00" : ""));
}

/** Whether it says that moving values are equal as a whole, which a function may take for equal at each instant. */
export const comparesMoving = (expression: Expression, context: Context): boolean =>
  isForm(expression, "=", "#")
    ? isMoving(expression.args[0].type, context)
    : isForm(expression, "not", "and", "or") && expression.args.every((each) => comparesMoving(each, context));

const atEachInstant = (expression: Expression): Expression => {
  if (!isForm(expression, "not", "and", "or"))
    return strictCall((expression as Form).name, "mbool", ...(expression as Form).args);
  const operands = expression.args.map(atEachInstant);
  if (expression.name === "not") return strictCall("not", "mbool", operands[0]);
  return operands.reduce((joined, operand) => strictCall(expression.name, "mbool", joined, operand));
};

/** That of a string literal is done at once. */
export function cast(expression: Expression, type: string, context: Context): Expression {
  if (expression.type === type) return expression;
  if (expression.type === UNTYPED) return nullOf(type);
  if (type === "mbool" && comparesMoving(expression, context)) return atEachInstant(expression);
  if (expression.type === "duration" && WIDENING[0].includes(type)) return cast(inDays(expression), type, context);
  const to = dataTypeOf(type, context);
  if (expression.type === CALENDAR_INTERVAL && expression.kind === "call" && to.layout === "string")
    return cast(strictCall("sqlintervaltext", "string", ...partsOfInterval(expression)), type, context);
  if (isOpenParameter(expression)) return { ...expression, type, isOpen: false };
  const text = to.layout === "string" ? declaredText(expression) : undefined;
  if (text) return cast(text, type, context);
  const isWidened = type === "real" && isNumber(expression);
  const declared = isWidened ? ({ name: "numeric", scale: 0 } as const) : undefined;
  const folded = expression.kind === "constant" && castConstant(expression, to, context);
  if (folded) return declare(folded, declared);
  const from = dataTypeOf(expression.type, context);
  if (!conversion(from, to)) throw new UserError(`there is no cast from ${from.name} to ${type}`);
  if (from.name === "int" && type === "real") return declare(strictCall("int2real", type, expression), declared);
  // Unlike reals, decimals round their halves away from zero.
  const isDecimal = from.name === "real" && isExact(expression) && (type === "int" || type === "longint");
  const value = isDecimal ? strictCall("sqlround", "real", expression, integer(0)) : expression;
  return declare(strictCall("sqlcast", type, value, stringOf(type)), declared);
}

/** For a value that takes its type from those beside it. A string literal that is to be a duration is an interval. */
export function coerce(expression: Expression, type: string, context: Context): Expression {
  const text = type === "duration" && isStringLiteral(expression) ? literalText(expression) : undefined;
  if (text === undefined || /^\s*\(/.test(text)) return cast(expression, type, context);
  const interval = parseInterval(text);
  refuseMicroseconds(text, interval.time, "interval");
  return intervalConstant(interval);
}

/** A number of days as a duration. */
export const days = (count: Expression, context: Context): Expression =>
  strictCall(
    "*",
    "duration",
    constant("duration", DAY),
    count.type === "longint" ? cast(count, "real", context) : count,
  );

/** The difference of two dates is a duration, so a duration counts as its days where a number is needed. */
export const inDays = (value: Expression): Expression =>
  value.type === "duration" ? declare(strictCall("duration2real", "real", value), NUMERIC) : value;

function commonType(expressions: readonly Expression[], what: string): string {
  const typed = expressions.filter(({ type }) => type !== UNTYPED);
  const firm = typed.filter((expression) => !isStringLiteral(expression));
  const types = [...new Set((firm.length > 0 ? firm : typed).map(({ type }) => type))];
  if (types.length <= 1) return types[0] ?? UNTYPED;
  const row = WIDENING.find((names) => types.every((type) => names.includes(type)));
  if (!row) throw new UserError(`${what} cannot mix ${types.join(" and ")}`, { hint: "cast one of them" });
  return row.findLast((type) => types.includes(type)) as string;
}

/** A string literal is read as the SQL type beside it: without its time beside a date, for example. */
export function literalAs(declared: Declared | undefined, expression: Expression): Expression | undefined {
  const text = isStringLiteral(expression) ? literalText(expression) : undefined;
  const name = declared?.name;
  const isMoment = name === "date" || name === "timestamp" || name === "timestamptz";
  if (isMoment && isOpenParameter(expression)) return { ...expression, type: "instant", declared, isOpen: false };
  if (text === undefined) return undefined;
  if (name === "char") return stringOf(text.replace(/(?<! ) +$/, ""));
  return isMoment ? declare(momentLiteral(text, name), declared) : undefined;
}

/** The expressions, all of one type. `what` names the construct that needs it. */
export function unify(expressions: readonly Expression[], what: string, context: Context): Expression[] {
  const type = commonType(expressions, what);
  const declared = sharedBy(expressions.filter((expression) => !isStringLiteral(expression)));
  const unified = expressions.map((expression) => literalAs(declared, expression) ?? coerce(expression, type, context));
  for (const each of unified) if (each.type !== UNTYPED) dataTypeOf(each.type, context);
  return unified;
}

/** PostgreSQL compares intervals as if each month had 30 days. */
function withMonthsAsDays(operand: Expression, context: Context): Expression {
  const period = isStringLiteral(operand) ? coerce(operand, "duration", context) : operand;
  if (period.type !== CALENDAR_INTERVAL) return period;
  const [months, rest] = partsOfInterval(period);
  return strictCall("+", "duration", strictCall("*", "duration", constant("duration", 30 * DAY), months), rest);
}

/** Like `unify`, for comparing. The difference of two dates is a duration, which compares with a number of days. */
export function comparable(given: readonly Expression[], context: Context): Expression[] {
  const hasMonths = given.some(({ type }) => type === CALENDAR_INTERVAL);
  const expressions = hasMonths ? given.map((operand) => withMonthsAsDays(operand, context)) : given;
  const hasDuration = expressions.some(({ type }) => type === "duration");
  const operands = expressions.map((operand) => (hasDuration && isNumber(operand) ? days(operand, context) : operand));
  return unify(operands, "a comparison", context);
}

export function asCondition(expression: Expression, what: string, context: Context): Expression {
  if (expression.type === UNTYPED || isStringLiteral(expression)) return cast(expression, "bool", context);
  if (expression.type === "bool") return expression;
  const hint = expression.type === "mbool" ? "sometimes(...), always(...) or never(...) makes it one" : undefined;
  throw new UserError(`${what} needs a bool, but found ${expression.type}`, { hint });
}
