// The OGC's matrix of how the interior, boundary and exterior of one geometry meet those of another (DE-9IM).
import { type Point, Points, pointAt, pointSet, pointsIn } from "../geometry/points.ts";
import { Region } from "../geometry/region.ts";
import { holds, runsAlong } from "../geometry/relations.ts";
import { piecesOf, Segments } from "../geometry/segments.ts";
import { Shape } from "../geometry/shape.ts";
import { samePlace } from "../geometry/tolerance.ts";
import { pathsOf } from "./figure.ts";
import { meetingsOf } from "./overlay.ts";
import { type AnyGeometry, figureOf, SimpleFeature, shapesOf } from "./simple-feature.ts";

export const [INTERIOR, BOUNDARY, EXTERIOR] = [0, 1, 2];

/** The boundary of line strings: the ends that an odd number of them have. */
export function endsOf(value: AnyGeometry): Points {
  const odd = new Map<string, Point>();
  for (const path of pathsOf(figureOf(value), "LineString")) {
    for (const end of pointsIn([path[0], path[1], path[path.length - 2], path[path.length - 1]])) {
      const key = `${end.x} ${end.y}`;
      if (!odd.delete(key)) odd.set(key, end);
    }
  }
  return pointSet([...odd.values()]);
}

const knownEnds = new WeakMap<object, Points>();

function cachedEnds(value: AnyGeometry): Points {
  if (!knownEnds.has(value)) knownEnds.set(value, endsOf(value));
  return knownEnds.get(value) as Points;
}

/** Whether the point lies in the geometry's INTERIOR, BOUNDARY or EXTERIOR. */
export function placeIn(value: AnyGeometry, x: number, y: number): number {
  if (!(value instanceof Shape || value instanceof SimpleFeature)) {
    return samePlace(x, y, value.x, value.y) ? INTERIOR : EXTERIOR;
  }
  const shapes = shapesOf(value);
  for (let rank = shapes.length - 1; rank >= 0; rank--) {
    const shape = shapes[rank];
    if (shape instanceof Region) {
      const place = shape.locate(x, y);
      if (place !== "outside") return place === "inside" ? INTERIOR : BOUNDARY;
    } else if (holds(shape, x, y)) {
      return !(shape instanceof Points) && holds(cachedEnds(value), x, y) ? BOUNDARY : INTERIOR;
    }
  }
  return EXTERIOR;
}

class Operand {
  readonly shapes: readonly Shape[];
  readonly region: Region | undefined;
  /** Those of all its shapes, with a point as a segment of no length. */
  readonly segments: Segments;

  constructor(readonly value: AnyGeometry) {
    const shapes = shapesOf(value);
    this.shapes = shapes;
    this.region = shapes.find((shape) => shape instanceof Region);
    this.segments =
      shapes.length === 1
        ? shapes[0].segments
        : new Segments(Float64Array.from(shapes.flatMap(({ segments }) => Array.from(segments.ends))));
  }
}

type Note = (own: number, other: number, dimension: number) => void;

/** Notes what can be seen from the points and segments of one operand. */
function walk(own: Operand, other: Operand, note: Note): void {
  const noteAt = ({ x, y }: Point) => note(placeIn(own.value, x, y), placeIn(other.value, x, y), 0);
  for (const shape of own.shapes) {
    if (!(shape instanceof Region)) (shape instanceof Points ? shape : cachedEnds(own.value)).elements.forEach(noteAt);
    if (shape instanceof Points) continue;
    for (const [from, to] of piecesOf(shape.segments, other.segments)) {
      const { x, y } = pointAt((from.x + to.x) / 2, (from.y + to.y) / 2);
      const ofOneShape = shape instanceof Region ? BOUNDARY : INTERIOR;
      note(own.shapes.length > 1 ? placeIn(own.value, x, y) : ofOneShape, placeIn(other.value, x, y), 1);
      if (shape !== own.region) continue;
      // The region lies to the left of its edge, and its exterior to the right.
      const place = other.region?.locate(x, y) ?? "outside";
      const isLeftIn = place === "border" ? runsAlong(from, to, (other.region as Region).segments) : place === "inside";
      const isRightIn = place === "border" ? !isLeftIn : isLeftIn;
      note(INTERIOR, isLeftIn ? INTERIOR : EXTERIOR, 2);
      note(EXTERIOR, isRightIn ? INTERIOR : EXTERIOR, 2);
    }
  }
}

/** Nine characters, row by row: the dimension of what is shared, or F for nothing. */
export function relate(first: AnyGeometry, second: AnyGeometry): string {
  const [a, b] = [new Operand(first), new Operand(second)];
  const matrix = [-1, -1, -1, -1, -1, -1, -1, -1, 2];
  const note: Note = (row, column, dimension) => {
    matrix[3 * row + column] = Math.max(matrix[3 * row + column], dimension);
  };
  walk(a, b, note);
  walk(b, a, (column, row, dimension) => note(row, column, dimension));
  for (const { x, y } of meetingsOf(a.segments, b.segments)) note(placeIn(first, x, y), placeIn(second, x, y), 0);
  return matrix.map((dimension) => "F012"[dimension + 1]).join("");
}
