import { type Operator, overloaded, scalar, signature } from "../../core/index.ts";
import { longint, whole } from "./longint.ts";
import { checkedInt, noResult } from "./outcomes.ts";
import { bool, int, num, real } from "./types.ts";

const finite = (value: number): number | undefined => (Number.isFinite(value) ? value : noResult());

function floorLog2(value: number): number | undefined {
  if (value <= 0) return value === 0 ? undefined : 0;
  return value < 2 ** 32 ? 31 - Math.clz32(value) : 63 - Math.clz32(value / 2 ** 32);
}

const EXACT_POWERS = Float64Array.from({ length: 23 }, (_, exponent) => Number(`1e${exponent}`));
const powerOfTen = (exponent: number): number =>
  exponent < EXACT_POWERS.length ? EXACT_POWERS[exponent] : 10 ** exponent;
/** Divides for a negative exponent, since a negative power of ten is never exact. */
const shifted = (value: number, exponent: number): number =>
  exponent < 0 ? value / powerOfTen(-exponent) : value * powerOfTen(exponent);

function round(value: number, decimals: number): number {
  const scaled = shifted(value, decimals + 1);
  // Beyond this the number has no digits to round away.
  if (!(Math.abs(scaled) < 1e17)) return value;
  const units = Math.trunc((scaled + (value < 0 ? -5 : 5)) / 10);
  return units === 0 ? 0 : shifted(units, -decimals);
}

/** `strict` takes the parts as one angle with one sign. */
function degreesOf(degrees: number, minutes: number, seconds: number | undefined, strict: boolean): number | undefined {
  const s = seconds ?? 0;
  if (!strict) return degrees + minutes / 60 + s / 3600;
  if (Math.abs(minutes) >= 60 || Math.abs(s) >= 60 || !Number.isInteger(degrees)) return undefined;
  if (seconds !== undefined && !Number.isInteger(minutes)) return undefined;
  const size = Math.abs(degrees) + Math.abs(minutes) / 60 + Math.abs(s) / 3600;
  return Math.min(degrees, minutes, s) < 0 ? -size : size;
}

export const bitwiseAnd = (a: number, b: number): number =>
  (a | 0) === a && (b | 0) === b ? a & b : checkedInt(Number(BigInt(a) & BigInt(b)));

const ofAngle = (
  name: string,
  run: (x: number) => number | undefined,
  help: string,
  argument: string,
  value: string,
): Operator => scalar({ name, help, example: [`${name}(${argument})`, value], args: [num], result: real, run });

export const mathOperators = [
  scalar({
    name: "sqrt",
    help: "The square root; undefined for a negative number.",
    example: ["sqrt(2.25)", "1.5"],
    args: [real],
    result: real,
    run: (x) => (x < 0 ? noResult() : Math.sqrt(x)),
  }),
  scalar({
    name: "pow",
    help: "The first to the power of the second; undefined if that is no finite real.",
    example: ["pow(2, 10)", "1024.0"],
    args: [num, num],
    result: real,
    run: (base, exponent) => finite(base ** exponent),
  }),
  scalar({
    name: "log",
    help: "The logarithm to the base 2, rounded down; undefined for 0, and 0 for a negative number.",
    example: ["log(100)", "6"],
    args: [int],
    result: int,
    run: floorLog2,
  }),
  scalar({
    name: "logB",
    help: "The logarithm of the first to the base of the second.",
    example: ["logB(16, 4)", "2.0"],
    args: [num, num],
    result: real,
    run: (x, base) => (x > 0 && base > 0 && base !== 1 ? Math.log(x) / Math.log(base) : noResult()),
  }),
  scalar({
    name: "round",
    help: "Rounds to that many decimals, which may be negative; halves go away from zero.",
    example: ["round(1.375, 2)", "1.38"],
    args: [num, int],
    result: real,
    run: round,
  }),
  scalar({
    name: "floor",
    help: "Rounds down to a whole number.",
    example: ["floor(1.5)", "1.0"],
    args: [real],
    result: real,
    run: Math.floor,
  }),
  scalar({
    name: "ceil",
    help: "Rounds up to a whole number.",
    example: ["ceil(1.5)", "2.0"],
    args: [real],
    result: real,
    run: Math.ceil,
  }),
  ofAngle("sin", (x) => finite(Math.sin(x)), "The sine of an angle in radians.", "0", "0.0"),
  ofAngle("cos", (x) => finite(Math.cos(x)), "The cosine of an angle in radians.", "0", "1.0"),
  ofAngle("tan", (x) => finite(Math.tan(x)), "The tangent of an angle in radians.", "0", "0.0"),
  ofAngle("arcsin", (x) => finite(Math.asin(x)), "The angle with this sine, in radians.", "1", "1.5707963267948966"),
  ofAngle("arccos", (x) => finite(Math.acos(x)), "The angle with this cosine, in radians.", "1", "0.0"),
  ofAngle("arctan", (x) => finite(Math.atan(x)), "The angle with this tangent, in radians.", "1", "0.7853981633974483"),
  ofAngle("deg2rad", (x) => (x * Math.PI) / 180, "Degrees as radians.", "180", "3.141592653589793"),
  ofAngle("rad2deg", (x) => (x * 180) / Math.PI, "Radians as degrees.", "const_pi()", "180.0"),
  scalar({
    name: "arctan2",
    help: "The angle of the point with this y and x, in radians.",
    example: ["arctan2(0.0, -1.0)", "3.141592653589793"],
    args: [real, real],
    result: real,
    run: Math.atan2,
  }),
  overloaded({
    name: "dms2deg",
    help: "Degrees, minutes and seconds as degrees. With TRUE the parts are checked and share one sign.",
    example: ["dms2deg(-10, 15, TRUE)", "-10.25"],
    overloads: [
      signature([num, num], real, (d, m) => degreesOf(d, m, undefined, false)),
      signature([num, num, num], real, (d, m, s) => degreesOf(d, m, s, false)),
      signature([num, num, bool], real, (d, m, strict) => degreesOf(d, m, undefined, strict)),
      signature([num, num, num, bool], real, degreesOf),
    ],
  }),
  scalar({
    name: "const_pi",
    help: "The number pi.",
    example: ["const_pi()", "3.141592653589793"],
    args: [],
    result: real,
    run: () => Math.PI,
  }),
  scalar({
    name: "const_e",
    help: "Euler's number.",
    example: ["const_e()", "2.718281828459045"],
    args: [],
    result: real,
    run: () => Math.E,
  }),
  overloaded({
    name: "binand",
    syntax: "_ op _",
    help: "The bitwise and, in two's complement.",
    example: ["12 binand 10", "8"],
    overloads: [
      signature([int, int], int, bitwiseAnd),
      signature([whole, whole], longint, (a, b) => BigInt(a) & BigInt(b)),
    ],
  }),
  scalar({
    name: "isnan",
    help: "Whether the real is not a number; FALSE for undefined.",
    example: ["isnan(1.5)", "FALSE"],
    args: [real],
    result: bool,
    run: Number.isNaN,
    whenUndefined: () => false,
  }),
];
