import { overloaded, scalar, signature } from "../../../core/index.ts";
import { DAY, instant } from "../../datetime/index.ts";
import { type Point, point, pointAt, rect, rect3 } from "../../spatial/index.ts";
import { box2d, box3d, boxDuring } from "../model/routes.ts";
import { endOf, startOf } from "../model/time.ts";
import { type Intime, ipoint, mpoint, periods, upoint } from "../types.ts";
import { MAY_1, TRIP } from "./samples.ts";

/** In days; further out than any instant. */
const FAR = 1e11;

const boxOfFix = ({ instant: time, value: { x, y } }: Intime<Point>) => [x, x, y, y, time / DAY, time / DAY];

export const boxOperators = [
  scalar({
    name: "bbox",
    help: "The box around a moving point in x, y and time, which counts in days since 2000-01-03.",
    example: [`bbox(${TRIP})`, "(0.0 6.0 0.0 8.0 8885.0 8887.0)"],
    args: [mpoint],
    result: rect3,
    run: box3d,
  }),
  scalar({
    name: "bbox",
    help: "The box of a point at an instant.",
    example: [`bbox(initial(${TRIP}))`, "(0.0 0.0 0.0 0.0 8885.0 8885.0)"],
    args: [ipoint],
    result: rect3,
    run: boxOfFix,
  }),
  overloaded({
    name: "bboxold",
    help: "The same as bbox.",
    example: [`bboxold(${TRIP})`, "(0.0 6.0 0.0 8.0 8885.0 8887.0)"],
    overloads: [signature([[mpoint, upoint]], rect3, box3d), signature([ipoint], rect3, boxOfFix)],
  }),
  overloaded({
    name: "bbox2d",
    help: "The rectangle around a moving point or unit.",
    example: [`bbox2d(${TRIP})`, "(0.0 6.0 0.0 8.0)"],
    overloads: [
      signature([[upoint, mpoint]], rect, (trip) => (trip.isEmpty ? undefined : box2d(trip))),
      signature([ipoint], rect, (fix) => boxOfFix(fix).slice(0, 4)),
    ],
  }),
  overloaded({
    name: "box3d",
    help: "A rectangle at an instant, or from the start to the end of some periods.",
    example: [`box3d(rectangle2(0, 1, 2, 3), ${MAY_1})`, "(0.0 1.0 2.0 3.0 8885.0 8885.0)"],
    overloads: [
      signature([rect, instant], rect3, (box, time) => [...box, time / DAY, time / DAY]),
      signature([rect, periods], rect3, boxDuring),
    ],
  }),
  scalar({
    name: "box2d",
    help: "A box without its time.",
    example: ["box2d(rectangle3(0, 1, 2, 3, 4, 5))", "(0.0 1.0 2.0 3.0)"],
    args: [rect3],
    result: rect,
    run: (box) => box.slice(0, 4),
  }),
  scalar({
    name: "point2d",
    help: "An interval as the point (start, end) in days, for an R-tree; of several, the last start and first end.",
    example: ["point2d(theday(2024, 5, 1))", "(8885.0 8886.0)"],
    args: [periods],
    result: point,
    run: ({ isEmpty, numbers, start, last }) =>
      isEmpty ? undefined : pointAt(startOf(numbers[last]) / DAY, endOf(numbers[start + 1]) / DAY),
  }),
  scalar({
    name: "queryrect2d",
    help: "The window that holds the point2d of every interval around an instant.",
    example: [`maxD(queryrect2d(${MAY_1}), 1)`, "8885.0"],
    args: [instant],
    result: rect,
    run: (time) => [-FAR, time / DAY, time / DAY, FAR],
  }),
];
