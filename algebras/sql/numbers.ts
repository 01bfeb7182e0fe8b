import { overloaded, scalar, signature, UserError } from "../../core/index.ts";
import { checkedInt, checkedLongint, int, longint, noResult, num, real, string } from "../standard/index.ts";
import { DECIMAL_DIGITS, divideWhole, roundDecimal, roundToEven } from "./rounding.ts";

function outOfRange(): never {
  throw new UserError("the result is out of the range of a real");
}

/** For a function that is neither 0 nor infinite for finite arguments. */
const inRange = (result: number, ...args: number[]): number =>
  (result === 0 || Math.abs(result) === Infinity) && args.every(Number.isFinite) ? outOfRange() : result;

function power(base: number, exponent: number): number | undefined {
  if (base === 1 || (base === -1 && Math.abs(exponent) === Infinity)) return 1;
  if (base === 0) return exponent < 0 ? noResult() : base ** exponent;
  if (base < 0 && Math.abs(exponent % 1) > 0) return noResult();
  const result = inRange(base ** exponent, base, exponent);
  if (!Number.isInteger(base) || !Number.isInteger(exponent) || Number.isSafeInteger(result)) return result;
  // V8 misses the nearest real for such powers as 10 ** -5 and 10 ** 308.
  if (base === 10) return Number(`1e${exponent}`);
  const whole = Number(BigInt(base) ** BigInt(Math.abs(exponent)));
  return exponent > 0 ? whole : whole === Infinity ? result : 1 / whole;
}

function logarithm(value: number, base: number): number | undefined {
  if (value <= 0 || base <= 0 || base === 1) return noResult();
  const result = base === 10 ? Math.log10(value) : Math.log2(value) / Math.log2(base);
  const whole = Math.round(result);
  const isPower = Math.abs(result - whole) < 1e-12 && (whole < 0 ? 1 / base ** -whole : base ** whole) === value;
  return (isPower ? whole : result) + 0;
}

const toPlaces = (name: string, help: string, value: string, truncates: boolean) => {
  const ofWhole = (digits: bigint, places: number): bigint => {
    const unit = 10n ** BigInt(Math.min(Math.max(-places, 0), 20));
    return divideWhole(digits, unit, truncates) * unit;
  };
  return overloaded({
    name,
    help,
    example: [`${name}(1.005, 2)`, value],
    overloads: [
      signature([int, int], int, (n, places) => (places >= 0 ? n : checkedInt(Number(ofWhole(BigInt(n), places))))),
      signature([longint, int], longint, (n, places) => checkedLongint(ofWhole(n, places))),
      signature([real, int], real, (x, places) => roundDecimal(x, places, truncates)),
    ],
  });
};

function fitDecimal(value: number, precision: number, scale: number): number {
  const rounded = roundDecimal(value, scale);
  if (!(Math.abs(rounded) >= Number(`1e${precision - scale}`))) return rounded;
  throw new UserError(`${value} does not fit into numeric(${precision}, ${scale})`);
}

/** Without an exponent, and with at least that many places. */
export function decimalText(value: number, places: number): string {
  if (!Number.isFinite(value)) return String(value);
  const [mantissa, exponent] = Math.abs(value)
    .toExponential(DECIMAL_DIGITS - 1)
    .split("e");
  const point = Number(exponent) + 1;
  const digits = "0".repeat(Math.max(1 - point, 0)) + mantissa.replace(".", "").padEnd(point, "0");
  const fraction = digits.slice(Math.max(point, 1)).replace(/0+$/, "").padEnd(places, "0");
  return `${value < 0 ? "-" : ""}${digits.slice(0, Math.max(point, 1))}${fraction && "."}${fraction}`;
}

export const numberOperators = [
  scalar({
    name: "sqlremainder",
    help: "The remainder of reals, with the sign of the dividend; undefined for the divisor 0.",
    example: ["sqlremainder(5.5, 2)", "1.5"],
    args: [num, num],
    result: real,
    run: (a, b) => (b === 0 ? noResult() : a % b),
  }),
  scalar({
    name: "sqlbucket",
    help: "Which of that many equal buckets between the bounds holds the value: 0 before them, and one more after them.",
    example: ["sqlbucket(5.35, 0, 10, 5)", "3"],
    args: [num, num, num, int],
    result: int,
    run(value, from, to, count) {
      if (count <= 0 || from === to || !Number.isFinite(to - from) || Number.isNaN(value))
        throw new UserError("width_bucket needs a number, two different finite bounds and a count above zero");
      return Math.max(0, Math.min(Math.floor((count * (value - from)) / (to - from)), count) + 1);
    },
  }),
  scalar({
    name: "sqlcbrt",
    help: "The cube root.",
    example: ["sqlcbrt(-27)", "-3.0"],
    args: [num],
    result: real,
    run: Math.cbrt,
  }),
  scalar({
    name: "sqlrint",
    help: "The nearest whole number; halves go to the even one.",
    example: ["sqlrint(2.5)", "2.0"],
    args: [real],
    result: real,
    run: roundToEven,
  }),
  toPlaces(
    "sqlround",
    "Rounds the number's decimal digits to that many places; halves go away from zero.",
    "1.01",
    false,
  ),
  toPlaces("sqltrunc", "Cuts the number's decimal digits off after that many places.", "1.0", true),
  overloaded({
    name: "sqlnumeric",
    help: "The real as a decimal: of 15 digits, or of at most that many digits with that many after the point.",
    example: ["sqlnumeric(1.2345, 6, 2)", "1.23"],
    overloads: [
      signature([real], real, (x) => Number(x.toPrecision(DECIMAL_DIGITS))),
      signature([real, int, int], real, fitDecimal),
    ],
  }),
  scalar({
    name: "sqldecimaltext",
    help: "The first 15 digits of the real, without an exponent and with at least that many places.",
    example: ["sqldecimaltext(1.5, 2)", '"1.50"'],
    args: [real, int],
    result: string,
    run: decimalText,
  }),
  overloaded({
    name: "sqlsign",
    help: "-1, 0 or 1.",
    example: ["sqlsign(-2.5)", "-1"],
    overloads: [
      signature([num], int, (x) => Number(x > 0) - Number(x < 0)),
      signature([longint], int, (n) => Math.sign(Number(n))),
    ],
  }),
  scalar({
    name: "sqlpower",
    help: "The first to the power of the second; undefined if there is no such number, an error if no real holds it.",
    example: ["sqlpower(10, -2)", "0.01"],
    args: [num, num],
    result: real,
    run: power,
  }),
  scalar({
    name: "sqlexp",
    help: "Euler's number to that power; an error if no real holds it.",
    example: ["sqlexp(0)", "1.0"],
    args: [num],
    result: real,
    run: (x) => inRange(Math.exp(x), x),
  }),
  overloaded({
    name: "sqllog",
    help: "The natural logarithm, or that to the given base, which is exact for the powers of that base.",
    example: ["sqllog(1000, 10)", "3.0"],
    overloads: [
      signature([num], real, (x) => (x <= 0 ? noResult() : Math.log(x))),
      signature([num, num], real, logarithm),
    ],
  }),
];
