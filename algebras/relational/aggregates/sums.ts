// Sums and means. Whole numbers add up exactly, so only the total can overflow, however the rows were split or ordered.

import { type Aggregation, type DataType, type RecordTally, type Tally, UserError } from "../../../core/index.ts";
import { asDuration, duration } from "../../datetime/index.ts";
import { checkedInt, longint, real } from "../../standard/index.ts";
import { definedWhereCounted } from "./counts.ts";
import { longintMean, longintSum } from "./longints.ts";

const addReals = (sum: number, value: number): number => sum + value;

/** A whole sum is two numbers: a rest, and how many times this was carried out of it. */
const CARRY = 2 ** 52;

function addWhole(numbers: Float64Array, at: number, _count: number, value: number): void {
  const sum = numbers[at] + value;
  if (Math.abs(sum) <= Number.MAX_SAFE_INTEGER) numbers[at] = sum;
  else addWithCarry(numbers, at, value);
}

function addWithCarry(numbers: Float64Array, at: number, value: number): void {
  numbers[at + 1] += Math.trunc(numbers[at] / CARRY) + Math.trunc(value / CARRY);
  numbers[at] = (numbers[at] % CARRY) + (value % CARRY);
}

const WHOLE_SUM: Omit<RecordTally, "finish"> = {
  start: [0, 0],
  whole: true,
  add: addWhole,
  merge(numbers, at, count, _added, rest, carried) {
    numbers[at + 1] += carried;
    addWhole(numbers, at, count, rest);
  },
};

/** `finish` gets each group's sum. That of whole numbers is rounded only if it is no safe integer. */
function summing(type: DataType, finish: Tally["finish"]): Aggregation {
  if (type === real) return { tally: { step: addReals, merge: addReals, finish }, anyOrder: true };
  const record: RecordTally = {
    ...WHOLE_SUM,
    finish([sums, carried], counts) {
      for (let group = 0; group < sums.length; group++) sums[group] += carried[group] * CARRY;
      return finish(sums, counts);
    },
  };
  return { record, anyOrder: true };
}

function checkDuration(ms: number): void {
  if (asDuration(ms) === undefined) throw new UserError("duration overflow: the sum is longer than all of time");
}

/** The sum in the type of its values. It is undefined for a group with fewer than `least` of them. */
export function sumOf(type: DataType, least: 0 | 1): Aggregation {
  if (type === longint) return longintSum(least);
  return summing(type, (sums, counts) => {
    if (type === real) return definedWhereCounted("real", sums, counts, least);
    const check = type === duration ? checkDuration : checkedInt;
    for (let group = 0; group < sums.length; group++) check(sums[group]);
    return definedWhereCounted("int", sums, counts, least);
  });
}

/** The sum of ints or reals as a real, which cannot overflow. */
export const realSumOf = (type: DataType, least: 0 | 1): Aggregation =>
  summing(type, (sums, counts) => definedWhereCounted("real", sums, counts, least));

/** A real, or for durations a duration. */
export function meanOf(type: DataType): Aggregation {
  if (type === longint) return longintMean;
  return summing(type, (sums, counts) => {
    for (let group = 0; group < sums.length; group++) sums[group] /= counts[group];
    if (type !== duration) return definedWhereCounted("real", sums, counts);
    // Adding zero turns -0 into 0.
    for (let group = 0; group < sums.length; group++) sums[group] = Math.round(sums[group]) + 0;
    return definedWhereCounted("int", sums, counts);
  });
}
