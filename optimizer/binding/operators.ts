import { addIntervals, roundAway, scaleInterval } from "../../algebras/sql/index.ts";
import { type Context, UserError } from "../../core/index.ts";
import { constant, type Expression, integer, not, strictCall, stringOf, UNTYPED } from "../logical/expressions.ts";
import { operatorCall } from "./calls.ts";
import { cast, coerce, days, inDays, isCharacters, isNumber, isStringLiteral } from "./coercion.ts";
import { comparison, comparisonNamed } from "./comparisons.ts";
import { approximatedFrom, computedFrom, declare, declaredOf, scaleOf, withTime } from "./declared.ts";
import { foldDecimals } from "./literals.ts";
import { postgisCall } from "./postgis.ts";
import { CALENDAR_INTERVAL, computedInterval, intervalConstant, intervalIn, partsOfInterval } from "./time-literals.ts";
import { appended, isVector } from "./vectors.ts";

export const asCharacters = (operand: Expression, context: Context): Expression =>
  isCharacters(operand) ? operand : cast(operand, "string", context);

const isMoment = ({ type }: Expression) => type === "instant";
const isPeriod = ({ type }: Expression) => type === CALENDAR_INTERVAL || type === "duration";
const isOpen = (operand: Expression) => isStringLiteral(operand) || operand.type === UNTYPED;

/** The months first, as in PostgreSQL. */
function shift(moment: Expression, symbol: string, period: Expression, context: Context): Expression {
  if (isNumber(period)) {
    const later = operatorCall(symbol, [moment, days(period, context)], context);
    return period.type === "real" ? later : declare(later, declaredOf(moment));
  }
  const declared = withTime(moment);
  if (period.type === "duration") return declare(operatorCall(symbol, [moment, period], context), declared);
  const [months, rest] = partsOfInterval(period);
  const moved = strictCall(
    "sqladdmonths",
    "instant",
    moment,
    symbol === "+" ? months : unaryOperation("-", months, context),
  );
  return declare(
    rest.kind === "constant" && rest.value === 0 ? moved : strictCall(symbol, "instant", moved, rest),
    declared,
  );
}

function addOrSubtract(symbol: string, left: Expression, right: Expression, context: Context): Expression {
  if (symbol === "+" && isMoment(right) && !isMoment(left)) return addOrSubtract(symbol, right, left, context);
  if (isMoment(left) && isOpen(right)) {
    return addOrSubtract(symbol, left, coerce(right, symbol === "+" ? "duration" : "instant", context), context);
  }
  if (isMoment(left) && (isPeriod(right) || isNumber(right))) return shift(left, symbol, right, context);
  if (isOpen(left) && isPeriod(right)) return addOrSubtract(symbol, momentOrPeriod(left, context), right, context);
  if (isPeriod(left) && isOpen(right)) return addOrSubtract(symbol, left, momentOrPeriod(right, context), context);
  if ([left, right].some(isNumber) && [left, right].some(({ type }) => type === "duration"))
    return arithmetic(symbol, inDays(left), inDays(right), context);
  const [a, b] = [intervalIn(left), intervalIn(right)];
  if (a && b) return intervalConstant(addIntervals(a, scaleInterval(b, symbol === "+" ? 1 : -1)));
  if (isPeriod(left) && isPeriod(right) && (left.type !== "duration" || right.type !== "duration")) {
    const [ours, theirs] = [partsOfInterval(left), partsOfInterval(right)];
    const [months, rest] = ours.map((part, i) => operatorCall(symbol, [part, theirs[i]], context));
    return computedInterval(months, rest);
  }
  return arithmetic(symbol, left, right, context, Math.max);
}

/** Beside an interval, a string literal is another one, unless it can only be a date. */
function momentOrPeriod(operand: Expression, context: Context): Expression {
  const isDate = operand.kind === "constant" && /^\s*\d+-\d+-\d+/.test(String(operand.value));
  return coerce(operand, isDate || operand.type === UNTYPED ? "instant" : "duration", context);
}

/** `places` gives the scale of the result from those of the operands. */
function arithmetic(
  operator: string,
  left: Expression,
  right: Expression,
  context: Context,
  places?: (a: number, b: number) => number,
): Expression {
  const [a, b] = [scaleOf(left), scaleOf(right)];
  const result = operatorCall(operator, [left, right], context);
  return computedFrom(result, [left, right], a === undefined || b === undefined ? undefined : places?.(a, b));
}

/** A fraction of a month becomes that share of 30 days. */
function scaleMonths(symbol: "*" | "/", period: Expression, number: Expression, context: Context): Expression {
  const call = (name: string, ...args: Expression[]) => operatorCall(name, args, context);
  const [months, rest] = partsOfInterval(period);
  const [scaled, others] = [call(symbol, months, number), scale(symbol, rest, number, context)];
  if (scaled.type === "int") return computedInterval(scaled, others);
  const whole = cast(call("sqltrunc", scaled, integer(0)), "int", context);
  return computedInterval(whole, call("+", others, days(call("*", call("-", scaled, whole), integer(30)), context)));
}

