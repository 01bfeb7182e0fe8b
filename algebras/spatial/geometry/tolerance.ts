import { hashNumber } from "../../../core/index.ts";

/** Coordinates closer than this count as equal. */
export const EPSILON = 1e-8;

export const near = (a: number, b: number): boolean => Math.abs(a - b) < EPSILON || a === b;

export const samePlace = (x1: number, y1: number, x2: number, y2: number): boolean => near(x1, x2) && near(y1, y2);

export const compareNear = (a: number, b: number): number => (near(a, b) ? 0 : a < b ? -1 : 1);

export const comparePlaces = (x1: number, y1: number, x2: number, y2: number): number =>
  compareNear(x1, x2) || compareNear(y1, y2);

/** Compares two runs of `count` coordinates, one after the other. */
export function compareRuns(a: ArrayLike<number>, atA: number, b: ArrayLike<number>, atB: number, count: number) {
  for (let i = 0; i < count; i++) {
    const order = compareNear(a[atA + i], b[atB + i]);
    if (order !== 0) return order;
  }
  return 0;
}

/**
 * Hashes the step of width 2^-14 in which a coordinate lies. Nearness is not transitive, so some near pairs must fall
 * into different steps; the offset keeps all borders between steps clear of numbers with up to four decimals.
 */
export const hashNear = (value: number, seed = 0): number => hashNumber(Math.floor(value * 16384 + 0.3816), seed);

/** How far a bound moves outwards in the box of a geometry. */
export const padding = (bound: number): number => (Math.abs(bound) <= 10 ? EPSILON * Math.abs(bound) : EPSILON);
