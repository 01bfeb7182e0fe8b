// Lengths, areas and distances in the plane.
import { overloaded, signature, UserError } from "../../core/index.ts";
import {
  type AnyGeometry,
  areaOf,
  boxesIntersect,
  distance,
  distanceFromPoint,
  EPSILON,
  type Figure,
  figureOf,
  geometry,
  intersectionOf,
  norm,
  type Path,
  type Point,
  pathsOf,
  point,
  pointsIn,
  region,
  type Shape,
  shapesOf,
  single,
} from "../spatial/index.ts";
import { bool, real } from "../standard/index.ts";
import {
  asPoint,
  boxOf,
  define,
  expectKind,
  FIELD,
  number,
  PATH,
  planar,
  pointFor,
  reshaping,
  valueFor,
} from "./defining.ts";
import { fractionNearest, lengthOf, nearestFraction, partWay, pointAlong, stretchOf } from "./paths.ts";
import { meet } from "./predicates.ts";

export const sumOf = (paths: readonly Path[], measure: (path: Path) => number): number =>
  paths.reduce((sum, path) => sum + measure(path), 0);

function distanceBetween(a: AnyGeometry, b: AnyGeometry): number | undefined {
  const [first, second] = [asPoint(a), asPoint(b)];
  if (first && second) return norm(first.x - second.x, first.y - second.y);
  if (second) return distanceBetween(b, a);
  const toShape = (shape: Shape) =>
    first ? [distanceFromPoint(first, shape)] : shapesOf(a).map((own) => distance(own, shape));
  const distances = shapesOf(b).flatMap(toShape) as number[];
  return distances.length > 0 ? Math.min(...distances) : undefined;
}

export function checkedLimit(limit: number): number {
  if (limit < 0) throw new UserError("the distance of st_dwithin cannot be negative");
  return limit;
}

const within = (a: AnyGeometry, b: AnyGeometry, limit: number): boolean =>
  boxesIntersect(boxOf(a), boxOf(b), checkedLimit(limit) + EPSILON) && (distanceBetween(a, b) ?? Number.NaN) <= limit;

/** How far the vertex of one lies at most from the points, segments and edges of the other. */
function furthestVertex(own: AnyGeometry, other: AnyGeometry): number {
  const shapes = shapesOf(other);
  const away = ({ x, y }: Point) =>
    shapes.reduce((least, { segments }) => segments.distanceFrom(x, y, least), Infinity);
  return pathsOf(figureOf(own))
    .flatMap(pointsIn)
    .reduce((most, vertex) => Math.max(most, away(vertex)), 0);
}

/** A point of each that is as near as any to the other. Undefined if one is empty. */
function nearestPair(a: AnyGeometry, b: AnyGeometry): Point[] | undefined {
  if (meet(a, b)) {
    const [shared] = pointsIn(pathsOf(intersectionOf(a, b).figure)[0] ?? []);
    if (shared) return [shared, shared];
  }
  let least = Infinity;
  let pair: Point[] | undefined;
  for (const [own, other] of [
    [a, b],
    [b, a],
  ]) {
    for (const vertex of pathsOf(figureOf(own)).flatMap(pointsIn)) {
      for (const { segments } of shapesOf(other)) {
        const reach = segments.distanceFrom(vertex.x, vertex.y, least);
        if (reach >= least) continue;
        for (const at of segments.within(vertex.x - reach, vertex.x + reach, vertex.y - reach, vertex.y + reach)) {
          const foot = partWay(segments.ends, at + 2, nearestFraction(segments.ends, at + 2, vertex));
          const length = norm(foot.x - vertex.x, foot.y - vertex.y);
          if (length < least) [least, pair] = [length, own === a ? [vertex, foot] : [foot, vertex]];
        }
      }
    }
  }
  return pair;
}

const through = (points: readonly Point[]): Figure =>
  single(points.length > 1 ? "LineString" : "Point", [points.flatMap(({ x, y }) => [x, y])]);

/** The path of a line string; undefined if that is empty. */
function pathFor(name: string, figure: Figure, ...fractions: number[]): Path | undefined {
  if (!fractions.every((each) => each >= 0 && each <= 1)) throw new UserError(`${name} takes fractions from 0 to 1`);
  return expectKind(name, "LineString", figure).paths[0];
}

/** From 0 up to a full turn. */
export const bearing = (radians: number): number => (radians < 0 ? radians + 2 * Math.PI : radians + 0);

