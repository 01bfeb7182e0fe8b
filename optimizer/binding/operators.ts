import { type Context, UserError } from "../../core/index.ts";
import {
  type Comparison,
  constant,
  type Expression,
  integer,
  MIRRORED,
  strictCall,
  test,
  UNTYPED,
} from "../logical/expressions.ts";
import { operatorCall } from "./calls.ts";
import { cast, comparable, days, isCharacters, isNumber, isStringLiteral } from "./coercion.ts";
import { CALENDAR_INTERVAL, foldDecimals, type Interval } from "./literals.ts";

export const comparisonNamed = (symbol: string): Comparison | undefined =>
  symbol === "<>" ? "#" : symbol !== "#" && Object.hasOwn(MIRRORED, symbol) ? (symbol as Comparison) : undefined;

export const compare = (name: Comparison | "same", left: Expression, right: Expression, context: Context): Expression =>
  test(name, ...comparable([left, right], context));

export const asCharacters = (operand: Expression, context: Context): Expression =>
  isCharacters(operand) ? operand : cast(operand, "string", context);

function shift(moment: Expression, { months, milliseconds }: Interval, sign: number): Expression {
  const moved = strictCall("sqladdmonths", "instant", moment, integer(sign * months));
  return milliseconds === 0 ? moved : strictCall("+", "instant", moved, constant("duration", sign * milliseconds));
}

function addOrSubtract(symbol: string, left: Expression, right: Expression, context: Context): Expression {
  const isMoment = ({ type }: Expression) => type === "instant";
  const isPeriod = ({ type }: Expression) => type === CALENDAR_INTERVAL || type === "duration";
  if (symbol === "+" && (left.type === CALENDAR_INTERVAL || (isMoment(right) && isNumber(left)))) {
    if (right.type !== CALENDAR_INTERVAL) return addOrSubtract(symbol, right, left, context);
  }
  if (isPeriod(right) && (isStringLiteral(left) || left.type === UNTYPED)) {
    return addOrSubtract(symbol, cast(left, "instant", context), right, context);
  }
  if (isMoment(left) && right.kind === "constant" && right.type === CALENDAR_INTERVAL) {
    return shift(left, right.value as Interval, symbol === "+" ? 1 : -1);
  }
  return operatorCall(symbol, [left, isMoment(left) && isNumber(right) ? days(right) : right], context);
}

export function remainder(left: Expression, right: Expression, context: Context): Expression {
  if (left.type !== "real" && right.type !== "real") return operatorCall("mod", [left, right], context);
  return operatorCall("sqlremainder", [left, right], context);
}

export function binaryOperation(symbol: string, left: Expression, right: Expression, context: Context): Expression {
  const comparison = comparisonNamed(symbol);
  if (comparison) return compare(comparison, left, right, context);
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
      return operatorCall(symbol, [left, right], context);
    case "/": {
      if (left.type === "duration" && isNumber(right)) {
        return operatorCall("*", [left, operatorCall("/", [integer(1), right], context)], context);
      }
      const operands = [left, right].map((side) => (side.type === "longint" ? cast(side, "real", context) : side));
      return operatorCall(symbol, operands, context);
    }
    case "//":
      return operatorCall("div", [left, right], context);
    case "%":
      return remainder(left, right, context);
    case "^":
      return operatorCall("pow", [left, right], context);
    case "&":
      return operatorCall("binand", [left, right], context);
    case "||":
      return operatorCall("+", [asCharacters(left, context), asCharacters(right, context)], context);
    default:
      throw new UserError(`the operator ${symbol} is not supported`);
  }
}

export function unaryOperation(symbol: string, operand: Expression, context: Context): Expression {
  if (symbol === "+" && isNumber(operand)) return operand;
  if (symbol !== "-") throw new UserError(`the prefix operator ${symbol} is not supported for ${operand.type}`);
  return binaryOperation("*", operand, integer(-1), context);
}
