import {
  type DataType,
  type Operator,
  operator,
  overloaded,
  scalar,
  signature,
  valuesOf,
} from "../../../core/index.ts";
import { bool, int, real } from "../../standard/index.ts";
import { type Box, validBox } from "../geometry/box.ts";
import { addPath, Line, lineOfDisjoint, lineOfSegments } from "../geometry/line.ts";
import { simplified } from "../geometry/network.ts";
import { comparePoints, hullCorners, type Point, pointOf, pointSet, pointsIn } from "../geometry/points.ts";
import { areaOfBox, asComputed, type Cycle, Region, regionOfValid } from "../geometry/region.ts";
import type { Geometry } from "../geometry/relations.ts";
import { Shape } from "../geometry/shape.ts";
import { line, point, points, rect, region } from "../types.ts";
import { allBoxes, dimensionsOf, geometries } from "./families.ts";

const coordinatesOf = (corners: readonly Point[]): number[] => corners.flatMap(({ x, y }) => [x, y]);

/** x and y become a x - b y + dx and b x + a y + dy. Undefined if a coordinate leaves the finite numbers. */
function transformed(geometry: Geometry, a: number, dx: number, dy: number, b = 0): Geometry | undefined {
  const move = (value: number, at: number, path: ArrayLike<number>) =>
    at & 1 ? value * a + (b && b * path[at - 1]) + dy : value * a - (b && b * path[at + 1]) + dx;
  if (!(geometry instanceof Shape)) return pointOf(...([geometry.x, geometry.y].map(move) as [number, number]));
  const [minX, maxX, minY, maxY] = geometry.box;
  if (!geometry.isEmpty && ![minX, minY, maxX, maxY, minX, maxY, maxX, minY].map(move).every(Number.isFinite))
    return undefined;
  if (geometry instanceof Region) return regionOfValid(geometry.faces.map((face) => face.map((c) => c.map(move))));
  const moved = geometry.body.map(move);
  return geometry instanceof Line ? lineOfDisjoint(moved) : pointSet(pointsIn(moved));
}

function rotated(geometry: Geometry, x: number, y: number, degrees: number): Geometry | undefined {
  const angle = (degrees * Math.PI) / 180;
  const [cos, sin] = [Math.cos(angle), Math.sin(angle)].map((value) => (Math.abs(value) < 1e-15 ? 0 : value));
  return transformed(geometry, cos, x - cos * x + sin * y, y - sin * x - cos * y, sin);
}

/** Empty if the cycle encloses nothing. */
const enclosed = (cycle: Cycle): Region => asComputed(regionOfValid([[cycle]]));

function circle({ x, y }: Point, radius: number, corners: number): Region | undefined {
  if (!(radius > 0 && radius < Infinity) || corners < 3 || corners > 100) return undefined;
  const angles = Array.from({ length: corners }, (_, i) => (2 * Math.PI * i) / corners);
  return enclosed(angles.flatMap((angle) => [x + radius * Math.cos(angle), y + radius * Math.sin(angle)]));
}

type Heading = Pick<Operator, "name" | "help" | "example">;

function collector<T>(heading: Heading, result: DataType<T>, build: (elements: Point[]) => T): Operator {
  return operator({
    ...heading,
    syntax: "_ op[_]",
    signature: `stream(point) x bool -> ${result.name}`,
    pulls: "all",
    bind(call) {
      const [source, flag] = call.arity(2);
      const input = source.values();
      if (input.dataType !== point) source.reject("a stream of points");
      const skipsUndefined = flag.value(bool);
      return {
        type: result.name,
        run() {
          const skips = skipsUndefined();
          const elements = [...valuesOf<Point>(input.open())];
          const defined = elements.filter((element) => element !== undefined);
          return skips === undefined || (!skips && defined.length < elements.length) ? undefined : build(defined);
        },
      };
    },
  });
}

const translate = operator({
  name: "translate",
  syntax: "_ op[list]",
  signature: [
    "(point | points | line | region | rect) x [real, real] -> the same",
    "rect3 x [real, real, real] -> rect3",
    "(rect1 | rect4 | rect8) x [real, ...] -> the same",
  ],
  help: "Shifts a geometry or box by one amount per dimension.",
  example: ["makepoint(1, 2) translate[0.5, -2.0]", "(1.5 0.0)"],
  bind(call) {
    const [moved, list] = call.arity(2);
    const type = [...geometries, ...allBoxes].find((candidate) => moved.is(candidate));
    if (!type) return undefined;
    const amounts = list.items().map((item) => item.value(real));
    const dimensions = dimensionsOf(allBoxes.find((box) => box === type) ?? rect);
    if (amounts.length !== dimensions) list.fail(`expected ${dimensions} amounts, but found ${amounts.length}`);
    const operand = moved.any();
    return {
      type: type.name,
      run() {
        const value = operand() as Geometry | Box | undefined;
        const by = amounts.map((amount) => amount() ?? Number.NaN);
        if (value === undefined || !by.every(Number.isFinite)) return undefined;
        if (Array.isArray(value)) return validBox(value.map((bound, at) => bound + by[at >> 1]));
        return transformed(value as Geometry, 1, by[0], by[1]);
      },
    };
  },
});

