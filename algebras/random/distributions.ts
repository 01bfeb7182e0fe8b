// A seed must give SECONDO's numbers, so the draws and the order of the arithmetic are fixed.
// Only large Poisson and binomial means are free to use other methods.

import { RANGE, type Twister } from "./twister.ts";

export function below(source: Twister, bound: number): number {
  const scale = Math.floor((RANGE - 1) / bound);
  for (;;) {
    const result = Math.floor(source.raw() / scale);
    if (result < bound) return result;
  }
}

export function flat(source: Twister, low: number, high: number): number {
  const u = source.uniform();
  return low * (1 - u) + high * u;
}

export const exponential = (source: Twister, mean: number): number => -mean * Math.log1p(-source.uniform());

/** The polar method. */
export function gaussian(source: Twister, deviation: number): number {
  for (;;) {
    const x = 2 * source.positive() - 1;
    const y = 2 * source.positive() - 1;
    const r = x * x + y * y;
    if (r > 0 && r <= 1) return deviation * y * Math.sqrt((-2 * Math.log(r)) / r);
  }
}

export function geometric(source: Twister, p: number): number {
  const u = source.positive();
  return p === 1 ? 1 : Math.trunc(Math.log(u) / Math.log(1 - p) + 1);
}

/** The time of the nth event, if one comes per unit of time on average. Marsaglia and Tsang's method. */
function gamma(source: Twister, n: number): number {
  const d = n - 1 / 3;
  for (;;) {
    const x = gaussian(source, 1);
    const v = (1 + x / Math.sqrt(9 * d)) ** 3;
    if (v > 0 && Math.log(source.positive()) < (x * x) / 2 + d * (1 - v + Math.log(v))) return d * v;
  }
}

export function poisson(source: Twister, mean: number): number {
  if (mean > 10) {
    // Leaps over most of the events at once.
    const events = Math.floor((mean * 7) / 8);
    const time = gamma(source, events);
    return time < mean ? events + poisson(source, mean - time) : binomial(source, events - 1, mean / time);
  }
  const least = Math.exp(-mean);
  let count = 0;
  for (let product = source.uniform(); product > least; product *= source.uniform()) count++;
  return count;
}

export function binomial(source: Twister, n: number, p: number): number {
  if (n === 0) return 0;
  if (p > 0.5) return n - binomial(source, n, 1 - p);
  if (n * p >= 14) {
    // Draws the median of the n trials, which decides half of them.
    const rank = Math.ceil(n / 2);
    const before = gamma(source, rank);
    const median = before / (before + gamma(source, n + 1 - rank));
    if (median >= p) return binomial(source, rank - 1, p / median);
    return rank + binomial(source, n - rank, (p - median) / (1 - median));
  }
  for (;;) {
    let u = source.uniform();
    let chance = (1 - p) ** n;
    for (let k = 0; k <= Math.min(n, 110); k++) {
      if (u < chance) return k;
      u -= chance;
      chance *= ((p / (1 - p)) * (n - k)) / (k + 1);
    }
  }
}
