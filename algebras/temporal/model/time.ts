// An interval is kept as the first and last half millisecond that it holds: a whole number stands for that instant,
// and t + 0.5 for all the time strictly between t and t + 1. Open and closed ends then need no flags. Two intervals
// overlap from the greater `from` to the lesser `to`, one is empty if from > to, and `to + HALF` follows without a gap.

export const HALF = 0.5;

export const fromOf = (start: number, closed: boolean): number => (closed ? start : start + HALF);
export const toOf = (end: number, closed: boolean): number => (closed ? end : end - HALF);

export const startOf: (from: number) => number = Math.floor;
export const endOf = (to: number): number => Math.ceil(to) + 0;
export const isClosed: (bound: number) => boolean = Number.isInteger;

/** The millisecond nearest to a fraction of the way through an interval. */
export function instantAt(from: number, to: number, fraction: number): number {
  const start = startOf(from);
  return start + Math.round(fraction * (endOf(to) - start));
}