function scale(symbol: "*" | "/", period: Expression, number: Expression, context: Context): Expression {
  const factor = cast(number, "real", context);
  const interval = intervalIn(period);
  const value = factor.kind === "constant" ? (factor.value as number | undefined) : undefined;
  if (!interval || value === undefined || (symbol === "/" && value === 0)) {
    if (period.type === CALENDAR_INTERVAL) return scaleMonths(symbol, period, number, context);
    return operatorCall(
      symbol === "*" ? symbol : "sqldivide",
      [period, number.type === "int" ? number : factor],
      context,
    );
  }
  const scaled = symbol === "*" ? scaleInterval(interval, value) : scaleInterval(interval, 1, value);
  return intervalConstant({ ...scaled, time: roundAway(scaled.time) });
}

function divide(left: Expression, right: Expression, context: Context): Expression {
  if (isPeriod(left) && isNumber(right)) return scale("/", left, right, context);
  const asReal = (side: Expression) =>
    side.type === "duration"
      ? strictCall("sqlextractreal", "real", side, constant("string", "epoch"))
      : side.type === "longint"
        ? cast(side, "real", context)
        : side;
  if (isPeriod(left) !== isPeriod(right)) return operatorCall("/", [left, right], context);
  return arithmetic("/", asReal(left), asReal(right), context);
}

/** `~` and its kin test for a regular expression, and `~~` for a pattern of `like`. */
export function matching(symbol: string, operands: readonly Expression[], context: Context): Expression {
  const isLike = symbol.includes("~~");
  const wrong = operands.find((operand) => !isCharacters(operand) && operand.type !== UNTYPED);
  if (wrong)
    throw new UserError(`${isLike ? "like" : symbol} does not apply to ${wrong.type}`, { hint: "cast it to text" });
  const ignoresCase = symbol.endsWith("*");
  const holds = isLike
    ? operatorCall(ignoresCase ? "sqlilike" : "sqllike", operands, context)
    : operatorCall("sqlregexlike", [...operands, stringOf(ignoresCase ? "i" : "")], context);
  return symbol.startsWith("!") ? not(holds) : holds;
}

export const isMatching = (symbol: string): boolean => /^!?~~?\*?$/.test(symbol);

export function binaryOperation(symbol: string, given: Expression, other: Expression, context: Context): Expression {
  const name = comparisonNamed(symbol);
  if (name) return comparison(name, given, other, context);
  if (isMatching(symbol)) return matching(symbol, [given, other], context);
  if (symbol === "^@") return operatorCall("startsWith", [given, other], context);
  if (symbol === "||" && [given, other].some(isVector)) return appended([given, other], context);
  if (symbol === "||") return operatorCall("+", [asCharacters(given, context), asCharacters(other, context)], context);
  const typed = (side: Expression, partner: Expression) =>
    isStringLiteral(side) && isNumber(partner) ? cast(side, partner.type, context) : side;
  const [left, right] = [typed(given, other), typed(other, given)];
  const folded = foldDecimals(symbol, left, right);
  if (folded) return folded;
  switch (symbol) {
    case "+":
      if (isCharacters(left) && isCharacters(right))
        throw new UserError("+ does not apply to strings", { hint: "|| joins them" });
      return addOrSubtract(symbol, left, right, context);
    case "-":
      return addOrSubtract(symbol, left, right, context);
    case "*":
      if (isPeriod(left) && isNumber(right)) return scale(symbol, left, right, context);
      if (isNumber(left) && isPeriod(right)) return scale(symbol, right, left, context);
      return arithmetic(symbol, left, right, context, (a, b) => a + b);
    case "/":
      return divide(left, right, context);
    case "//":
      return operatorCall(isPeriod(left) && isPeriod(right) ? "/" : "div", [left, right], context);
    case "%":
      return arithmetic(
        left.type === "real" || right.type === "real" ? "sqlremainder" : "mod",
        left,
        right,
        context,
        Math.max,
      );
    case "^":
      return approximatedFrom(operatorCall("sqlpower", [left, right], context), [left, right]);
    case "&&":
      return postgisCall("st_intersects_extent", [left, right], context) as Expression;
    case "<->":
      return postgisCall("st_distance", [left, right], context) as Expression;
    case "&":
      return operatorCall("binand", [left, right], context);
    default:
      throw new UserError(`the operator ${symbol} is not supported`);
  }
}

export function unaryOperation(symbol: string, operand: Expression, context: Context): Expression {
  if (symbol === "+" && (isNumber(operand) || isPeriod(operand))) return operand;
  if (symbol !== "-") throw new UserError(`the prefix operator ${symbol} is not supported for ${operand.type}`);
  return binaryOperation("*", operand, integer(-1), context);
}
