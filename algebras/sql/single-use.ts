// SQL's constructs that use an operand several times. As operators they evaluate it once.

import { type Argument, type DataType, operator } from "../../core/index.ts";
import { bool, int } from "../standard/index.ts";
import { sharedType } from "./logic.ts";

type Truth = boolean | undefined;

const orderOf = (type: DataType, a: unknown, b: unknown): number | undefined =>
  a === undefined || b === undefined ? undefined : type.compare(a, b);

/** A function that sees undefined arguments too. */
const total = <F>(type: DataType, compute: F) => ({ type: type.name, scalar: compute, whenUndefined: compute });

/** The types of the fields of rows that follow each other, `width` arguments to a row. */
const fieldTypes = (args: readonly Argument[], width: number): DataType[] =>
  args.slice(0, width).map((_, field) => sharedType(args.filter((_, i) => i % width === field)));

const nullif = operator({
  name: "sqlnullif",
  signature: "T x T -> T",
  help: "Undefined if the two are equal, else the first.",
  example: ["sqlnullif(1, 1)", "undefined"],
  bind(call) {
    const type = sharedType(call.arity(2));
    return total(type, (a: unknown, b: unknown) => (orderOf(type, a, b) === 0 ? undefined : a));
  },
});

const least = operator({
  name: "sqlleast",
  signature: "T x ... x T -> T",
  help: "The least argument that is defined.",
  example: ["sqlleast(3, 1 div 0, 2)", "2"],
  bind(call) {
    const type = sharedType(call.arity(1, Infinity));
    return total(type, (...values: unknown[]) =>
      values.reduce((best, value) => ((orderOf(type, value, best) ?? 0) < 0 ? value : (best ?? value))),
    );
  },
});

const between = operator({
  name: "sqlbetween",
  signature: "T x T x T x bool -> bool",
  help: "Whether the first lies between the next two, in three-valued logic; with TRUE they may be in either order.",
  example: ["sqlbetween(2, 3, 1, TRUE)", "TRUE"],
  bind(call) {
    const type = sharedType(call.arity(4).slice(0, 3));
    call.args[3].value(bool);
    return total(bool, (value: unknown, low: unknown, high: unknown, isSymmetric: boolean): Truth => {
      const [a, b] = [orderOf(type, low, value), orderOf(type, value, high)];
      if (!isSymmetric && ((a ?? 0) > 0 || (b ?? 0) > 0)) return false;
      return a === undefined || b === undefined ? undefined : a * b >= 0;
    });
  },
});

const among = operator({
  name: "sqlamong",
  signature: "int x T x ... x T -> bool",
  help: "Whether the first row of that many values equals one of the rows after it, in three-valued logic.",
  example: ["sqlamong(2, 1, 2, 1, 3, 1, 2)", "TRUE"],
  bind(call) {
    const [first, ...args] = call.arity(3, Infinity);
    const width = first.constant(int) ?? 0;
    if (width < 1 || args.length % width !== 0) call.fail("expected the width of a row, and then whole rows");
    const types = fieldTypes(args, width);
    return total(bool, (_: number, ...values: unknown[]): Truth => {
      let found: Truth = false;
      for (let row = width; row < values.length; row += width) {
        const orders = types.map((type, i) => orderOf(type, values[i], values[row + i]));
        if (orders.some(Boolean)) continue;
        if (!orders.includes(undefined)) return true;
        found = undefined;
      }
      return found;
    });
  },
});

const compareRows = operator({
  name: "sqlroworder",
  signature: "T x U x ... x T x U x ... -> int",
  help: "-1, 0 or 1 as the first half of the arguments comes before, equals or follows the second; undefined if open.",
  example: ["sqlroworder(1, 5, 1, 7)", "-1"],
  bind(call) {
    const width = call.arity(2, Infinity).length / 2;
    if (!Number.isInteger(width)) call.fail("expected two rows of the same length");
    const types = fieldTypes(call.args, width);
    return total(int, (...values: unknown[]) => {
      for (let i = 0; i < width; i++) {
        const order = orderOf(types[i], values[i], values[width + i]);
        if (order !== 0) return order && Math.sign(order);
      }
      return 0;
    });
  },
});

const simpleCase = operator({
  name: "sqlcase",
  signature: "T x (T x U)+ x U -> U",
  help: "The result after the first case that equals the first argument, else the last; undefined equals nothing.",
  example: ['sqlcase(2, 1, "a", 2, "b", "other")', '"b"'],
  bind(call) {
    const [subject, ...rest] = call.arity(4, Infinity);
    if (rest.length % 2 === 0) call.fail("expected pairs of case and result, and then a default");
    const isCase = (_: unknown, i: number) => i % 2 === 0 && i < rest.length - 1;
    const type = sharedType([subject, ...rest.filter(isCase)]);
    const equal = (a: unknown, b: unknown) => orderOf(type, a, b) === 0;
    return {
      type: sharedType(rest.filter((item, i) => !isCase(item, i))).name,
      inline([value, ...operands], tools) {
        const [held, result, matches] = [tools.temporary(), tools.temporary(), tools.bind(equal)];
        const tries = operands.flatMap((label, i) =>
          isCase(label, i) ? `${matches}(${held}, ${label}) && (${result} = ${operands[i + 1]}, true) || ` : [],
        );
        return `${held} = ${value}, ${tries.join("")}(${result} = ${operands.at(-1)}), ${result}`;
      },
    };
  },
});

export const singleUseOperators = [nullif, least, between, among, compareRows, simpleCase];
