import {
  compareNumbers,
  compareStrings,
  compareValues,
  type DataType,
  type Operator,
  operator,
  overloaded,
  signature,
} from "../../core/index.ts";
import { longint } from "./longint.ts";
import { noResult } from "./outcomes.ts";
import { bool, int, num, real, string } from "./types.ts";

type Test<T> = (a: T, b: T) => boolean;

/** One of the six comparison operators, with a function per kind of operand for generated loops to inline. */
export interface Comparison {
  readonly name: string;
  readonly help: string;
  /** Whether it is true of two values in this order: negative, zero or positive. */
  holds(order: number): boolean;
  readonly ints: Test<number>;
  /** NaN equals itself and comes last, as it does in sorts, joins and indexes. */
  readonly reals: Test<number>;
  readonly strings: Test<string>;
}

export const comparisons: readonly Comparison[] = [
  {
    name: "=",
    help: "Whether the two are equal.",
    holds: (order) => order === 0,
    ints: (a, b) => a === b,
    reals: (a, b) => (Number.isNaN(b) ? Number.isNaN(a) : a === b),
    strings: (a, b) => a === b,
  },
  {
    name: "#",
    help: "Whether the two differ.",
    holds: (order) => order !== 0,
    ints: (a, b) => a !== b,
    reals: (a, b) => (Number.isNaN(b) ? !Number.isNaN(a) : a !== b),
    strings: (a, b) => a !== b,
  },
  {
    name: "<",
    help: "Whether the first comes before the second.",
    holds: (order) => order < 0,
    ints: (a, b) => a < b,
    reals: (a, b) => (Number.isNaN(b) ? !Number.isNaN(a) : a < b),
    strings: (a, b) => compareStrings(a, b) < 0,
  },
  {
    name: "<=",
    help: "Whether the first comes before the second or equals it.",
    holds: (order) => order <= 0,
    ints: (a, b) => a <= b,
    reals: (a, b) => Number.isNaN(b) || a <= b,
    strings: (a, b) => compareStrings(a, b) <= 0,
  },
  {
    name: ">",
    help: "Whether the first comes after the second.",
    holds: (order) => order > 0,
    ints: (a, b) => a > b,
    reals: (a, b) => !Number.isNaN(b) && !(a <= b),
    strings: (a, b) => compareStrings(a, b) > 0,
  },
  {
    name: ">=",
    help: "Whether the first comes after the second or equals it.",
    holds: (order) => order >= 0,
    ints: (a, b) => a >= b,
    reals: (a, b) => (Number.isNaN(b) ? Number.isNaN(a) : !(a < b)),
    strings: (a, b) => compareStrings(a, b) >= 0,
  },
];

/** The example that applies the comparison to two expressions, of which the first is the smaller. */
export const comparisonExample = (
  { name, holds }: Comparison,
  smaller: string,
  larger: string,
): Operator["example"] => [`${smaller} ${name} ${larger}`, holds(-1) ? "TRUE" : "FALSE"];

/** The comparison where an operand is undefined, which equals itself and precedes every value. */
const undefinedFirst =
  ({ holds }: Comparison): Test<unknown> =>
  (a, b) =>
    holds(Number(a !== undefined) - Number(b !== undefined));

/** JavaScript compares a bigint with a number exactly. */
function compareMixed(a: number | bigint, b: number | bigint): number {
  if (a < b) return -1;
  return a > b ? 1 : compareNumbers(Number(a), Number(b));
}

function onBaseTypes(comparison: Comparison): Operator {
  const { name, help, holds, ints, reals, strings } = comparison;
  const total = undefinedFirst(comparison);
  return overloaded({
    name,
    syntax: "_ op _",
    help,
    example: comparisonExample(comparison, "1", "1.5"),
    overloads: [
      signature([int, int], bool, ints, total),
      signature([real, real], bool, reals, total),
      signature([num, num], bool, reals),
      signature([string, string], bool, strings, total),
      signature([bool, bool], bool, (a, b) => holds(+a - +b), total),
      signature([longint, longint], bool, (a, b) => holds(longint.compare(a, b)), total),
      signature(
        [
          [int, real, longint],
          [int, real, longint],
        ],
        bool,
        (a, b) => holds(compareMixed(a, b)),
      ),
    ],
  });
}

function onAnyType(comparison: Comparison): Operator {
  const { name, help, holds, ints } = comparison;
  return operator({
    name,
    signature: "T x T -> bool",
    help: `${help} For a type without a comparison of its own, by its total order.`,
    example: comparisonExample(comparison, "rat(1, 3)", "rat(1, 2)"),
    lastResort: true,
    bind(call) {
      const type = call.args.length === 2 ? call.context.registry.dataType(call.args[0].type) : undefined;
      if (!type || !call.args.every((argument) => argument.is(type))) return undefined;
      const byOrder: Test<unknown> = (a, b) => holds(type.compare(a, b));
      return {
        type: bool.name,
        scalar: type.layout === "int" ? ints : byOrder,
        whenUndefined: undefinedFirst(comparison),
      };
    },
  });
}

const inRange =
  <T>(type: DataType<T>) =>
  (x: T, low: T, high: T) =>
    type.compare(low, high) > 0 ? undefined : type.compare(low, x) <= 0 && type.compare(x, high) <= 0;

const between = overloaded({
  name: "between",
  syntax: "_ op[_, _]",
  help: "Whether the value lies between the bounds, inclusive; undefined if they are in the wrong order.",
  example: ["3 between[1, 3]", "TRUE"],
  overloads: [
    // `&` instead of `&&` spares the loop a branch that the processor cannot predict.
    signature([int, int, int], bool, (x, low, high) => (low <= high ? (+(x >= low) & +(x <= high)) === 1 : noResult())),
    signature([num, num, num], bool, (x, low, high) => (low <= high ? (+(x >= low) & +(x <= high)) === 1 : noResult())),
    signature([string, string, string], bool, inRange(string)),
    signature([bool, bool, bool], bool, inRange(bool)),
  ],
});

const compare = operator({
  name: "compare",
  signature: "T x T -> int",
  help: "-1, 0 or 1 as the first is less than, equal to or greater than the second; undefined is the least value.",
  example: ['compare("b", "a")', "1"],
  bind(call) {
    const [first, second] = call.arity(2);
    const type = first.dataType();
    second.value(type);
    const order = (a: unknown, b: unknown) => Math.sign(compareValues(type, a, b)) + 0;
    return { type: int.name, scalar: order, whenUndefined: order };
  },
});

const extreme = (name: string, sign: number, help: string, example: Operator["example"]): Operator =>
  operator({
    name,
    signature: "T x ... x T -> T",
    help,
    example,
    bind(call) {
      const type = call.arity(1, Infinity)[0].dataType();
      for (const argument of call.args) argument.value(type);
      const choose = (...values: unknown[]) =>
        values.reduce((best, value) => (sign * compareValues(type, value, best) > 0 ? value : best));
      return { type: type.name, scalar: choose, whenUndefined: choose };
    },
  });

export const comparisonOperators = [
  ...comparisons.map(onBaseTypes),
  ...comparisons.map(onAnyType),
  between,
  compare,
  extreme("getMinVal", -1, "The least argument; undefined is less than every value.", ["getMinVal(3, 1, 2)", "1"]),
  extreme("getMaxVal", 1, "The greatest argument.", ["getMaxVal(1, 3, 2)", "3"]),
];
