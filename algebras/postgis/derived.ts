// Geometries that are computed from others, in the plane.
import { signature, UserError } from "../../core/index.ts";
import {
  type AnyGeometry,
  buffered,
  centroidOf,
  checkedSingle,
  collection,
  differenceOf,
  type Figure,
  featureOf,
  figureOf,
  geometry,
  hullCorners,
  intersectionOf,
  isClosed,
  isCollection,
  mapPaths,
  norm,
  type Path,
  type Point,
  pathsOf,
  point,
  pointAt,
  pointSet,
  pointsIn,
  polygonsOf,
  type SimpleFeature,
  single,
  symmetricDifferenceOf,
  unionOfAll,
} from "../spatial/index.ts";
import { chars, int } from "../standard/index.ts";
import { boxOf, define, FIELD, number, PATH, planar, reshaping, valueFor, wkt } from "./defining.ts";
import { rectangleOf } from "./making.ts";
import { isValid } from "./parts.ts";
import { simplified, withoutRepeats } from "./paths.ts";

const combining = (name: string, help: string, area: string, run: (a: AnyGeometry, b: AnyGeometry) => SimpleFeature) =>
  define(
    name,
    help,
    [`st_area(${name}(st_makeenvelope(0, 0, 2, 2), st_makeenvelope(1, 1, 3, 3)))`, area],
    signature([planar, planar], geometry, run),
  );

/** The segments of a quarter circle, given as a number or in PostGIS's list of styles. */
export function stepsIn(style: number | string): number | undefined {
  if (typeof style === "number") return style;
  const other = style.split(/\s+/).find((word) => !/^(quad_segs=\d+|(endcap|join)=round|side=both|)$/i.test(word));
  if (other) throw new UserError(`the style ${other} of st_buffer is not supported: only quad_segs and round ends are`);
  const steps = /quad_segs=(\d+)/i.exec(style)?.[1];
  return steps === undefined ? undefined : Number(steps);
}

const buffer = (value: AnyGeometry, distance: number, style: number | string = "") =>
  featureOf(buffered(figureOf(value), distance, stepsIn(style)));

/** A point, a segment, or the polygon of these corners. */
function spanning(corners: readonly Point[]): Figure {
  const path = [...corners, ...(corners.length > 2 ? [corners[0]] : [])].flatMap(({ x, y }) => [x, y]);
  return single(corners.length > 2 ? "Polygon" : corners.length > 1 ? "LineString" : "Point", [path]);
}

function hullOf(figure: Figure): Figure {
  const vertices = pointSet(pathsOf(figure).flatMap(pointsIn));
  if (vertices.isEmpty) return figure;
  return spanning(vertices.count > 1 ? hullCorners(vertices).reverse() : vertices.elements);
}

function envelopeOf(value: AnyGeometry): Figure {
  const box = boxOf(value);
  if (box[0] > box[1]) return figureOf(value);
  if (box[0] < box[1] && box[2] < box[3]) return rectangleOf(box);
  return spanning(pointSet([pointAt(box[0], box[2]), pointAt(box[1], box[3])]).elements);
}

/** The middle of the widest stretch of a level line that passes between the vertices near half the height. */
function widestCut(rings: readonly Path[]): { point: Point; width: number } {
  const heights = rings
    .flatMap(pointsIn)
    .map(({ y }) => y)
    .sort((a, b) => a - b);
  const above = heights.findIndex((height) => height > (heights[0] + heights[heights.length - 1]) / 2);
  const y = (heights[above - 1] + heights[above]) / 2;
  const cuts: number[] = [];
  for (const n of rings) {
    for (let at = 2; at < n.length; at += 2) {
      if (n[at - 1] > y !== n[at + 1] > y)
        cuts.push(n[at - 2] + ((y - n[at - 1]) * (n[at] - n[at - 2])) / (n[at + 1] - n[at - 1]));
    }
  }
  cuts.sort((a, b) => a - b);
  let widest = { point: pointAt(rings[0][0], rings[0][1]), width: 0 };
  for (let at = 1; at < cuts.length; at += 2) {
    const width = cuts[at] - cuts[at - 1];
    if (width > widest.width) widest = { point: pointAt((cuts[at] + cuts[at - 1]) / 2, y), width };
  }
  return widest;
}

function pointOn(figure: Figure): Point | undefined {
  const [widest] = polygonsOf(figure)
    .map(widestCut)
    .sort((a, b) => b.width - a.width);
  const centre = centroidOf(figure);
  if (widest || !centre) return widest?.point;
  const lines = pathsOf(figure, "LineString").map(pointsIn);
  const choices = [lines.flatMap((line) => line.slice(1, -1)), lines.flat(), pathsOf(figure).flatMap(pointsIn)];
  const away = ({ x, y }: Point) => norm(x - centre.x, y - centre.y);
  return choices.find(({ length }) => length > 0)?.reduce((best, each) => (away(each) < away(best) ? each : best));
}

/** Without the line strings and rings that the change leaves too short. */
function thinned(figure: Figure, change: (path: Path) => Path): Figure {
  const { kind, paths, members } = figure;
  if (isCollection(kind)) {
    const kept = members.map((member) => thinned(member, change));
    return collection(
      kind,
      kept.filter((member) => pathsOf(member).length > 0),
    );
  }
  const fewestVertices = (path: Path) => (kind === "Point" ? 1 : kind === "Polygon" ? 4 : isClosed(path) ? 3 : 2);
  const lasts = (path: Path) => path.length >= 2 * fewestVertices(path);
  const changed = paths.map(change);
  return checkedSingle(kind, changed.length > 0 && lasts(changed[0]) ? changed.filter(lasts) : []);
}

