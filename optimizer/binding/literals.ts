import type { A_Const } from "libpg-query";
import { divideWhole } from "../../algebras/sql/index.ts";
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

/** More than any real has. */
const MAX_PLACES = 1100;

const tenTo = (exponent: number): bigint => 10n ** BigInt(exponent);

export function decimal({ digits, scale }: Decimal): Constant {
  const value = Number(`${digits}e${-scale}`);
  if (!Number.isFinite(value) || (value === 0 && digits !== 0n)) {
    throw new UserError("the number is out of the range of a real");
  }
  const isKept = Math.abs(scale) <= MAX_PLACES;
  const exact = isKept ? { digits: digits * tenTo(Math.max(-scale, 0)), scale: Math.max(scale, 0) } : undefined;
  return { ...constant("real", value), exact };
}

/** Undefined if the text is no number in decimal digits. */
export function decimalIn(text: string): Decimal | undefined {
  const [, sign, whole, fraction = "", exponent = 0] =
    /^([-+]?)(?=\.?\d)(\d*)(?:\.(\d*))?(?:e([-+]?\d{1,9}))?$/i.exec(text.trim()) ?? [];
  if (whole === undefined) return undefined;
  return { digits: BigInt(sign + whole + fraction), scale: fraction.length - Number(exponent) };
}

/** An int if it fits, and else a longint; undefined if that is too small too. */
export function wholeNumber(digits: bigint): Constant | undefined {
  if (Number.isSafeInteger(Number(digits))) return integer(Number(digits));
  return BigInt.asIntN(64, digits) === digits ? constant("longint", digits) : undefined;
}

function numberLiteral(text: string): Constant {
  const [, sign, whole] = /^(-?)(\d+|0[xob][\da-f]+)$/i.exec(text) ?? [];
  if (whole === undefined) return decimal(decimalIn(text) ?? { digits: 1n, scale: -2 * MAX_PLACES });
  const digits = BigInt(whole) * (sign ? -1n : 1n);
  return wholeNumber(digits) ?? decimal({ digits, scale: 0 });
}

export function exactValue(expression: Expression): Decimal | undefined {
  if (expression.kind !== "constant" || expression.value === undefined) return undefined;
  const isWhole = expression.type === "int" || expression.type === "longint";
  return isWhole ? { digits: BigInt(expression.value as number), scale: 0 } : expression.exact;
}

/** With that many places; halves go away from zero. */
export function rescaled({ digits, scale }: Decimal, wanted: number, truncates = false): Decimal {
  const places = Math.min(Math.max(wanted, -MAX_PLACES), MAX_PLACES);
  if (places >= scale) return { digits: digits * tenTo(places - scale), scale: places };
  return { digits: divideWhole(digits, tenTo(scale - places), truncates), scale: places };
}

export function decimalText({ digits, scale }: Decimal): string {
  const all = String(digits < 0n ? -digits : digits).padStart(scale + 1, "0");
  return (digits < 0n ? "-" : "") + (scale > 0 ? `${all.slice(0, -scale)}.${all.slice(-scale)}` : all);
}

/** Arithmetic on literals of which one has decimals, without the errors of binary fractions. */
export function foldDecimals(operator: string, left: Expression, right: Expression): Constant | undefined {
  const [a, b] = [exactValue(left), exactValue(right)];
  if (!a || !b || (left.type !== "real" && right.type !== "real")) return undefined;
  if (operator === "*") return decimal({ digits: a.digits * b.digits, scale: a.scale + b.scale });
  const scale = Math.max(a.scale, b.scale);
  const [x, y] = [a, b].map((term) => rescaled(term, scale).digits);
  if (operator === "+" || operator === "-") return decimal({ digits: operator === "+" ? x + y : x - y, scale });
  if (y === 0n) return undefined;
  if (operator === "%") return decimal({ digits: x % y, scale });
  if (operator === "//") return wholeNumber(x / y);
  if (operator !== "/") return undefined;
  const places = QUOTIENT_DIGITS + Math.max(0, String(y).length - String(x).length);
  const { value } = decimal({
    digits: divideWhole(x * tenTo(places) * (y < 0n ? -1n : 1n), y < 0n ? -y : y),
    scale: places,
  });
  return { ...constant("real", value), declared: { name: "numeric" } };
}

/** Enough for the nearest real. */
const QUOTIENT_DIGITS = 24;

/** -1, 0 or 1 for two literals of which one has decimals. */
export function compareDecimals(left: Expression, right: Expression): number | undefined {
  const [a, b] = [exactValue(left), exactValue(right)];
  if (!a || !b) return undefined;
  const [x, y] = [a, b].map((term) => rescaled(term, Math.max(a.scale, b.scale)).digits);
  return Number(x > y) - Number(x < y);
}
