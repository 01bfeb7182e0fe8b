import { overloaded, type Signature, signature } from "../../core/index.ts";
import { checkedLongint, longint, whole } from "./longint.ts";
import { checkedInt, noResult } from "./outcomes.ts";
import { asRational, fraction, type Rational, rational } from "./rational.ts";
import { int, num, real } from "./types.ts";

// Generated loops inline these functions. Each overload has its own, so that V8 sees one kind of operand in it.
// A quotient of safe integers never rounds up to a whole number, so truncating it is exact.

const exact = [int, longint, rational] as const;

/** The overloads for longint and rational operands, which must follow those for two ints. */
function wide(
  onLongints: (a: bigint, b: bigint) => bigint | undefined,
  onRationals: (a: Rational, b: Rational) => Rational | undefined,
): Signature[] {
  return [
    signature([whole, whole], longint, (a, b) => onLongints(BigInt(a), BigInt(b))),
    signature([exact, exact], rational, (a, b) => onRationals(asRational(a), asRational(b))),
  ];
}

/** `%` gives -0, and becomes a library call for good once it has seen an operand past 32 bits. */
export const remainder = (a: number, b: number): number => a - Math.trunc(a / b) * b;

const longQuotient = (a: bigint, b: bigint): bigint | undefined => (b === 0n ? undefined : checkedLongint(a / b));

export const arithmeticOperators = [
  overloaded({
    name: "+",
    syntax: "_ op _",
    help: "The sum.",
    example: ["2 + 0.5", "2.5"],
    overloads: [
      signature([int, int], int, (a, b) => checkedInt(a + b)),
      signature([num, num], real, (a, b) => a + b),
      ...wide(
        (a, b) => checkedLongint(a + b),
        (a, b) => fraction(a.numerator * b.denominator + b.numerator * a.denominator, a.denominator * b.denominator),
      ),
    ],
  }),
  overloaded({
    name: "-",
    syntax: "_ op _",
    help: "The difference.",
    example: ["2 - 5", "-3"],
    overloads: [
      signature([int, int], int, (a, b) => checkedInt(a - b)),
      signature([num, num], real, (a, b) => a - b),
      ...wide(
        (a, b) => checkedLongint(a - b),
        (a, b) => fraction(a.numerator * b.denominator - b.numerator * a.denominator, a.denominator * b.denominator),
      ),
    ],
  }),
  overloaded({
    name: "*",
    syntax: "_ op _",
    help: "The product.",
    example: ["6 * 7", "42"],
    overloads: [
      signature([int, int], int, (a, b) => checkedInt(a * b + 0)),
      signature([num, num], real, (a, b) => a * b),
      ...wide(
        (a, b) => checkedLongint(a * b),
        (a, b) => fraction(a.numerator * b.numerator, a.denominator * b.denominator),
      ),
    ],
  }),
  overloaded({
    name: "/",
    syntax: "_ op _",
    help: "The quotient, a real for two ints; undefined for the divisor 0.",
    example: ["7 / 2", "3.5"],
    overloads: [
      signature([num, num], real, (a, b) => (b === 0 ? noResult() : a / b)),
      ...wide(longQuotient, (a, b) => fraction(a.numerator * b.denominator, a.denominator * b.numerator)),
    ],
  }),
  overloaded({
    name: "div",
    syntax: "_ op _",
    help: "The quotient, truncated toward zero; undefined for the divisor 0.",
    example: ["-7 div 2", "-3"],
    overloads: [
      signature([int, int], int, (a, b) => (b === 0 ? noResult() : Math.trunc(a / b) + 0)),
      signature([int, longint], int, (a, b) => (b === 0n ? undefined : Number(BigInt(a) / b))),
      signature([longint, whole], longint, (a, b) => longQuotient(a, BigInt(b))),
    ],
  }),
  overloaded({
    name: "mod",
    syntax: "_ op _",
    help: "The remainder, with the sign of the dividend; undefined for the divisor 0.",
    example: ["-7 mod 3", "-1"],
    overloads: [
      signature([int, int], int, (a, b) => (b === 0 ? noResult() : remainder(a, b))),
      signature([whole, whole], longint, (a, b) => (BigInt(b) === 0n ? undefined : BigInt(a) % BigInt(b))),
    ],
  }),
  overloaded({
    name: "abs",
    help: "The absolute value.",
    example: ["abs(-4)", "4"],
    overloads: [
      signature([int], int, Math.abs),
      signature([real], real, Math.abs),
      signature([longint], longint, (n) => checkedLongint(n < 0n ? -n : n)),
    ],
  }),
];
