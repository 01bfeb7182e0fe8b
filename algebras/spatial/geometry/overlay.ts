import { clipRegions } from "./clipping.ts";
import { Line, lineOfSegments } from "./line.ts";
import { type Point, Points, pointAt, pointSet } from "./points.ts";
import { packFaces, Region } from "./region.ts";
import { holds, locatePiece } from "./relations.ts";
import { piecesOf } from "./segments.ts";
import type { Shape } from "./shape.ts";

const dimensionOf = (shape: Shape): number => (shape instanceof Region ? 2 : shape instanceof Line ? 1 : 0);

/** The part of a set of points or a line that lies within the other shape, or the part that does not. */
function partOf(shape: Shape, other: Shape, within: boolean): Shape {
  if (shape instanceof Points) return pointSet(shape.elements.filter(({ x, y }) => holds(other, x, y) === within));
  const ends: number[] = [];
  let continues = false;
  for (const [from, to] of piecesOf(shape.segments, other.segments)) {
    const kept = (locatePiece(from, to, other) !== "outside") === within;
    // A segment that is only touched or crossed stays in one piece.
    if (kept && continues && from.fraction > 0) ends.splice(-2, 2, to.x, to.y);
    else if (kept) ends.push(from.x, from.y, to.x, to.y);
    continues = kept;
  }
  return lineOfSegments(ends);
}

/** Of the lower dimension. */
export function intersection(a: Shape, b: Shape): Shape {
  if (a instanceof Region && b instanceof Region) return clipRegions("intersection", a, b);
  return dimensionOf(a) <= dimensionOf(b) ? partOf(a, b, true) : partOf(b, a, true);
}

/** Of the higher dimension. */
export function union(a: Shape, b: Shape): Shape {
  if (a instanceof Region && b instanceof Region) return clipRegions("union", a, b);
  if (a instanceof Line && b instanceof Line) return lineOfSegments([...a.body, ...b.body]);
  if (a instanceof Points && b instanceof Points) return pointSet([...a.elements, ...b.elements]);
  return dimensionOf(a) > dimensionOf(b) ? a : b;
}

/** Neighbours are united first, so that the borders between them vanish early. */
export function unionOfRegions(given: readonly Region[], axis = 0): Region {
  const regions = given.filter(({ isEmpty }) => !isEmpty);
  if (regions.length < 2) return regions[0] ?? packFaces([]);
  const middle = ({ numbers }: Region) => numbers[axis] + numbers[axis + 1];
  regions.sort((a, b) => middle(a) - middle(b));
  const others = regions.splice(regions.length >> 1);
  return clipRegions("union", unionOfRegions(regions, 2 - axis), unionOfRegions(others, 2 - axis));
}

export function minus(a: Shape, b: Shape): Shape {
  if (a instanceof Region && b instanceof Region) return clipRegions("difference", a, b);
  return dimensionOf(a) > dimensionOf(b) ? a : partOf(a, b, false);
}

export function crossings(a: Line, b: Line): Points {
  const shared = intersection(a, b);
  const found: Point[] = [];
  for (let at = 0; at < a.segments.ends.length; at += 4) {
    for (const { x, y } of b.segments.meetingsOf(a.segments, at)) if (!holds(shared, x, y)) found.push(pointAt(x, y));
  }
  return pointSet(found);
}

export const borderOf = (region: Region): Line => lineOfSegments(region.segments.ends);