export const measures = [
  define(
    "st_area",
    "The area of the polygons.",
    [`st_area(${FIELD})`, "15.5"],
    signature([region], real, ({ area }) => area),
    signature([planar], real, (value) => areaOf(figureOf(value))),
  ),
  define(
    "st_length",
    "The length of the line strings.",
    [`st_length(${PATH})`, "7.0"],
    signature([planar], real, (value) => sumOf(pathsOf(figureOf(value), "LineString"), lengthOf)),
  ),
  define(
    "st_perimeter",
    "The length of the rings of the polygons.",
    ["st_perimeter(st_makeenvelope(0, 0, 2, 3))", "10.0"],
    signature([planar], real, (value) => sumOf(pathsOf(figureOf(value), "Polygon"), lengthOf)),
  ),
  overloaded({
    name: "st_distance",
    help: "The least distance of two geometries; undefined if one is empty.",
    example: [`st_distance(${PATH}, st_point(1, 1))`, "1.0"],
    proximity: {},
    overloads: [
      signature([point, point], real, (a, b) => norm(a.x - b.x, a.y - b.y)),
      signature([planar, planar], real, distanceBetween),
    ],
  }),
  overloaded({
    name: "st_dwithin",
    help: "Whether two geometries lie within a distance of each other.",
    example: [`st_dwithin(${PATH}, st_point(1, 1), 1)`, "TRUE"],
    proximity: { distance: 2 },
    overloads: [
      signature([point, point, number], bool, (a, b, limit) => norm(a.x - b.x, a.y - b.y) <= checkedLimit(limit)),
      signature([planar, planar, number], bool, within),
    ],
  }),
  define(
    "st_hausdorffdistance",
    "The greatest distance of a vertex of either geometry from the outline of the other; undefined if one is empty.",
    [`st_hausdorffdistance(${PATH}, st_point(0, 0))`, "5.0"],
    signature([planar, planar], real, (a, b) =>
      shapesOf(a).length > 0 && shapesOf(b).length > 0
        ? Math.max(furthestVertex(a, b), furthestVertex(b, a))
        : undefined,
    ),
  ),
  define(
    "st_azimuth",
    "The direction from one point to another, in radians clockwise from north; undefined if they are the same.",
    ["st_azimuth(st_point(0, 0), st_point(0, 5))", "0.0"],
    signature([planar, planar], real, (a, b) => {
      const [from, to] = [pointFor("st_azimuth", a), pointFor("st_azimuth", b)];
      if (!from || !to || (from.x === to.x && from.y === to.y)) return undefined;
      return bearing(Math.atan2(to.x - from.x, to.y - from.y));
    }),
  ),
  define(
    "st_closestpoint",
    "A point of the first geometry that is nearest to the second.",
    [`st_closestpoint(${PATH}, st_point(1, 1))`, "'POINT(1 0)'"],
    signature([planar, planar], geometry, (a, b) => {
      const pair = nearestPair(a, b);
      return valueFor(pair && through([pair[0]]));
    }),
  ),
  define(
    "st_shortestline",
    "A shortest segment from the first geometry to the second.",
    [`st_shortestline(${PATH}, st_point(1, 1))`, "'LINESTRING(1 0,1 1)'"],
    signature([planar, planar], geometry, (a, b) => {
      const pair = nearestPair(a, b);
      return valueFor(pair && through(pair));
    }),
  ),
  define(
    "st_lineinterpolatepoint",
    "The point at a fraction of the length of a line string.",
    [`st_lineinterpolatepoint(${PATH}, 0.5)`, "'POINT(3 0.5)'"],
    reshaping(1, (figure, fraction) => {
      const path = pathFor("st_lineinterpolatepoint", figure, fraction);
      return path ? through([pointAlong(path, fraction)]) : single("Point", []);
    }),
  ),
  define(
    "st_linelocatepoint",
    "The fraction of its length at which a line string comes nearest to a point.",
    [`st_linelocatepoint(${PATH}, st_point(9.0, 0.5))`, "0.5"],
    signature([planar, planar], real, (line, place) => {
      const [path, target] = [pathFor("st_linelocatepoint", figureOf(line)), pointFor("st_linelocatepoint", place)];
      return path && target && fractionNearest(path, target);
    }),
  ),
  define(
    "st_linesubstring",
    "The part of a line string between two fractions of its length.",
    [`st_linesubstring(${PATH}, 0, 0.5)`, "'LINESTRING(0 0,3 0,3 0.5)'"],
    reshaping(2, (figure, from, to) => {
      const path = pathFor("st_linesubstring", figure, from, to);
      if (from > to) throw new UserError("st_linesubstring takes the lesser fraction first");
      return path && through(pointsIn(stretchOf(path, from, to)));
    }),
  ),
];
