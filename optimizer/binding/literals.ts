import type { A_Const } from "libpg-query";
import { DAY, HOUR, MINUTE, SECOND } from "../../algebras/datetime/index.ts";
import { UserError } from "../../core/index.ts";
import {
  type Constant,
  constant,
  type Decimal,
  type Expression,
  integer,
  nullOf,
  UNTYPED,
} from "../logical/expressions.ts";

export function bindLiteral(literal: A_Const): Constant {
  if (literal.ival) return integer(literal.ival.ival ?? 0);
  if (literal.fval) return numberLiteral((literal.fval.fval ?? "").replaceAll("_", ""));
  if (literal.boolval) return constant("bool", literal.boolval.boolval ?? false);
  if (literal.sval) return constant("string", literal.sval.sval ?? "");
  if (literal.bsval) throw new UserError("a bit string is not supported");
  return nullOf(UNTYPED);
}

const decimal = (exact: Decimal): Constant => ({
  ...constant("real", Number(`${exact.digits}e-${exact.scale}`)),
  exact,
});

function numberLiteral(text: string): Constant {
  const [, sign, whole, fraction] = /^(-?)(\d*|0[xob][\da-f]+)(?:\.(\d*))?$/i.exec(text) ?? [];
  if (whole === undefined) return constant("real", Number(text));
  const digits = BigInt(whole + (fraction ?? "")) * (sign ? -1n : 1n);
  if (fraction !== undefined || BigInt.asIntN(64, digits) !== digits) {
    return decimal({ digits, scale: fraction?.length ?? 0 });
  }
  return Number.isSafeInteger(Number(digits)) ? integer(Number(digits)) : constant("longint", digits);
}

function exactValue(expression: Expression): Decimal | undefined {
  if (expression.kind !== "constant" || expression.value === undefined) return undefined;
  return expression.type === "int" ? { digits: BigInt(expression.value as number), scale: 0 } : expression.exact;
}

/** The sum, difference or product of literals of which one has decimals, without the errors of binary fractions. */
export function foldDecimals(operator: string, left: Expression, right: Expression): Constant | undefined {
  const [a, b] = [exactValue(left), exactValue(right)];
  if (!a || !b || (left.type === "int" && right.type === "int")) return undefined;
  if (operator === "*") return decimal({ digits: a.digits * b.digits, scale: a.scale + b.scale });
  if (operator !== "+" && operator !== "-") return undefined;
  const scale = Math.max(a.scale, b.scale);
  const [x, y] = [a, b].map((term) => term.digits * 10n ** BigInt(scale - term.scale));
  return decimal({ digits: operator === "+" ? x + y : x - y, scale });
}

/** The type of an interval with months, which is no duration. Its value is an `Interval`. */
export const CALENDAR_INTERVAL = "interval of months or years";

export interface Interval {
  readonly months: number;
  readonly milliseconds: number;
}

const UNITS: readonly (readonly [RegExp, Interval])[] = [
  [/^(years?|yrs?|y)$/, { months: 12, milliseconds: 0 }],
  [/^quarters?$/, { months: 3, milliseconds: 0 }],
  [/^(months?|mons?)$/, { months: 1, milliseconds: 0 }],
  [/^(weeks?|w)$/, { months: 0, milliseconds: 7 * DAY }],
  [/^(days?|d)$/, { months: 0, milliseconds: DAY }],
  [/^(hours?|hrs?|h)$/, { months: 0, milliseconds: HOUR }],
  [/^(minutes?|mins?|m)$/, { months: 0, milliseconds: MINUTE }],
  [/^(seconds?|secs?|s)$/, { months: 0, milliseconds: SECOND }],
  [/^(milliseconds?|ms)$/, { months: 0, milliseconds: 1 }],
];

/** By the bit with which the parser reports the unit in `interval '3' month`. */
const UNIT_OF_BIT: Record<number, string> = {
  2: "month",
  4: "year",
  8: "day",
  1024: "hour",
  2048: "minute",
  4096: "second",
};

export function intervalLiteral(text: string, unitBits: number | undefined): Constant {
  const implied = unitBits === undefined ? "second" : UNIT_OF_BIT[unitBits];
  if (!implied) throw new UserError("an interval with a range of units is not supported");
  const spelledOut = text
    .toLowerCase()
    .replace(/(-?)(\d+):(\d+)(?::([\d.]+))?/, (_, sign, h, m, s = 0) => `${sign}${h} h ${sign}${m} m ${sign}${s} s`);
  let [months, milliseconds] = [0, 0];
  const rest = spelledOut.replace(/([-+]?\d+(?:\.\d+)?)\s*([a-z]*)/g, (term, amount: string, name: string) => {
    const unit = UNITS.find(([names]) => names.test(name || implied))?.[1];
    months += Number(amount) * (unit?.months ?? 0);
    milliseconds += Math.round(Number(amount) * (unit?.milliseconds ?? 0));
    return unit ? "" : term;
  });
  if (text.trim() === "" || rest.trim() !== "" || ![months, milliseconds].every(Number.isSafeInteger)) {
    throw new UserError(`'${text}' is not an interval`, { hint: "one is '1 year 2 months 3 days 4 hours'" });
  }
  return months === 0 ? constant("duration", milliseconds) : constant(CALENDAR_INTERVAL, { months, milliseconds });
}
