import { type DataType, type Operator, overloaded, type Signature, scalar, signature } from "../../../core/index.ts";
import { boxIntersection, boxUnion } from "../geometry/box.ts";
import type { Line } from "../geometry/line.ts";
import { borderOf, crossings, intersection, minus, union } from "../geometry/overlay.ts";
import { asComputed, Region } from "../geometry/region.ts";
import { type Geometry, shapeOf } from "../geometry/relations.ts";
import type { Shape } from "../geometry/shape.ts";
import { line, point, points, region } from "../types.ts";
import { allBoxes, shapes } from "./families.ts";

const OF_DIMENSION: readonly (readonly DataType<Geometry>[])[] = [[point, points], [line], [region]];

interface SetOperation {
  readonly name: string;
  readonly syntax?: string;
  readonly help: string;
  readonly examples: readonly [Operator["example"], Operator["example"]];
  readonly onBoxes: readonly Signature[];
  run(a: Shape, b: Shape): Shape;
  dimension(first: number, second: number): number;
}

/** The operator, and its older namesake that ends in 1 and also takes two sets of points. */
function setOperators({ name, syntax, help, examples, onBoxes, run, dimension }: SetOperation): Operator[] {
  const overloads = OF_DIMENSION.flatMap((first, i) =>
    OF_DIMENSION.map((second, j) =>
      signature([first, second], shapes[dimension(i, j)] as DataType<Shape>, (a, b) => {
        const result = run(shapeOf(a), shapeOf(b));
        return result instanceof Region ? asComputed(result) : result;
      }),
    ),
  );
  const older = { name: `${name}1`, syntax, help: `Like ${name}, also for two points or sets of points.` };
  return [
    overloaded({ name, syntax, help, example: examples[0], overloads: [...overloads.slice(1), ...onBoxes] }),
    overloaded({ ...older, example: examples[1], overloads }),
  ];
}

export const setOperations = [
  ...setOperators({
    name: "intersection",
    help: "What two geometries share, in the lower of their dimensions; or the box that two boxes share.",
    examples: [
      ["intersection([const line value ((0 1 9 1))], rectangle2(2, 4, 0, 2) rect2region)", "((2.0 1.0 4.0 1.0))"],
      ["intersection1([const points value ((1 2) (3 4))], makepoint(3, 4))", "((3.0 4.0))"],
    ],
    onBoxes: allBoxes.map((box) => signature([box, box], box, boxIntersection)),
    run: intersection,
    dimension: Math.min,
  }),
  ...setOperators({
    name: "union",
    syntax: "_ op _",
    help: "Two geometries together, in the higher of their dimensions; or the box around two boxes.",
    examples: [
      ["area(rectangle2(0, 2, 0, 2) rect2region union rectangle2(1, 3, 1, 3) rect2region)", "7.0"],
      ["makepoint(3, 4) union1 makepoint(1, 2)", "((1.0 2.0) (3.0 4.0))"],
    ],
    onBoxes: allBoxes.map((box) => signature([box, box], box, boxUnion)),
    run: union,
    dimension: Math.max,
  }),
  ...setOperators({
    name: "minus",
    syntax: "_ op _",
    help: "The first geometry without the second. Taking away something of a lower dimension changes nothing.",
    examples: [
      ["[const line value ((0 0 9 0))] minus [const line value ((4 0 12 0))]", "((0.0 0.0 4.0 0.0))"],
      ["[const points value ((1 2) (3 4))] minus1 makepoint(3, 4)", "((1.0 2.0))"],
    ],
    onBoxes: [],
    run: minus,
    dimension: (first) => first,
  }),
  scalar({
    name: "crossings",
    help: "The isolated points that two lines share.",
    example: ["crossings([const line value ((0 0 2 2))], [const line value ((0 2 2 0))])", "((1.0 1.0))"],
    args: [line, line],
    result: points,
    run: crossings,
  }),
  scalar({
    name: "commonborder",
    help: "The stretches that the borders of two regions share.",
    example: [
      "commonborder(rectangle2(0, 2, 0, 2) rect2region, rectangle2(2, 3, 1, 5) rect2region)",
      "((2.0 1.0 2.0 2.0))",
    ],
    args: [region, region],
    result: line,
    run: (a, b) => intersection(borderOf(a), borderOf(b)) as Line,
  }),
];
