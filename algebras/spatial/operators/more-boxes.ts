import { type DataType, overloaded, scalar, signature } from "../../../core/index.ts";
import { bool, int, real } from "../../standard/index.ts";
import { type Box, boxesIntersect, validBox } from "../geometry/box.ts";
import { pointOf } from "../geometry/points.ts";
import { point, rect, rect8 } from "../types.ts";
import { allBoxes, repeated } from "./families.ts";

export const moreBoxOperators = [
  overloaded({
    name: "rectangle8",
    help: "The rect8 with these eight lower bounds, and sides that are all as long as the last number.",
    example: ["size(rectangle8(1, 2, 3, 4, 5, 6, 7, 8, 2.0))", "256.0"],
    overloads: [real, int].map((type: DataType<number>) =>
      signature([...repeated(type, 8), real], rect8, (...numbers) =>
        validBox(numbers.slice(0, 8).flatMap((low) => [low, low + numbers[8]])),
      ),
    ),
  }),
  scalar({
    name: "bboxintersects",
    syntax: "_ op _",
    help: "Whether two boxes meet in the dimensions that both have.",
    example: ["rectangle1(0, 2) bboxintersects rectangle2(2, 3, 7, 8)", "TRUE"],
    args: [allBoxes, allBoxes],
    result: bool,
    run: (a, b) => (a.length < b.length ? boxesIntersect(a, b) : boxesIntersect(b, a)),
  }),
  overloaded({
    name: "toprightclass",
    help: "1 if the first box reaches at least as far right as the second, plus 2 if it reaches at least as far up.",
    example: ["toprightclass(rectangle2(0, 1, 0, 5), rectangle2(0, 2, 0, 2))", "2"],
    overloads: allBoxes
      .filter(({ name }) => name !== "rect1")
      .map((box) => signature([box, box], int, (a: Box, b: Box) => Number(a[1] >= b[1]) + 2 * Number(a[3] >= b[3]))),
  }),
  scalar({
    name: "toprightreport",
    help: "Whether two results of toprightclass have no bit in common, which holds in one cell for a pair of boxes.",
    example: ["toprightreport(1, 2)", "TRUE"],
    args: [int, int],
    result: bool,
    run: (a, b) => (BigInt(a) & BigInt(b)) === 0n,
  }),
  scalar({
    name: "center",
    help: "The middle of a rectangle.",
    example: ["center(rectangle2(0, 4, 0, 2))", "(2.0 1.0)"],
    args: [rect],
    result: point,
    run: ([minX, maxX, minY, maxY]) => pointOf(minX / 2 + maxX / 2, minY / 2 + maxY / 2),
  }),
];
