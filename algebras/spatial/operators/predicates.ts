import { overloaded, scalar, signature } from "../../../core/index.ts";
import { bool } from "../../standard/index.ts";
import { boxesIntersect, boxInside } from "../geometry/box.ts";
import { comparePoints, type Point, Points } from "../geometry/points.ts";
import { adjacent, holds, inside, intersects, overlaps, shapeOf } from "../geometry/relations.ts";
import { sline } from "../sline-type.ts";
import { line, point, points, region } from "../types.ts";
import { allBoxes, boxes, equalities, geometries, rareBoxes, shapes } from "./families.ts";

const isOnly = (single: Point, set: Points): boolean => set.count === 1 && comparePoints(single, set.at(0)) === 0;
const always = () => true;

export const predicateOperators = [
  overloaded({
    name: "=",
    syntax: "_ op _",
    help: "Whether two geometries have the same points or segments, within 1e-8; rectangles must agree exactly.",
    example: ["makepoint(1.0, 2.0) = makepoint(1.000000001, 2.0)", "TRUE"],
    overloads: [
      ...equalities([...geometries, ...allBoxes], true),
      signature([point, points], bool, isOnly),
      signature([points, point], bool, (set, single) => isOnly(single, set)),
    ],
  }),
  overloaded({
    name: "#",
    syntax: "_ op _",
    help: "Whether two geometries or rectangles differ.",
    example: ["makepoint(1, 2) # makepoint(2, 1)", "TRUE"],
    overloads: equalities([...geometries, ...allBoxes], false),
  }),
  overloaded({
    name: "isempty",
    help: "Whether a geometry or rectangle is undefined or has no points.",
    example: ["isempty([const line value ()])", "TRUE"],
    overloads: [
      signature([[point, ...boxes]], bool, () => false, always),
      signature([shapes], bool, (shape) => shape.isEmpty, always),
      signature([sline], bool, (shape) => shape.isEmpty, always),
      signature([rareBoxes], bool, () => false, always),
    ],
  }),
  overloaded({
    name: "inside",
    proximity: {},
    syntax: "_ op _",
    help: "Whether every point of the first belongs to the second. A region includes its border.",
    example: ["makepoint(1, 0) inside circle(makepoint(0, 0), 2.0, 8)", "TRUE"],
    overloads: [
      signature([point, shapes], bool, ({ x, y }, shape) => holds(shape, x, y)),
      signature([points, shapes], bool, (set, shape) =>
        set.isEmpty && shape instanceof Points ? shape.isEmpty : inside(set, shape),
      ),
      signature([line, [line, region]], bool, inside),
      signature([region, region], bool, inside),
      ...allBoxes.map((box) => signature([box, box], bool, boxInside)),
    ],
  }),
  overloaded({
    name: "intersects",
    proximity: {},
    syntax: "_ op _",
    help: "Whether two geometries or rectangles share a point.",
    example: ["rectangle2(0, 2, 0, 2) intersects rectangle2(2, 3, 1, 5)", "TRUE"],
    overloads: [
      signature([shapes, [line, region]], bool, intersects),
      signature([[line, region], points], bool, intersects),
      ...allBoxes.map((box) => signature([box, box], bool, (a, b) => boxesIntersect(a, b))),
    ],
  }),
  scalar({
    name: "intersects1",
    proximity: {},
    syntax: "_ op _",
    help: "Like intersects, also for points and sets of points.",
    example: ["makepoint(1, 2) intersects1 [const points value ((1 2) (3 4))]", "TRUE"],
    args: [geometries, geometries],
    result: bool,
    run: (a, b) => intersects(shapeOf(a), shapeOf(b)),
  }),
  overloaded({
    name: "adjacent",
    proximity: {},
    syntax: "_ op _",
    help: "Whether a geometry touches a region without reaching its interior.",
    example: ["rectangle2(0, 2, 0, 2) rect2region adjacent rectangle2(2, 3, 1, 5) rect2region", "TRUE"],
    overloads: [
      signature([shapes, region], bool, adjacent),
      signature([region, [points, line]], bool, (area, shape) => adjacent(shape, area)),
    ],
  }),
  scalar({
    name: "overlaps",
    proximity: {},
    syntax: "_ op _",
    help: "Whether one region lies inside the other, or edges of the two cross.",
    example: ["rectangle2(0, 2, 0, 2) rect2region overlaps rectangle2(1, 3, 1, 3) rect2region", "TRUE"],
    args: [region, region],
    result: bool,
    run: overlaps,
  }),
  scalar({
    name: "onborder",
    proximity: {},
    syntax: "_ op _",
    help: "Whether a point lies on a cycle of a region.",
    example: ["makepoint(2, 1) onborder rectangle2(0, 2, 0, 2) rect2region", "TRUE"],
    args: [point, region],
    result: bool,
    run: ({ x, y }, area) => area.locate(x, y) === "border",
  }),
  scalar({
    name: "ininterior",
    proximity: {},
    syntax: "_ op _",
    help: "Whether a point lies inside a region and on none of its cycles.",
    example: ["makepoint(2, 1) ininterior rectangle2(0, 2, 0, 2) rect2region", "FALSE"],
    args: [point, region],
    result: bool,
    run: ({ x, y }, area) => area.locate(x, y) === "inside",
  }),
];
