import { overloaded, scalar, signature } from "../../../core/index.ts";
import { int, real } from "../../standard/index.ts";
import { boxDistance, boxSize } from "../geometry/box.ts";
import { connectedParts } from "../geometry/network.ts";
import { comparePoints, type Point } from "../geometry/points.ts";
import { areaOfBox } from "../geometry/region.ts";
import { distance, distanceFromPoint, shapeOf } from "../geometry/relations.ts";
import { norm } from "../geometry/segments.ts";
import type { Shape } from "../geometry/shape.ts";
import { sline } from "../sline-type.ts";
import { line, point, points, rect, region } from "../types.ts";
import { allBoxes, boxes, geometries, rareBoxes, shapes } from "./families.ts";

function direction(from: Point, to: Point): number | undefined {
  if (comparePoints(from, to) === 0) return undefined;
  const degrees = (Math.atan2(to.y - from.y, to.x - from.x) * 180) / Math.PI;
  return degrees < 0 ? (degrees + 360) % 360 : degrees;
}

const segmentCount = ({ segments }: Shape): number => segments.count;

export const measureOperators = [
  overloaded({
    name: "distance",
    proximity: {},
    help: "The least distance between two geometries or rectangles; undefined if one is empty.",
    example: ["distance(makepoint(0, 0), makepoint(3, 4))", "5.0"],
    overloads: [
      signature([point, point], real, (a, b) => norm(a.x - b.x, a.y - b.y)),
      signature([point, shapes], real, distanceFromPoint),
      signature([shapes, point], real, (shape, single) => distanceFromPoint(single, shape)),
      signature([shapes, shapes], real, distance),
      signature([geometries, rect], real, (geometry, box) => distance(shapeOf(geometry), areaOfBox(box))),
      signature([rect, geometries], real, (box, geometry) => distance(shapeOf(geometry), areaOfBox(box))),
      ...allBoxes.map((box) => signature([box, box], real, boxDistance)),
      signature([sline, [...geometries, sline]], real, (directed, other) => distance(directed, shapeOf(other))),
      signature([geometries, sline], real, (other, directed) => distance(directed, shapeOf(other))),
    ],
  }),
  overloaded({
    name: "size",
    help: "The length of a line, the area of a region or rect, the volume of a rect3.",
    example: ["size(makeline(makepoint(0, 0), makepoint(3, 4)))", "5.0"],
    overloads: [
      signature([line], real, ({ length }) => length),
      signature([region], real, ({ area }) => area),
      signature([boxes], real, boxSize),
      signature([sline], real, ({ length }) => length),
      signature([rareBoxes], real, boxSize),
    ],
  }),
  scalar({
    name: "area",
    help: "The area of a region, without its holes.",
    example: ["area([const region value ((((0 0) (4 0) (0 3))))])", "6.0"],
    args: [region],
    result: real,
    run: ({ area }) => area,
  }),
  overloaded({
    name: "no_components",
    help: "The number of points in a set, of connected parts of a line, or of faces of a region.",
    example: ["no_components([const line value ((0 0 1 0) (1 0 1 1) (5 5 6 6))])", "2"],
    overloads: [
      signature([points], int, ({ count }) => count),
      signature([line], int, (value) => connectedParts(value).length),
      signature([region], int, ({ faces }) => faces.length),
    ],
  }),
  overloaded({
    name: "no_segments",
    help: "The number of segments of a line or edges of a region.",
    example: ["no_segments([const line value ((0 0 2 2) (0 2 2 0))])", "4"],
    overloads: [signature([[line, region]], int, segmentCount), signature([sline], int, segmentCount)],
  }),
  scalar({
    name: "getx",
    help: "The first coordinate of a point.",
    example: ["getx(makepoint(3, 4))", "3.0"],
    args: [point],
    result: real,
    run: ({ x }) => x,
  }),
  scalar({
    name: "gety",
    help: "The second coordinate of a point.",
    example: ["gety(makepoint(3, 4))", "4.0"],
    args: [point],
    result: real,
    run: ({ y }) => y,
  }),
  scalar({
    name: "direction",
    help: "From the first point to the second, in degrees counter-clockwise from the x axis.",
    example: ["direction(makepoint(0, 0), makepoint(0, 5))", "90.0"],
    args: [point, point],
    result: real,
    run: direction,
  }),
];
