// Single geodesics. One is given as x0, y0, x1, y1 from an offset in an array.

import type { Point } from "../../spatial/index.ts";
import { eastwards, type Geoid, type Metric, RADIANS } from "./geoid.ts";

export const arcLength = (ends: ArrayLike<number>, at: number, on: Metric): number =>
  on.distance(ends[at], ends[at + 1], ends[at + 2], ends[at + 3]);

export const alongArc = (ends: ArrayLike<number>, at: number, fraction: number, on: Metric): Point =>
  on.along(ends[at], ends[at + 1], ends[at + 2], ends[at + 3], fraction);

export interface Nearest {
  readonly fraction: number;
  readonly distance: number;
}

/** In radii. Over such a way the square of a distance is a parabola, to within rounding errors in where it is least. */
export const FLAT_WAY = 4e-4;
/** In radii. Over such a way a distance has at most one minimum. */
const SIMPLE_WAY = 0.2;

/**
 * Where between the fractions 0 and 1 two places are nearest that move along geodesics, `way` radii in all.
 * A parabola through three squared distances tells about where, and the search then closes in on that.
 */
export function nearestOnWay(distanceAt: (fraction: number) => number, way: number): Nearest {
  let fraction = 0;
  let distance = Infinity;
  const squareAt = (at: number): number => {
    const found = distanceAt(at);
    if (found < distance || (found === distance && at < fraction)) {
      fraction = at;
      distance = found;
    }
    return found * found;
  };
  const parts = Math.ceil(way / SIMPLE_WAY);
  if (!(parts > 0)) squareAt(0);
  for (let part = 0; part < parts; part++) {
    for (let low = part / parts, high = (part + 1) / parts; ; ) {
      const width = high - low;
      const first = squareAt(low);
      const middle = squareAt(low + width / 2);
      const last = squareAt(high);
      const bend = first - 2 * middle + last;
      const vertex = bend > 0 ? 0.5 + (first - last) / (4 * bend) : first <= last ? 0 : 1;
      const guess = low + width * Math.min(Math.max(vertex, 0), 1);
      if (width * way <= FLAT_WAY) {
        if (vertex > 0 && vertex < 1) squareAt(guess);
        break;
      }
      low = Math.max(low, guess - width / 16);
      high = Math.min(high, guess + width / 16);
    }
  }
  return { fraction, distance };
}

/** The place on the geodesic that is nearest to x and y. */
export function footOnArc(x: number, y: number, ends: ArrayLike<number>, at: number, on: Geoid): Nearest {
  const distanceAt = (fraction: number) => {
    const foot = alongArc(ends, at, fraction, on);
    return on.distance(x, y, foot.x, foot.y);
  };
  return nearestOnWay(distanceAt, arcLength(ends, at, on) / on.radius);
}

/** 1 if the place is to the left of the geodesic, -1 to the right, and 0 in line with it. */
export function sideOfArc(x: number, y: number, ends: ArrayLike<number>, at: number, on: Geoid): number {
  const [ahead] = on.azimuths(ends[at], ends[at + 1], ends[at + 2], ends[at + 3]);
  const turn = eastwards(on.azimuths(ends[at], ends[at + 1], x, y)[0], ahead);
  return Math.abs(turn) === 180 ? 0 : Math.sign(turn);
}

/** Whether two geodesics pass through each other. If they only touch, an end of one is on the other. */
export function arcsCross(a: ArrayLike<number>, i: number, b: ArrayLike<number>, j: number, on: Geoid): boolean {
  const side = sideOfArc(b[j], b[j + 1], a, i, on);
  return (
    side !== 0 &&
    sideOfArc(b[j + 2], b[j + 3], a, i, on) === -side &&
    // With these two the other way round, they would cross on the far side of the globe.
    sideOfArc(a[i], a[i + 1], b, j, on) === -side &&
    sideOfArc(a[i + 2], a[i + 3], b, j, on) === side
  );
}

/** The least and greatest latitude on the geodesic. */
export function latitudesOf(ends: ArrayLike<number>, at: number, on: Geoid): [south: number, north: number] {
  const [y0, y1] = [ends[at + 1], ends[at + 3]];
  const [south, north] = [Math.min(y0, y1), Math.max(y0, y1)];
  if (ends[at] === ends[at + 2]) return [south, north];
  const [first, last] = on.azimuths(ends[at], y0, ends[at + 2], y1);
  const rises = Math.abs(first) < 90;
  if (rises === Math.abs(last) < 90) return [south, north];
  // By Clairaut, the sine of the azimuth times the cosine of the reduced latitude is the same all along.
  const polar = 1 - on.flattening;
  const cos = Math.abs(Math.sin(first * RADIANS) * Math.cos(Math.atan(polar * Math.tan(y0 * RADIANS))));
  const top = Math.atan2(Math.sqrt(1 - cos * cos), polar * cos) / RADIANS;
  return rises ? [south, Math.max(north, top)] : [Math.min(south, -top), north];
}
