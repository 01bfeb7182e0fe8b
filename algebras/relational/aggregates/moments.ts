// Variances from means and sums of squared offsets: Welford's update, and Chan's formula to merge two states.
// Sums of squares would lose the variance of large, close values to cancellation.

import type { Aggregation, Column, RecordTally } from "../../../core/index.ts";
import { definedWhereCounted } from "./counts.ts";

/** The numbers are the mean and the sum of squared offsets from it. */
function addValue(numbers: Float64Array, at: number, count: number, value: number): void {
  const offset = value - numbers[at];
  const mean = numbers[at] + offset / count;
  numbers[at] = mean;
  numbers[at + 1] += offset * (value - mean);
}

/** What the product of the distances between two parts' means adds to the sum of products. */
const between = (dx: number, dy: number, count: number, added: number): number =>
  dx * (((count - added) * added) / count) * dy;

function mergeValues(numbers: Float64Array, at: number, count: number, added: number, mean: number, squares: number) {
  const offset = mean - numbers[at];
  numbers[at] += offset * (added / count);
  numbers[at + 1] += squares + between(offset, offset, count, added);
}

/** `lost` is 1 for a sample, and 0 for a whole population. */
function perDegreeOfFreedom(sums: Float64Array, counts: Float64Array, lost: 0 | 1): Column {
  for (let group = 0; group < sums.length; group++) sums[group] /= counts[group] - lost;
  return definedWhereCounted("real", sums, counts, 1 + lost);
}

export const VARIANCE: Aggregation = {
  record: {
    start: [0, 0],
    add: addValue,
    merge: mergeValues,
    finish: ([, squares], counts) => perDegreeOfFreedom(squares, counts, 1),
  },
  anyOrder: true,
};

/** The two numbers of x, the two of y, and the sum of the products of their offsets. */
export const PAIRS: Omit<RecordTally, "finish"> = {
  start: [0, 0, 0, 0, 0],
  add(numbers, at, count, x, y) {
    addValue(numbers, at + 2, count, y);
    numbers[at + 4] += (x - numbers[at]) * (y - numbers[at + 2]);
    addValue(numbers, at, count, x);
  },
  merge(numbers, at, count, added, meanX, squaresX, meanY, squaresY, products) {
    numbers[at + 4] += products + between(meanX - numbers[at], meanY - numbers[at + 2], count, added);
    mergeValues(numbers, at, count, added, meanX, squaresX);
    mergeValues(numbers, at + 2, count, added, meanY, squaresY);
  },
};

export const covariance = (lost: 0 | 1): Aggregation => ({
  record: { ...PAIRS, finish: ([, , , , products], counts) => perDegreeOfFreedom(products, counts, lost) },
  anyOrder: true,
});

export const CORRELATION: Aggregation = {
  record: {
    ...PAIRS,
    finish([, squaresX, , squaresY, products], counts) {
      for (let group = 0; group < counts.length; group++) {
        const freedom = counts[group] - 1;
        const spread = Math.sqrt((squaresX[group] / freedom) * (squaresY[group] / freedom));
        products[group] = products[group] / freedom / spread;
        // A constant correlates with nothing.
        if (spread === 0) counts[group] = 0;
      }
      return definedWhereCounted("real", products, counts, 2);
    },
  },
  anyOrder: true,
};
