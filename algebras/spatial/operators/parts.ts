import { overloaded, scalar, signature, streamOf } from "../../../core/index.ts";
import { int } from "../../standard/index.ts";
import { lineOfDisjoint } from "../geometry/line.ts";
import { connectedParts, looseEnds } from "../geometry/network.ts";
import { borderOf } from "../geometry/overlay.ts";
import { pointOf, pointSet, pointsIn } from "../geometry/points.ts";
import { regionOfValid } from "../geometry/region.ts";
import { line, point, points, region } from "../types.ts";

export const partOperators = [
  scalar({
    name: "get",
    help: "The point at a position of a set's order, counted from 0.",
    example: ["get([const points value ((5 5) (1 2))], 0)", "(1.0 2.0)"],
    args: [points, int],
    result: point,
    run: (set, position) => (position >= 0 && position < set.count ? set.at(position) : undefined),
  }),
  scalar({
    name: "single",
    help: "The only point of a set; undefined if it has none or several.",
    example: ["single([const points value ((5 5))])", "(5.0 5.0)"],
    args: [points],
    result: point,
    run: (set) => (set.count === 1 ? set.at(0) : undefined),
  }),
  scalar({
    name: "elements",
    help: "The points of a set, in ascending order.",
    example: ["elements([const points value ((5 5) (1 2))]) count", "2"],
    args: [points],
    result: streamOf(point),
    run: ({ elements }) => elements,
  }),
  overloaded({
    name: "components",
    help: "The single points of a set, the connected parts of a line, or the faces of a region.",
    example: ["components([const line value ((0 0 1 0) (1 0 1 1) (5 5 6 6))]) count", "2"],
    overloads: [
      signature([points], streamOf(points), ({ elements }) => elements.map((element) => pointSet([element]))),
      signature([line], streamOf(line), connectedParts),
      signature([region], streamOf(region), ({ faces }) => faces.map((face) => regionOfValid([face]))),
    ],
  }),
  scalar({
    name: "segments",
    help: "Each segment of a line as a line of its own.",
    example: ["segments([const line value ((0 0 1 0) (1 0 1 1))]) count", "2"],
    args: [line],
    result: streamOf(line),
    *run({ body }) {
      for (let at = 0; at < body.length; at += 4) yield lineOfDisjoint(body.subarray(at, at + 4));
    },
  }),
  scalar({
    name: "vertices",
    help: "The ends of all segments of a line or edges of a region.",
    example: ["vertices([const line value ((0 0 1 0) (1 0 1 1))])", "((0.0 0.0) (1.0 0.0) (1.0 1.0))"],
    args: [[line, region]],
    result: points,
    run: ({ segments }) => pointSet(pointsIn(segments.ends)),
  }),
  overloaded({
    name: "boundary",
    help: "The cycles of a region, or the ends of a line that belong to one segment only.",
    example: ["boundary([const line value ((0 0 1 0) (1 0 1 1))])", "((0.0 0.0) (1.0 1.0))"],
    overloads: [signature([region], line, borderOf), signature([line], points, looseEnds)],
  }),
  scalar({
    name: "center",
    help: "The mean of a set of points.",
    example: ["center([const points value ((0 0) (4 2))])", "(2.0 1.0)"],
    args: [points],
    result: point,
    run({ elements, count }) {
      const mean = (axis: "x" | "y") => elements.reduce((sum, element) => sum + element[axis], 0) / count;
      return pointOf(mean("x"), mean("y"));
    },
  }),
];
