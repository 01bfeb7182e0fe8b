import { boxesIntersect, boxInside } from "./box.ts";
import { type Point, Points, pointSet } from "./points.ts";
import { type Place, Region } from "./region.ts";
import { piecesOf, type Segments, type Stop } from "./segments.ts";
import { Shape } from "./shape.ts";
import { EPSILON } from "./tolerance.ts";

export type Geometry = Point | Shape;

export const shapeOf = (geometry: Geometry): Shape => (geometry instanceof Shape ? geometry : pointSet([geometry]));

/** Only a region has an inside; all of a line or a set of points is border. */
export function locate(x: number, y: number, shape: Shape): Place {
  if (shape instanceof Region) return shape.locate(x, y);
  return shape.segments.holding(x, y) < 0 ? "outside" : "border";
}

export const holds = (shape: Shape, x: number, y: number): boolean => locate(x, y, shape) !== "outside";

/** Where a piece lies that meets the shape's segments at most at its ends, or runs along one. */
export const locatePiece = (from: Stop, to: Stop, shape: Shape): Place =>
  locate((from.x + to.x) / 2, (from.y + to.y) / 2, shape);

function* placesOf(a: Shape, b: Shape): Generator<Place | "facing"> {
  if (a instanceof Points) {
    for (const { x, y } of a.elements) yield locate(x, y, b);
    return;
  }
  for (const [from, to] of piecesOf(a.segments, b.segments)) {
    const place = locatePiece(from, to, b);
    const shared = place === "border" && a instanceof Region && b instanceof Region;
    yield shared && !runsAlong(from, to, b.segments) ? "facing" : place;
  }
}

export function runsAlong(from: Stop, to: Stop, edges: Segments): boolean {
  const { ends } = edges;
  const at = edges.holding((from.x + to.x) / 2, (from.y + to.y) / 2);
  return (to.x - from.x) * (ends[at + 2] - ends[at]) + (to.y - from.y) * (ends[at + 3] - ends[at + 1]) > 0;
}

/** Whether part of a's points, segments or edges lies so. Regions on opposite sides of a shared edge are `facing`. */
function reaches(a: Shape, b: Shape, ...places: (Place | "facing")[]): boolean {
  for (const place of placesOf(a, b)) if (places.includes(place)) return true;
  return false;
}

export function inside(a: Shape, b: Shape): boolean {
  if (a.isEmpty) return true;
  if (!boxInside(a.box, b.box) || reaches(a, b, "outside", "facing")) return false;
  return !(a instanceof Region && reaches(b, a, "inside"));
}

function someMeeting(a: Shape, b: Shape, mustCross: boolean): boolean {
  const [few, many] = a.segments.count < b.segments.count ? [a.segments, b.segments] : [b.segments, a.segments];
  for (let at = 0; at < few.ends.length; at += 4) {
    if (many.meetingsOf(few, at).some(({ crossing }) => crossing || !mustCross)) return true;
  }
  return false;
}

/** For shapes whose segments do not meet: whether b is a region that holds some part of a. */
function encloses(b: Shape, a: Shape): boolean {
  if (!(b instanceof Region)) return false;
  if (a instanceof Region) return a.faces.some(([outer]) => b.winding(outer[0], outer[1]) !== 0);
  const { ends } = a.segments;
  for (let at = 0; at < ends.length; at += 4) if (b.winding(ends[at], ends[at + 1]) !== 0) return true;
  return false;
}

export const intersects = (a: Shape, b: Shape): boolean =>
  boxesIntersect(a.box, b.box, EPSILON) && (someMeeting(a, b, false) || encloses(a, b) || encloses(b, a));

export function adjacent(a: Shape, region: Region): boolean {
  if (!boxesIntersect(a.box, region.box, EPSILON) || !someMeeting(a, region, false)) return false;
  if (a instanceof Region) return !reaches(a, region, "inside", "border") && !reaches(region, a, "inside");
  return !reaches(a, region, "inside");
}

export const overlaps = (a: Region, b: Region): boolean =>
  boxesIntersect(a.box, b.box, EPSILON) && (someMeeting(a, b, true) || inside(a, b) || inside(b, a));

export function distanceFromPoint({ x, y }: Point, shape: Shape): number | undefined {
  if (shape.isEmpty) return undefined;
  return holds(shape, x, y) ? 0 : shape.segments.distanceFrom(x, y, Infinity);
}

/** Between segments that do not meet, the least distance is that of an end from a segment. */
export function distance(a: Shape, b: Shape): number | undefined {
  if (a.isEmpty || b.isEmpty) return undefined;
  return intersects(a, b)
    ? 0
    : distanceOfEnds(b.segments, a.segments, distanceOfEnds(a.segments, b.segments, Infinity));
}

function distanceOfEnds({ ends }: Segments, other: Segments, limit: number): number {
  let least = limit;
  // A coarse pass first finds a bound that cuts most searches of the full pass short.
  for (const step of [128, 2]) {
    for (let at = 0; at < ends.length; at += step) least = other.distanceFrom(ends[at], ends[at + 1], least);
  }
  return least;
}
