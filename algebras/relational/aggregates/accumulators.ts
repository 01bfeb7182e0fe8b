import {
  type Aggregation,
  type Column,
  compareNumbers,
  type DataType,
  NumberColumn,
  stateAccumulator,
  type Tally,
} from "../../../core/index.ts";
import { checkedInt, int, real } from "../../standard/index.ts";

const addReals = (sum: number, value: number): number => sum + value;
const addInts = (sum: number, value: number): number => checkedInt(sum + value);

/** Undefined for the groups without a value. */
export function definedWhereCounted(layout: "int" | "real", numbers: Float64Array, counts: Float64Array): Column {
  if (!counts.includes(0)) return new NumberColumn(layout, numbers);
  const valid = new Uint8Array(numbers.length);
  for (let group = 0; group < valid.length; group++) {
    if (counts[group] > 0) valid[group] = 1;
    else numbers[group] = 0;
  }
  return new NumberColumn(layout, numbers, valid);
}

export const COUNT: Tally = { finish: (_, counts) => new NumberColumn("int", counts) };

export const sumOf = (dataType: DataType): Tally =>
  dataType === int
    ? { step: addInts, finish: (sums) => new NumberColumn("int", sums) }
    : { step: addReals, finish: (sums) => new NumberColumn("real", sums) };

export const MEAN: Tally = {
  step: addReals,
  finish(sums, counts) {
    for (let group = 0; group < sums.length; group++) sums[group] /= counts[group];
    return definedWhereCounted("real", sums, counts);
  },
};

// NaN is the greatest number, so it is where the search for the least starts.
const LEAST = {
  start: Number.NaN,
  step: (best: number, value: number) => (compareNumbers(value, best) < 0 ? value : best),
};
const GREATEST = { start: -Infinity, step: (best: number, value: number) => Math.max(best, value) };

/** `sign` is 1 for the greatest value and -1 for the least. */
export function extremeOf(dataType: DataType, sign: 1 | -1): Aggregation {
  const { layout } = dataType;
  if (layout === "int" || layout === "real") {
    return {
      tally: { ...(sign > 0 ? GREATEST : LEAST), finish: (best, counts) => definedWhereCounted(layout, best, counts) },
    };
  }
  return {
    start: () =>
      stateAccumulator<unknown, unknown, unknown>({
        result: dataType,
        start: () => undefined,
        step: (best, value) => (best === undefined || sign * dataType.compare(value, best) > 0 ? value : best),
        finish: (best) => best,
      }),
  };
}

/** Welford's method, which does not lose the variance of large, close values to cancellation. */
export class Moments {
  count = 0;
  mean = 0;
  #squares = 0;

  add(value: number): this {
    const offset = value - this.mean;
    this.mean += offset / ++this.count;
    this.#squares += offset * (value - this.mean);
    return this;
  }

  get variance(): number | undefined {
    return this.count < 2 ? undefined : this.#squares / (this.count - 1);
  }
}

export const VARIANCE: Aggregation = {
  start: () =>
    stateAccumulator<number, Moments, number>({
      result: real,
      start: () => new Moments(),
      step: (moments, value) => moments.add(value),
      finish: (moments) => moments.variance,
    }),
};
