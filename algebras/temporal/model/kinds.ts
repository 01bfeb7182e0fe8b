import { DAY } from "../../datetime/index.ts";
import { near, type Point, pointAt, samePlace } from "../../spatial/index.ts";
import { endOf, startOf } from "./time.ts";
import type { Kind } from "./timeline.ts";

function unchanging<V>(stride: number, decode: (stored: number) => V): Kind<V> {
  return {
    stride,
    valueAt: (numbers, at) => decode(numbers[at + 2]),
    constant: (value) => [Number(value)],
    narrow() {},
    continues: (numbers, at, next) => stride === 2 || numbers[at + 2] === numbers[next + 2],
  };
}

/** Bare intervals. */
export const PERIOD = unchanging(2, () => true);
export const BOOL = unchanging(3, Boolean);
export const INT = unchanging(3, Number);

/** The x (axis 0) or y (axis 1) of a moving point's unit at an instant; exact at its ends. */
function coordinateAt(numbers: Float64Array, at: number, axis: number, instant: number): number {
  const start = startOf(numbers[at]);
  const first = numbers[at + 2 + axis];
  if (instant === start) return first;
  const end = endOf(numbers[at + 1]);
  const last = numbers[at + 4 + axis];
  return instant === end ? last : first + (last - first) * ((instant - start) / (end - start));
}

export const standsStill = (numbers: Float64Array, at: number): boolean =>
  samePlace(numbers[at + 2], numbers[at + 3], numbers[at + 4], numbers[at + 5]);

/** Straight motion from x0, y0 to x1, y1. */
export const POINT: Kind<Point> = {
  stride: 6,
  valueAt: (numbers, at, instant) =>
    pointAt(coordinateAt(numbers, at, 0, instant), coordinateAt(numbers, at, 1, instant)),
  constant: ({ x, y }) => [x, y, x, y],
  narrow(numbers, at, start, end) {
    for (let axis = 0; axis < 2; axis++) {
      const first = coordinateAt(numbers, at, axis, start);
      numbers[at + 4 + axis] = coordinateAt(numbers, at, axis, end);
      numbers[at + 2 + axis] = first;
    }
  },
  continues: (numbers, at, next) =>
    standsStill(numbers, at) &&
    standsStill(numbers, next) &&
    samePlace(numbers[at + 4], numbers[at + 5], numbers[next + 2], numbers[next + 3]),
};

/** A function of the days since some instant: `a t² + b t + c`, or the square root of that. */
export class Curve {
  a = 0;
  b = 0;
  c = 0;
  root = false;

  /** Becomes the function of a unit of a moving real, int or bool, with t counted from the instant. */
  load(kind: Kind, numbers: Float64Array, at: number, instant: number): this {
    const varies = kind === REAL;
    this.a = varies ? numbers[at + 2] : 0;
    this.b = varies ? numbers[at + 3] : 0;
    this.c = numbers[varies ? at + 4 : at + 2];
    this.root = varies && numbers[at + 5] !== 0;
    const start = startOf(numbers[at]);
    if (instant === start || this.isConstant) return this;
    const days = (instant - start) / DAY;
    this.c += (this.a * days + this.b) * days;
    this.b += 2 * this.a * days;
    return this;
  }

  get isConstant(): boolean {
    return this.a === 0 && this.b === 0;
  }

  /** Where the parabola turns; not finite if there is no parabola. */
  get vertex(): number {
    return -this.b / (2 * this.a);
  }

  at(days: number): number {
    const value = (this.a * days + this.b) * days + this.c;
    return this.root ? Math.sqrt(Math.max(value, 0)) : value;
  }
}

const shifted = new Curve();

/** The coefficients a, b and c of a `Curve` from the unit's start, and 1 if it is a root. */
export const REAL: Kind<number> = {
  stride: 6,
  valueAt: (numbers, at, instant) => shifted.load(REAL, numbers, at, instant).at(0),
  constant: (value) => [0, 0, value, 0],
  narrow(numbers, at, start) {
    shifted.load(REAL, numbers, at, start);
    numbers[at + 3] = shifted.b;
    numbers[at + 4] = shifted.c;
  },
  continues(numbers, at, next) {
    if (numbers[at + 5] !== numbers[next + 5] || !near(numbers[at + 2], numbers[next + 2])) return false;
    shifted.load(REAL, numbers, at, startOf(numbers[next]));
    return near(shifted.b, numbers[next + 3]) && near(shifted.c, numbers[next + 4]);
  },
};
