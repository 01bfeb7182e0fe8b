import { overloaded, scalar, signature } from "../../core/index.ts";
import { longint, whole } from "./longint.ts";
import { formatGeneral } from "./number-text.ts";
import { intOrUndefined } from "./outcomes.ts";
import { fraction, parseRational, rational } from "./rational.ts";
import { bool, int, real, string } from "./types.ts";

const MAX_DIGITS = 47;

export const conversionOperators = [
  scalar({
    name: "int2real",
    help: "The int as a real.",
    example: ["int2real(3)", "3.0"],
    args: [int],
    result: real,
    run: (n) => n,
  }),
  scalar({
    name: "real2int",
    help: "Truncates toward zero; undefined if no int is that large.",
    example: ["real2int(-2.7)", "-2"],
    args: [real],
    result: int,
    run: (x) => intOrUndefined(Math.trunc(x)),
  }),
  scalar({
    name: "int2bool",
    help: "Whether the int is not 0.",
    example: ["int2bool(5)", "TRUE"],
    args: [int],
    result: bool,
    run: (n) => n !== 0,
  }),
  scalar({
    name: "bool2int",
    help: "1 for TRUE and 0 for FALSE.",
    example: ["bool2int(TRUE)", "1"],
    args: [bool],
    result: int,
    run: (flag) => +flag,
  }),
  scalar({
    name: "int2longint",
    help: "The int as a longint.",
    example: ["int2longint(4294967297)", "(1 1)"],
    args: [int],
    result: longint,
    run: BigInt,
  }),
  scalar({
    name: "longint2int",
    help: "The longint as an int; undefined if no int is that large.",
    example: ["longint2int(int2longint(9))", "9"],
    args: [longint],
    result: int,
    run: (n) => intOrUndefined(Number(n)),
  }),
  overloaded({
    name: "rat",
    help: 'The fraction with this numerator and denominator, or that of a string such as "3/4".',
    example: ["rat(6, -8)", "(- 3 4)"],
    overloads: [
      signature([whole], rational, (n) => fraction(BigInt(n), 1n)),
      signature([whole, whole], rational, (n, d) => fraction(BigInt(n), BigInt(d))),
      signature([string], rational, parseRational),
    ],
  }),
  overloaded({
    name: "num2string",
    help: "The number as a string; for a real, the second argument gives the significant digits.",
    example: ["num2string(1 / 3, 2)", '"0.33"'],
    overloads: [
      signature([whole], string, (n) => `${n}`),
      signature([whole, int], string, (n) => `${n}`),
      signature([real], string, (x) => formatGeneral(x, formatGeneral(x, 6).length)),
      signature([real, int], string, (x, digits) => formatGeneral(x, Math.min(Math.max(digits, 1), MAX_DIGITS))),
    ],
  }),
];