function snapped(figure: Figure, width: number, height = width): Figure {
  const snap = (value: number, size: number) => {
    const cells = Math.round(value / size);
    // Halves go to the even neighbour.
    return size > 0 ? (cells - value / size === 0.5 ? cells - Math.abs(cells % 2) : cells) * size + 0 : value;
  };
  return thinned(figure, (path) =>
    withoutRepeats(pointsIn(path).map(({ x, y }) => pointAt(snap(x, width), snap(y, height)))),
  );
}

const moved = (figure: Figure, move: (vertex: Point) => number[]): Figure =>
  mapPaths(figure, (path, kind) => checkedSingle(kind, [pointsIn(path).flatMap(move)]).paths[0]);

export const derived = [
  combining("st_intersection", "What two geometries share, in all dimensions.", "1.0", intersectionOf),
  combining("st_union", "Two geometries together.", "7.0", (a, b) => unionOfAll([a, b])),
  combining("st_difference", "The first geometry without the second.", "3.0", differenceOf),
  combining("st_symdifference", "What belongs to just one of two geometries.", "6.0", symmetricDifferenceOf),
  define(
    "st_unaryunion",
    "The union of the members of a collection.",
    [`st_unaryunion(${wkt("MULTIPOINT(1 2,1 2)")})`, "'POINT(1 2)'"],
    signature([planar], geometry, (value) => unionOfAll([value])),
  ),
  define(
    "st_makevalid",
    "A valid geometry as it is; any other as the points that lie in one of its parts.",
    [`st_area(st_makevalid(${wkt("POLYGON((0 0,2 2,2 0,0 2,0 0))")}))`, "2.0"],
    signature([planar], geometry, (value) => (isValid(figureOf(value)) ? featureOf(value) : unionOfAll([value]))),
  ),
  define(
    "st_buffer",
    "All within a distance; a negative one shrinks polygons. A quarter circle has 8 or n segments.",
    ["st_area(st_buffer(st_point(0, 0), 1, 'quad_segs=1'))", "2.0"],
    signature([planar, number], geometry, (value, distance) => buffer(value, distance)),
    signature([planar, number, [int, ...chars]], geometry, buffer),
  ),
  define(
    "st_centroid",
    "The centre of mass; undefined for an empty geometry.",
    ["st_centroid(st_makeenvelope(0, 0, 4, 2))", "(2.0 1.0)"],
    signature([planar], point, (value) => centroidOf(figureOf(value))),
  ),
  define(
    "st_pointonsurface",
    "A point that lies in the geometry; undefined for an empty one.",
    [`st_pointonsurface(${FIELD})`, "(2.0 3.0)"],
    signature([planar], point, (value) => pointOn(figureOf(value))),
  ),
  define(
    "st_convexhull",
    "The least convex geometry that holds it.",
    [`st_area(st_convexhull(${PATH}))`, "6.0"],
    reshaping(0, hullOf),
  ),
  define(
    "st_envelope",
    "The box around a geometry, as a polygon unless it is flat.",
    [`st_envelope(${PATH})`, "'POLYGON((0 0,0 4,3 4,3 0,0 0))'"],
    signature([planar], geometry, (value) => valueFor(envelopeOf(value))),
  ),
  define(
    "st_expand",
    "The box around a geometry, wider by a distance on each side.",
    ["st_expand(st_point(1, 1), 1)", "'POLYGON((0 0,0 2,2 2,2 0,0 0))'"],
    signature([planar, number], geometry, (value, by) => {
      const box = boxOf(value).map((bound, at) => (at & 1 ? bound + by : bound - by));
      return box.every(Number.isFinite) ? valueFor(rectangleOf(box)) : featureOf(value);
    }),
  ),
  define(
    "st_simplify",
    "Without the vertices that lie within a tolerance of what remains. Undefined if nothing does.",
    [`st_simplify(${PATH}, 3)`, "'LINESTRING(0 0,3 4)'"],
    reshaping(1, (figure, tolerance) => {
      const result = thinned(figure, (path) => simplified(path, tolerance));
      return pathsOf(result).length > 0 || pathsOf(figure).length === 0 ? result : undefined;
    }),
  ),
  define(
    "st_snaptogrid",
    "With each vertex at the nearest node of a grid, whose cells have that size, or that width and height.",
    ["st_snaptogrid(st_point(1.3, 2.6), 0.5)", "'POINT(1.5 2.5)'"],
    reshaping(1, snapped),
    reshaping(2, snapped),
  ),
  define(
    "st_translate",
    "Moved by so much in x and y.",
    ["st_translate(st_point(1, 2), 10, 20)", "'POINT(11 22)'"],
    reshaping(2, (figure, dx, dy) => moved(figure, ({ x, y }) => [x + dx, y + dy])),
  ),
  define(
    "st_flipcoordinates",
    "With x and y exchanged.",
    ["st_flipcoordinates(st_point(1, 2))", "'POINT(2 1)'"],
    reshaping(0, (figure) => moved(figure, ({ x, y }) => [y, x])),
  ),
  define(
    "st_reverse",
    "With the vertices of each path in the opposite order.",
    [`st_reverse(${PATH})`, "'LINESTRING(3 4,3 0,0 0)'"],
    reshaping(0, (figure) =>
      mapPaths(figure, (path) =>
        pointsIn(path)
          .reverse()
          .flatMap(({ x, y }) => [x, y]),
      ),
    ),
  ),
];
