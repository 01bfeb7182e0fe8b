// Whether geometries and trips come within a distance, without measuring what is plainly further apart.

import { eastwards, type Geoid, RADIANS } from "../geodesy/index.ts";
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
import {
  box2d,
  isLong,
  Overlaps,
  outlineOf,
  POINT,
  someUnitNear,
  stretchOf,
  Timeline,
  TimelineBuilder,
} from "../temporal/index.ts";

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

/** Whether two units, or two units of outlines, are sure to stay further apart than the limit. */
type Apart = (left: Float64Array, i: number, right: Float64Array, j: number) => boolean;

/** Twice the room between them along one axis, given twice the difference of their middles. */
const gapBetween = (left: Float64Array, i: number, right: Float64Array, j: number, middles: number): number =>
  Math.abs(middles) - Math.abs(left[i + 2] - left[i]) - Math.abs(right[j + 2] - right[j]);

const middlesApart = (left: Float64Array, i: number, right: Float64Array, j: number): number =>
  left[i] + left[i + 2] - right[j] - right[j + 2];

/** In degrees: the largest units that are judged by their boxes, and how far their geodesics can bend per square degree. */
const SHORT_UNITS = 1;
const BEND = RADIANS / 2;

function apartOn(geoid: Geoid, a: Box, b: Box, limit: number): Apart {
  const reach = (limit / geoid.degreeNorth(0)) * (1 + 1e-9) + 1e-7;
  const latitude = Math.min(Math.max(-a[2], a[3]), Math.max(-b[2], b[3])) + 2 * reach + 2 * BEND;
  const narrowing = latitude < 90 ? Math.cos(latitude * RADIANS) : 0;
  return (left, i, right, j) => {
    const size =
      Math.abs(left[i + 4] - left[i + 2]) +
      Math.abs(left[i + 5] - left[i + 3]) +
      Math.abs(right[j + 4] - right[j + 2]) +
      Math.abs(right[j + 5] - right[j + 3]);
    if (size > SHORT_UNITS) return false;
    const room = 2 * (reach + BEND * size * size);
    if (gapBetween(left, i + 3, right, j + 3, middlesApart(left, i + 3, right, j + 3)) > room) return true;
    const middles = 2 * eastwards(0, middlesApart(left, i + 2, right, j + 2) / 2);
    return gapBetween(left, i + 2, right, j + 2, middles) * narrowing > room;
  };
}

const stretchAt = (trip: Timeline, outline: Timeline, at: number): Timeline =>
  trip === outline ? trip.unitAt(at) : stretchOf(trip, (at - outline.start) / POINT.stride);

/** Whether the test holds for two units that overlap in time and may come within the limit on the geoid. */
export function someNearUnits(
  a: Timeline,
  b: Timeline,
  limit: number,
  geoid: Geoid,
  test: (left: Timeline, right: Timeline) => boolean,
): boolean {
  if (!(limit >= 0) || a.isEmpty || b.isEmpty) return false;
  const isApart = apartOn(geoid, box2d(a), box2d(b), limit);
  const search = (left: Timeline, right: Timeline): boolean => {
    const first = isLong(left) ? outlineOf(left) : left;
    const second = isLong(right) ? outlineOf(right) : right;
    const isCoarse = first !== left || second !== right;
    for (const pair = new Overlaps(first, second); pair.advance(); ) {
      if (isApart(pair.left, pair.leftAt, pair.right, pair.rightAt)) continue;
      if ((isCoarse ? search : test)(stretchAt(left, first, pair.leftAt), stretchAt(right, second, pair.rightAt)))
        return true;
    }
    return false;
  };
  return search(a, b);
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
