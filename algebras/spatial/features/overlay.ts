// Set operations whose result may have parts of any dimension.
import { ArcGraph } from "../geometry/arcs.ts";
import { boxesIntersect } from "../geometry/box.ts";
import { Line, lineOfSegments } from "../geometry/line.ts";
import { intersection, minus, unionOfRegions } from "../geometry/overlay.ts";
import { type Point, Points, pointAt, pointSet } from "../geometry/points.ts";
import { Region } from "../geometry/region.ts";
import type { Segments } from "../geometry/segments.ts";
import type { Shape } from "../geometry/shape.ts";
import { EPSILON } from "../geometry/tolerance.ts";
import { figureOfShape, oneOrMore, singlesOf } from "./figure.ts";
import { dimensionOf } from "./measures.ts";
import { type AnyGeometry, figureOf, SimpleFeature, shapesOf } from "./simple-feature.ts";

const without = (shape: Shape, others: readonly Shape[]): Shape =>
  others.reduce((rest, other) => (other.isEmpty || rest.isEmpty ? rest : minus(rest, other)), shape);

export const unionOfLines = (lines: readonly Line[]): Line =>
  lines.length === 1 ? lines[0] : lineOfSegments(lines.flatMap(({ body }) => Array.from(body)));

/** If nothing is left, it is an empty geometry of that dimension. */
function featureOfShapes(shapes: readonly Shape[], dimension: () => number): SimpleFeature {
  const region = unionOfRegions(shapes.filter((shape) => shape instanceof Region));
  const line = without(unionOfLines(shapes.filter((shape) => shape instanceof Line)), [region]);
  const points = pointSet(shapes.flatMap((shape) => (shape instanceof Points ? shape.elements : [])));
  const singles = [without(points, [line, region]), line, region].flatMap((shape) => singlesOf(figureOfShape(shape)));
  const kind = (["Point", "LineString", "Polygon"] as const)[singles.length > 0 ? 0 : dimension()];
  return SimpleFeature.of(oneOrMore(kind, singles), true);
}

const dimensions = (...values: AnyGeometry[]): number[] => values.map((value) => dimensionOf(figureOf(value)));

export function meetingsOf(a: Segments, b: Segments): Point[] {
  const [few, many] = a.count < b.count ? [a, b] : [b, a];
  const found: Point[] = [];
  for (let at = 0; at < few.ends.length; at += 4)
    for (const { x, y } of many.meetingsOf(few, at)) found.push(pointAt(x, y));
  return found;
}

/** The stretches and points at which two regions only touch. */
function touching(a: Region, b: Region): Shape[] {
  const graph = new ArcGraph(a, b);
  if (!graph.placeArcs()) return [intersection(a.edges, b.edges), pointSet(meetingsOf(a.segments, b.segments))];
  const ends = graph.arcs.flatMap(({ side, from, to }) => (side === "against" ? [from.x, from.y, to.x, to.y] : []));
  const lone = graph.nodes.filter(({ rays }) =>
    rays.every(({ arc }) => arc.side === "outside" && rays.some((ray) => ray.arc.isOfFirst !== arc.isOfFirst)),
  );
  return [lineOfSegments(ends), pointSet(lone)];
}

function shared(a: Shape, b: Shape): Shape[] {
  if (!boxesIntersect(a.box, b.box, EPSILON)) return [];
  if (a instanceof Points || b instanceof Points) return [intersection(a, b)];
  if (a instanceof Region && b instanceof Region) return [intersection(a, b), ...touching(a, b)];
  return [intersection(a, b), pointSet(meetingsOf(a.segments, b.segments))];
}

export const unionOfAll = (values: readonly AnyGeometry[]): SimpleFeature =>
  featureOfShapes(values.flatMap(shapesOf), () =>
    values.reduce((most, each) => Math.max(most, ...dimensions(each)), 0),
  );

export const intersectionOf = (a: AnyGeometry, b: AnyGeometry): SimpleFeature =>
  featureOfShapes(
    shapesOf(a).flatMap((first) => shapesOf(b).flatMap((second) => shared(first, second))),
    () => Math.min(...dimensions(a, b)),
  );

const remainder = (a: AnyGeometry, b: AnyGeometry): Shape[] => shapesOf(a).map((shape) => without(shape, shapesOf(b)));

export const differenceOf = (a: AnyGeometry, b: AnyGeometry): SimpleFeature =>
  featureOfShapes(remainder(a, b), () => dimensions(a)[0]);

export const symmetricDifferenceOf = (a: AnyGeometry, b: AnyGeometry): SimpleFeature =>
  featureOfShapes([...remainder(a, b), ...remainder(b, a)], () => Math.max(...dimensions(a, b)));
