// Whether geometries and trips come within a distance, without measuring what is plainly further apart.

import {
  type AnyGeometry,
  areaOfBox,
  type Box,
  distanceToSegment,
  holds,
  intersects,
  lineOfDisjoint,
  norm,
  type Point,
  pointAt,
  pointSet,
  type Segments,
  type Shape,
  SimpleFeature,
} from "../spatial/index.ts";
import { POINT, someUnitNear, Timeline, TimelineBuilder } from "../temporal/index.ts";

function nearSegments(x: number, y: number, segments: Segments, limit: number): boolean {
  const { ends } = segments;
  for (const at of segments.within(x - limit, x + limit, y - limit, y + limit)) {
    if (distanceToSegment(x, y, ends[at], ends[at + 1], ends[at + 2], ends[at + 3]) <= limit) return true;
  }
  return false;
}

const pointWithin = ({ x, y }: Point, shape: Shape, limit: number): boolean =>
  limit >= 0 && (holds(shape, x, y) || nearSegments(x, y, shape.segments, limit));

/** A geometry or a rectangle. */
export type Located = AnyGeometry | Box;

function partsOf(value: Located): readonly (Point | Shape)[] {
  if (value instanceof SimpleFeature) return value.point ? [value.point] : value.shapes;
  return ["x" in value || "numbers" in value ? value : areaOfBox(value)];
}

function partsWithin(a: Point | Shape, b: Point | Shape, limit: number): boolean {
  if ("x" in a) return "x" in b ? norm(a.x - b.x, a.y - b.y) <= limit : pointWithin(a, b, limit);
  return "x" in b ? pointWithin(b, a, limit) : shapesWithin(a, b, limit);
}

export const geometriesWithin = (a: Located, b: Located, limit: number): boolean =>
  partsOf(a).some((first) => partsOf(b).some((second) => partsWithin(first, second, limit)));

/** Between segments that do not meet, the least distance is that of an end from a segment. */
function shapesWithin(a: Shape, b: Shape, limit: number): boolean {
  if (!(limit >= 0) || a.isEmpty || b.isEmpty) return false;
  const hasNearEnd = ({ segments }: Shape, other: Shape) => {
    const [{ ends }, [minX, maxX, minY, maxY]] = [segments, other.box];
    return segments
      .within(minX - limit, maxX + limit, minY - limit, maxY + limit)
      .some((at) => [at, at + 2].some((end) => nearSegments(ends[end], ends[end + 1], other.segments, limit)));
  };
  return intersects(a, b) || hasNearEnd(a, b) || hasNearEnd(b, a);
}

/** One unit across the box, for as long as the trip lasts. */
export const acrossBox = ([minX, maxX, minY, maxY]: Box, trip: Timeline): Timeline =>
  trip.isEmpty ? trip : new TimelineBuilder(POINT).add(trip.from, trip.to, minX, minY, maxX, maxY).finish();

/** The segment along which a unit moves, or the point at which it stands. */
export function wayOf({ numbers, start }: Timeline): Shape {
  const way = lineOfDisjoint(numbers.subarray(start + 2, start + 6));
  return way.isEmpty ? pointSet([pointAt(numbers[start + 2], numbers[start + 3])]) : way;
}

export const tripWithin = (trip: Timeline, value: Located, limit: number): boolean =>
  partsOf(value).some((part) => comesWithin(trip, "x" in part ? pointSet([part]) : part, limit));

function comesWithin(trip: Timeline, shape: Shape, limit: number): boolean {
  if (!(limit >= 0) || shape.isEmpty) return false;
  const reached = shape.box.map((bound, at) => (at & 1 ? bound + limit : bound - limit));
  return someUnitNear(trip, reached, (numbers, at) =>
    shapesWithin(wayOf(new Timeline(POINT, numbers, at, at + POINT.stride)), shape, limit),
  );
}
