// The least-squares line through pairs of a dependent attribute Y and an independent one X, which are named in that order.

import type { Aggregation } from "../../../core/index.ts";
import { int, num, real } from "../../standard/index.ts";
import type { AttributeFold } from "./attribute-fold.ts";
import { COUNT, definedWhereCounted } from "./counts.ts";
import { PAIRS } from "./moments.ts";

interface Moments {
  readonly meanY: number;
  readonly squaresY: number;
  readonly meanX: number;
  readonly squaresX: number;
  readonly products: number;
}

const ofMoments = (formula: (moments: Moments) => number | undefined): Aggregation => ({
  anyOrder: true,
  record: {
    ...PAIRS,
    finish([meanY, squaresY, meanX, squaresX, products], counts) {
      const results = counts.map((_, group) => {
        const result = formula({
          meanY: meanY[group],
          squaresY: squaresY[group],
          meanX: meanX[group],
          squaresX: squaresX[group],
          products: products[group],
        });
        if (result === undefined) counts[group] = 0;
        return result ?? 0;
      });
      return definedWhereCounted("real", results, counts);
    },
  },
});

/** No line goes through points that all have the same X. */
const ofLine = (formula: (slope: number, moments: Moments) => number): Aggregation =>
  ofMoments((moments) => (moments.squaresX === 0 ? undefined : formula(moments.products / moments.squaresX, moments)));

const regression = (name: string, what: string, result: string, aggregation: Aggregation): AttributeFold => ({
  name: `regr_${name}`,
  help: `For attributes Y and X, over the tuples in which both are defined: ${what}.`,
  example: [`intstream(1, 3) ts[Y: (. * 2) + 1, X: .] regr_${name}[Y, X]`, result],
  accepts: num,
  arity: 2,
  result: aggregation === COUNT ? int : real,
  of: () => aggregation,
});

const MOMENTS = [
  ["avgx", "meanX", "the mean of X", "2.0"],
  ["avgy", "meanY", "the mean of Y", "5.0"],
  ["sxx", "squaresX", "the sum of the squared offsets of X from its mean", "2.0"],
  ["syy", "squaresY", "the sum of the squared offsets of Y from its mean", "8.0"],
  ["sxy", "products", "the sum of the products of their offsets from their means", "4.0"],
] as const;

const SLOPE = ofLine((slope) => slope);
const INTERCEPT = ofLine((slope, { meanX, meanY }) => meanY - slope * meanX);
const FIT = ofLine((slope, { products, squaresY }) => (squaresY === 0 ? 1 : (slope * products) / squaresY));

export const REGRESSIONS: AttributeFold[] = [
  regression("count", "their number", "3", COUNT),
  ...MOMENTS.map(([name, moment, what, result]) =>
    regression(
      name,
      what,
      result,
      ofMoments((moments) => moments[moment]),
    ),
  ),
  regression("slope", "the slope of the least-squares line", "2.0", SLOPE),
  regression("intercept", "the Y of the least-squares line where X is 0", "1.0", INTERCEPT),
  regression("r2", "the share of the variance of Y that the least-squares line explains", "1.0", FIT),
];
