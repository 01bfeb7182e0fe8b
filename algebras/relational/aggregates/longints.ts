// Reals cannot tell large longints apart, so their sums are kept as bigints, and only results are rounded.

import { aggregationOf, UserError } from "../../../core/index.ts";
import { checkedLongint, int, longint, real, string } from "../../standard/index.ts";

interface Totals {
  count: number;
  sum: bigint;
  squares: bigint;
}

function storedNumber(digits = ""): bigint {
  if (!/^-?\d+$/.test(digits)) throw new UserError(`"${digits}" is no part of a state that partialgroupby made`);
  return BigInt(digits);
}

const SUMS = {
  start: (): Totals => ({ count: 0, sum: 0n, squares: 0n }),
  step(totals: Totals, value: bigint): Totals {
    totals.count++;
    totals.sum += value;
    return totals;
  },
  merge: (a: Totals, b: Totals): Totals => ({
    count: a.count + b.count,
    sum: a.sum + b.sum,
    squares: a.squares + b.squares,
  }),
  storedAs: [int, string, string],
  toStored: ({ count, sum, squares }: Totals) => [count, String(sum), String(squares)],
  fromStored: ([count, sum, squares]: [number, string, string]): Totals => ({
    count,
    sum: storedNumber(sum),
    squares: storedNumber(squares),
  }),
  anyOrder: true,
};

export const longintSum = (least: number) =>
  aggregationOf<bigint, Totals, bigint>({
    ...SUMS,
    result: longint,
    finish: ({ count, sum }) => (count < least ? undefined : checkedLongint(sum)),
  });

export const longintMean = aggregationOf<bigint, Totals, number>({
  ...SUMS,
  result: real,
  finish: ({ count, sum }) => (count === 0 ? undefined : Number(sum) / count),
});

export const longintVariance = aggregationOf<bigint, Totals, number>({
  ...SUMS,
  result: real,
  step(totals, value) {
    totals.squares += value * value;
    return SUMS.step(totals, value);
  },
  finish: ({ count, sum, squares }) =>
    count < 2 ? undefined : Number(BigInt(count) * squares - sum * sum) / (count * (count - 1)),
});