export const constructionOperators = [
  scalar({
    name: "makepoint",
    help: "The point with these coordinates.",
    example: ["makepoint(2, 0.5)", "(2.0 0.5)"],
    args: [
      [int, real],
      [int, real],
    ],
    result: point,
    run: pointOf,
  }),
  scalar({
    name: "+",
    syntax: "_ op _",
    help: "The sum of two points as vectors.",
    example: ["makepoint(1, 2) + makepoint(3, 4)", "(4.0 6.0)"],
    args: [point, point],
    result: point,
    run: (a, b) => pointOf(a.x + b.x, a.y + b.y),
  }),
  scalar({
    name: "makeline",
    help: "The segment between two points; undefined if they are equal.",
    example: ["makeline(makepoint(3, 4), makepoint(0, 0))", "((0.0 0.0 3.0 4.0))"],
    args: [point, point],
    result: line,
    run: (a, b) => (comparePoints(a, b) === 0 ? undefined : lineOfDisjoint(coordinatesOf([a, b]))),
  }),
  scalar({
    name: "circle",
    help: "The regular polygon with this centre, radius and number of corners (3 to 100).",
    example: ["no_segments(circle(makepoint(0, 0), 1.0, 12))", "12"],
    args: [point, real, int],
    result: region,
    run: circle,
  }),
  scalar({
    name: "rect2region",
    syntax: "_ op",
    help: "A rectangle as a region, which is empty if the rectangle is flat.",
    example: ["area(rectangle2(0, 4, 0, 3) rect2region)", "12.0"],
    args: [rect],
    result: region,
    run: (box) => (box.every(Number.isFinite) ? enclosed(areaOfBox(box).faces[0][0]) : undefined),
  }),
  collector(
    {
      name: "collect_points",
      help: "The set of a stream's points. With TRUE undefined ones are skipped; with FALSE they make it undefined.",
      example: ["makepoint(1, 2) feed collect_points[TRUE]", "((1.0 2.0))"],
    },
    points,
    pointSet,
  ),
  collector(
    {
      name: "collect_line",
      help: "The line through a stream's points. With TRUE undefined ones are skipped; with FALSE they make it undefined.",
      example: ["elements([const points value ((0 0) (3 4))]) collect_line[TRUE]", "((0.0 0.0 3.0 4.0))"],
    },
    line,
    (path) => lineOfSegments(addPath([], coordinatesOf(path))),
  ),
  translate,
  overloaded({
    name: "rotate",
    syntax: "_ op[_, _, _]",
    help: "Turns a geometry about the point x, y by so many degrees, counter-clockwise.",
    example: ["makepoint(3, 1) rotate[1.0, 1.0, 90.0]", "(1.0 3.0)"],
    overloads: geometries.map((type: DataType<Geometry>) => signature([type, real, real, real], type, rotated)),
  }),
  scalar({
    name: "create_triangle",
    help: "The region with three corners; undefined if they lie on one straight line.",
    example: ["area(create_triangle(makepoint(0, 0), makepoint(4, 0), makepoint(0, 3)))", "6.0"],
    args: [point, point, point],
    result: region,
    run(...corners) {
      const triangle = enclosed(coordinatesOf(corners));
      return triangle.isEmpty ? undefined : triangle;
    },
  }),
  overloaded({
    name: "scale",
    syntax: "_ op[_]",
    help: "Multiplies all coordinates of a geometry.",
    example: ["makepoint(1, 2) scale[2.5]", "(2.5 5.0)"],
    overloads: geometries.map((type: DataType<Geometry>) =>
      signature([type, real], type, (geometry, factor) => transformed(geometry, factor, 0, 0)),
    ),
  }),
  scalar({
    name: "simplify",
    help: "Drops the vertices of a line that are within the tolerance of the rest, by Douglas and Peucker's method.",
    example: ["simplify([const line value ((0 0 4 0.1) (4 0.1 8 0))], 0.5)", "((0.0 0.0 8.0 0.0))"],
    args: [line, real],
    result: line,
    run: simplified,
  }),
  scalar({
    name: "convexhull",
    help: "The smallest convex region that holds the points; undefined if they lie on one straight line.",
    example: ["area(convexhull([const points value ((0 0) (4 0) (1 1) (0 3))]))", "6.0"],
    args: [points],
    result: region,
    run(set) {
      const hull = enclosed(coordinatesOf(hullCorners(set)));
      return hull.isEmpty ? undefined : hull;
    },
  }),
];
