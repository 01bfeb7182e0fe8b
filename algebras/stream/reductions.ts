import {
  type Call,
  type Column,
  compareValues,
  type NumberColumn,
  type Operator,
  operator,
  type Stream,
  type StreamInput,
  valuesOf,
} from "../../core/index.ts";
import { bitwiseAnd, checkedInt, checkedLongint, int, longint, real } from "../standard/index.ts";
import { balancedFold } from "./balanced-fold.ts";

/** The sum of the defined elements, and their number. */
interface Total {
  sum: number | bigint;
  count: number;
}

function addNumbers({ data, valid }: NumberColumn, total: Total, exact: boolean): void {
  let sum = Number(total.sum);
  // An undefined value is stored as 0.
  if (exact) for (let row = 0; row < data.length; row++) sum = checkedInt(sum + data[row]);
  else for (let row = 0; row < data.length; row++) sum += data[row];
  total.sum = sum;
  total.count += valid ? valid.reduce((count, flag) => count + flag, 0) : data.length;
}

function addLongints(column: Column, total: Total): void {
  for (let row = 0; row < column.length; row++) {
    const value = column.get(row) as bigint | undefined;
    if (value === undefined) continue;
    total.sum = BigInt(total.sum) + value;
    total.count++;
  }
}

function totalOf(stream: Stream, exact: boolean): Total {
  const total: Total = { sum: 0, count: 0 };
  for (const batch of stream) {
    const column = batch.column(0);
    if (column.kind === "number") addNumbers(column, total, exact);
    else addLongints(column, total);
  }
  return total;
}

function numbersIn(call: Call): StreamInput {
  const [source] = call.arity(1);
  const input = source.values();
  const isNumeric = [int, real, longint].some(({ name }) => name === input.element);
  return isNumeric ? input : source.reject("a stream of int, real or longint");
}

const sumattr = operator({
  name: "sumattr",
  syntax: "_ op",
  signature: "stream(int | real | longint) -> the element type",
  help: "The sum of the defined elements.",
  example: ["intstream(1, 4) sumattr", "10"],
  pulls: "all",
  bind(call) {
    const { element, open } = numbersIn(call);
    return {
      type: element,
      run() {
        const { sum } = totalOf(open(), element === int.name);
        return element === longint.name ? checkedLongint(BigInt(sum)) : sum;
      },
    };
  },
});

const avgattr = operator({
  name: "avgattr",
  syntax: "_ op",
  signature: "stream(int | real | longint) -> real",
  help: "The mean of the defined elements; undefined if there are none.",
  example: ["intstream(1, 4) avgattr", "2.5"],
  pulls: "all",
  bind(call) {
    const { open } = numbersIn(call);
    return {
      type: real.name,
      run() {
        const { sum, count } = totalOf(open(), false);
        return count === 0 ? undefined : Number(sum) / count;
      },
    };
  },
});

const extreme = (name: string, sign: number, help: string, value: string): Operator =>
  operator({
    name,
    syntax: "_ op",
    signature: "stream(T) -> T",
    help,
    example: [`intstream(3, 5) ${name}`, value],
    pulls: "all",
    bind(call) {
      const { dataType, open } = call.arity(1)[0].values();
      return {
        type: dataType.name,
        run() {
          let best: unknown;
          let isFirst = true;
          for (const { length, vectors } of open()) {
            for (let row = 0; row < length; row++) {
              const element = vectors[0].get(row);
              if (isFirst || sign * compareValues(dataType, element, best) > 0) best = element;
              isFirst = false;
            }
          }
          return best;
        },
      };
    },
  });

const binands = operator({
  name: "binands",
  syntax: "_ op",
  signature: "stream(int) -> int",
  help: "The bitwise and of the defined elements; undefined if there are none.",
  example: ["intstream(6, 7) binands", "6"],
  pulls: "all",
  bind(call) {
    const [source] = call.arity(1);
    const { element, open } = source.values();
    if (element !== int.name) source.reject("a stream of int");
    return {
      type: int.name,
      run() {
        let bits: number | undefined;
        for (const value of valuesOf<number>(open())) if (value !== undefined) bits = bitwiseAnd(bits ?? -1, value);
        return bits;
      },
    };
  },
});

const aggregateS = operator({
  name: "aggregateS",
  syntax: "_ op[fun; _]",
  implicit: ["STREAMELEM", "STREAMELEM"],
  signature: "stream(T) x (T x T -> T) x T -> T",
  help: "Combines neighbours as in a balanced tree; the last argument is the result for an empty stream.",
  example: ["intstream(1, 4) aggregateS[(10 * .) + ..; 0]", "154"],
  pulls: "all",
  bind(call) {
    const [source, argument, whenEmpty] = call.arity(3);
    const { dataType, open } = source.values();
    const combine = argument.function([dataType, dataType], dataType);
    const fallback = whenEmpty.value(dataType);
    return {
      type: dataType.name,
      run: () => balancedFold(valuesOf(open()), (left, right) => combine.call(left, right), fallback),
    };
  },
});

export const reductionOperators = [
  sumattr,
  avgattr,
  extreme("minattr", -1, "The least element, which is undefined if any is; undefined if there is none.", "3"),
  extreme("maxattr", 1, "The greatest element; undefined if there is none.", "5"),
  binands,
  aggregateS,
];
