import { describe } from "vitest";
import { answers, elements, refusals } from "../../support/answers.js";

const SQUARE = "rectangle2(0, 4, 0, 4) rect2region";
const DIAGONAL = "[const line value ((-1 -1 5 5))]";
const PAIR = "[const points value ((1 1) (9 9))]";

describe("each pair of types", () => {
  answers([
    [`intersection(${DIAGONAL}, makepoint(2, 2))`, "(points ((2.0 2.0)))"],
    [`intersection(${SQUARE}, ${PAIR})`, "(points ((1.0 1.0)))"],
    [`intersection(${DIAGONAL}, [const line value ((0 4 4 0))])`, "(line ())"],
    [`makepoint(1, 1) minus ${SQUARE}`, "(points ())"],
    [`${PAIR} union ${DIAGONAL}`, "(line ((-1.0 -1.0 5.0 5.0)))"],
    [`${DIAGONAL} minus ${PAIR}`, "(line ((-1.0 -1.0 5.0 5.0)))"],
    [`${DIAGONAL} minus ${SQUARE}`, "(line ((-1.0 -1.0 0.0 0.0) (4.0 4.0 5.0 5.0)))"],
    [`area(${DIAGONAL} union ${SQUARE})`, "(real 16.0)"],
    [`crossings(${DIAGONAL}, [const line value ((0 0 1 1) (1 1 1 3) (1 3 3 1))])`, "(points ((2.0 2.0)))"],
    [`makepoint(9, 9) inside ${PAIR}`, "(bool TRUE)"],
    [`${PAIR} inside ${DIAGONAL}`, "(bool FALSE)"],
    [`[const line value ((0 0 2 2))] inside ${DIAGONAL}`, "(bool TRUE)"],
    [`[const points value ((1 1))] = makepoint(1, 1)`, "(bool TRUE)"],
    [`${SQUARE} adjacent [const line value ((4 1 4 9))]`, "(bool TRUE)"],
    [`${PAIR} adjacent ${SQUARE}`, "(bool FALSE)"],
    [`${SQUARE} overlaps rectangle2(1, 2, 1, 2) rect2region`, "(bool TRUE)"],
    [`distance(rectangle2(1, 2, 1, 2), ${SQUARE})`, "(real 0.0)"],
    [`distance(${PAIR}, rectangle2(12, 13, 13, 14))`, "(real 5.0)"],
    [`distance(makepoint(7, 8), ${SQUARE})`, "(real 5.0)"],
  ]);
  refusals([
    [`${PAIR} union ${PAIR}`, /union/],
    [`${SQUARE} inside ${DIAGONAL}`, /inside/],
    ["rectangle2(0, 1, 0, 1) intersects rectangle3(0, 1, 0, 1, 0, 1)", /intersects/],
    ["makepoint(1, 1) translate[1.0]", /2 amounts/],
    ["[const region value ((((0 0) (1 1) (2 2))))]", /straight line/],
    ["[const rect value (2 1 0 1)]", /lower bound/],
    ["[const cellgrid2d value (0.0 0.0 0.0 1.0 5)]", /cellgrid2d/],
    ["[const point value (1e999 0)]", /point/],
  ]);
});

describe("empty and degenerate values", () => {
  const WITH_UNDEFINED = "intstream(0, 1) use[fun(n: int) makepoint(1 / n, 0)]";
  answers([
    ["rectangle2(1, 0, 0, 1)", "(rect undefined)"],
    ["rectangle2(0, 0, 0, 1) rect2region", "(region ())"],
    ["enlargeRect(rectangle2(1, 1, 2, 2), 0.0, 1.0)", "(rect (1.0 1.0 1.0 3.0))"],
    ["minD(rectangle2(0, 1, 0, 1), 3)", "(real undefined)"],
    ["bbox(makepoint(0, 100))", "(rect (0.0 0.0 99.99999999 100.00000001))"],
    ["circle(makepoint(0, 0), 1.0, 101)", "(region undefined)"],
    [`convexhull(${PAIR})`, "(region undefined)"],
    ["center([const points value ()])", "(point undefined)"],
    [`get(${PAIR}, -1)`, "(point undefined)"],
    [`${DIAGONAL} scale[0.0]`, "(line ())"],
    [`${DIAGONAL} scale[-1.0]`, "(line ((-5.0 -5.0 1.0 1.0)))"],
    [`[const region value ()] inside ${SQUARE}`, "(bool TRUE)"],
    [`[const region value ()] overlaps ${SQUARE}`, "(bool FALSE)"],
    [`area([const region value ()] union ${SQUARE})`, "(real 16.0)"],
    [`${WITH_UNDEFINED} collect_points[TRUE]`, "(points ((1.0 0.0)))"],
    [`${WITH_UNDEFINED} collect_line[FALSE]`, "(line undefined)"],
    ["createCellGrid3D(1.0, -1.0, 1.0, 2, 2)", "(cellgrid3d undefined)"],
    ["gridintersects(0.0, 0.0, 4.0, 3.0, 5, rectangle2(1, 6, 1, 2), rectangle2(5, 9, 0, 2), 2)", "(bool TRUE)"],
    elements("cellnumber(rectangle3(0, 1, 0, 1, 3, 5), 0.0, 0.0, 0.0, 2.0, 2.0, 2.0, 2, 2)", "int", 5, 9),
  ]);
});
