import { type DataType, type Operator, operator, overloaded, signature } from "../../../core/index.ts";
import { int, real } from "../../standard/index.ts";
import { type Box, validBox } from "../geometry/box.ts";
import { spatialKey } from "../keys.ts";
import { rect, rect1, rect3, rect4 } from "../types.ts";
import { boxes, dimensionsOf, rareBoxes, repeated } from "./families.ts";

const boundOf = (box: Box, dimension: number, side: number): number | undefined =>
  dimension >= 1 && 2 * dimension <= box.length ? box[2 * (dimension - 1) + side] : undefined;

function fromBounds(box: DataType<Box>, count: number, example: Operator["example"]): Operator {
  return overloaded({
    name: `rectangle${count / 2}`,
    help: `The ${box.name} with these bounds, lower then upper for each dimension; undefined if a pair is reversed.`,
    example,
    overloads: [real, int].map((type) => signature(repeated(type, count), box, (...bounds) => validBox(bounds))),
  });
}

function boundOperators(name: string, side: number, example: Operator["example"]): Operator[] {
  const word = side === 0 ? "lower" : "upper";
  return [
    overloaded({
      name,
      help: `The ${word} bound of a box in a dimension, counted from 1.`,
      example,
      overloads: [boxes, rareBoxes].map((types) =>
        signature([types, int], real, (box, dimension) => boundOf(box, dimension, side)),
      ),
    }),
    operator({
      name,
      signature: "(SPATIAL2D | SPATIAL3D) x int -> real",
      help: `The ${word} bound of the bounding box.`,
      example: [`round(${name}(makepoint(3, 4), 2), 6)`, "4.0"],
      bind(call) {
        const [value, dimension] = call.arity(2);
        const { boxOf } = spatialKey(value.dataType()) ?? value.reject("a spatial value");
        dimension.value(int);
        return { type: real.name, scalar: (spatial, chosen: number) => boundOf(boxOf(spatial) ?? [], chosen, side) };
      },
    }),
  ];
}

/** A copy that `move` has changed dimension by dimension, unless it gave false for one. */
function perDimension(move: (bounds: number[], at: number, amount: number) => boolean) {
  const ofRect = (box: Box, x: number, y: number) => {
    const bounds = box.slice();
    return move(bounds, 0, x) && move(bounds, 2, y) ? bounds : undefined;
  };
  return [
    signature([rect, real, real], rect, ofRect),
    signature([rect3, real, real, real], rect3, (box, x, y, z) => {
      const bounds = ofRect(box, x, y);
      return bounds && move(bounds, 4, z) ? bounds : undefined;
    }),
    ...rareBoxes.map((type) =>
      signature([type, ...repeated(real, dimensionsOf(type))], type, (box, ...amounts) => {
        const bounds = box.slice();
        return amounts.every((amount, i) => move(bounds, 2 * i, amount)) ? bounds : undefined;
      }),
    ),
  ];
}

function scale(bounds: number[], at: number, factor: number): boolean {
  bounds[at] *= factor;
  bounds[at + 1] *= factor;
  return factor >= 0 && bounds[at] <= bounds[at + 1];
}

function enlarge(bounds: number[], at: number, amount: number): boolean {
  bounds[at] -= amount;
  bounds[at + 1] += amount;
  return amount >= 0 || bounds[at] < bounds[at + 1];
}

export const rectangleOperators = [
  operator({
    name: "bbox",
    signature: ["SPATIAL2D -> rect", "SPATIAL3D -> rect3"],
    help: "The bounding box; that of a point, points, line or region is padded by the tolerance.",
    example: ["minD(bbox(makepoint(50, 20)), 1) < 50.0", "TRUE"],
    bind(call) {
      const [value] = call.arity(1);
      if (rareBoxes.some((type) => value.is(type))) return { type: value.type, scalar: (box) => box };
      const { dimensions, boxOf } = spatialKey(value.dataType()) ?? value.reject("a spatial value");
      return { type: boxes[dimensions - 2].name, scalar: boxOf };
    },
  }),
  fromBounds(rect, 4, ["rectangle2(0, 4, -1, 1)", "(0.0 4.0 -1.0 1.0)"]),
  fromBounds(rect3, 6, ["size(rectangle3(0, 1, 0, 2, 0, 3))", "6.0"]),
  fromBounds(rect1, 2, ["rectangle1(0, 4)", "(0.0 4.0)"]),
  fromBounds(rect4, 8, ["size(rectangle4(0, 1, 0, 2, 0, 3, 0, 4))", "24.0"]),
  ...boundOperators("minD", 0, ["minD(rectangle2(0, 4, -1, 1), 2)", "-1.0"]),
  ...boundOperators("maxD", 1, ["maxD(rectangle2(0, 4, -1, 1), 1)", "4.0"]),
  overloaded({
    name: "rectproject",
    help: "The rectangle of two dimensions of a box.",
    example: ["rectproject(rectangle3(0, 1, 2, 3, 4, 5), 3, 1)", "(4.0 5.0 0.0 1.0)"],
    overloads: [boxes, rareBoxes].map((types) =>
      signature([types, int, int], rect, (box, x, y) =>
        validBox([x, x, y, y].map((dimension, at) => boundOf(box, dimension, at & 1) ?? Number.NaN)),
      ),
    ),
  }),
  overloaded({
    name: "scalerect",
    help: "Multiplies the bounds of a box by one factor per dimension; undefined for a negative factor.",
    example: ["scalerect(rectangle2(1, 2, 4, 8), 2.0, 0.5)", "(2.0 4.0 2.0 4.0)"],
    overloads: perDimension(scale),
  }),
  overloaded({
    name: "enlargeRect",
    help: "Moves the bounds of a box outwards by one amount per dimension; undefined if it shrinks to nothing.",
    example: ["enlargeRect(rectangle2(1, 2, 4, 8), 1.0, -1.0)", "(0.0 3.0 5.0 7.0)"],
    overloads: perDimension(enlarge),
  }),
];
