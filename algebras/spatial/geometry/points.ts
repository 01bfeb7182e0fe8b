import { Segments, turn } from "./segments.ts";
import { BOX_NUMBERS, packShape, Shape } from "./shape.ts";
import { comparePlaces } from "./tolerance.ts";

export interface Point {
  readonly x: number;
  readonly y: number;
}

export const pointAt = (x: number, y: number): Point => ({ x, y });

/** Undefined unless both coordinates are finite. */
export const pointOf = (x: number, y: number): Point | undefined =>
  Number.isFinite(x) && Number.isFinite(y) ? pointAt(x, y) : undefined;

export const comparePoints = (a: Point, b: Point): number => comparePlaces(a.x, a.y, b.x, b.y);

/** Distinct points in ascending order, as x, y pairs. */
export class Points extends Shape {
  get count(): number {
    return (this.numbers.length - BOX_NUMBERS) / 2;
  }

  at(position: number): Point {
    return pointAt(this.numbers[BOX_NUMBERS + 2 * position], this.numbers[BOX_NUMBERS + 2 * position + 1]);
  }

  get elements(): Point[] {
    return pointsIn(this.body);
  }

  protected makeSegments(): Segments {
    return new Segments(Float64Array.from(this.elements.flatMap(({ x, y }) => [x, y, x, y])), this.box);
  }
}

export function pointsIn(coordinates: ArrayLike<number>): Point[] {
  const points: Point[] = [];
  for (let at = 0; at < coordinates.length; at += 2) points.push(pointAt(coordinates[at], coordinates[at + 1]));
  return points;
}

export function pointSet(points: readonly Point[]): Points {
  const coordinates: number[] = [];
  let last: Point | undefined;
  for (const point of points.toSorted(comparePoints)) {
    if (last && comparePoints(last, point) === 0) continue;
    coordinates.push(point.x, point.y);
    last = point;
  }
  return new Points(packShape(coordinates));
}

/** The corners of the convex hull, counter-clockwise, by Andrew's monotone chain. */
export function hullCorners(points: Points): Point[] {
  const half = (ordered: Point[]): Point[] => {
    const chain: Point[] = [];
    for (const point of ordered) {
      while (chain.length > 1 && !turnsLeft(chain[chain.length - 2], chain[chain.length - 1], point)) chain.pop();
      chain.push(point);
    }
    return chain.slice(0, -1);
  };
  const ascending = points.elements.sort((a, b) => a.x - b.x || a.y - b.y);
  return [...half(ascending), ...half(ascending.toReversed())];
}

const turnsLeft = (a: Point, b: Point, c: Point): boolean => turn(a.x, a.y, b.x, b.y, c.x, c.y) > 0;
