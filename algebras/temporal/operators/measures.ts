import { type Operator, overloaded, scalar, signature } from "../../../core/index.ts";
import { line, type Point, point, points } from "../../spatial/index.ts";
import { bool, int, real } from "../../standard/index.ts";
import { distanceBetween, distanceToPoint, everNearerThan } from "../model/encounters.ts";
import { POINT } from "../model/kinds.ts";
import { extremeOf, integralOf } from "../model/quantities.ts";
import { lengthOf, speedOf, trajectoryOf, verticesOf } from "../model/routes.ts";
import { asUnit, constantDuring, type Timeline } from "../model/timeline.ts";
import { mint, mpoint, mreal, upoint, ureal } from "../types.ts";
import { MAY_1, RISING, TRIP, TWO_DAYS } from "./samples.ts";

const everNearPoint = (trip: Timeline, place: Point, limit: number): boolean =>
  everNearerThan(trip, constantDuring(POINT, place, trip), limit);

function extreme(name: string, word: string, pick: typeof Math.min, result: string): Operator {
  const run = (timeline: Timeline) => extremeOf(timeline, pick);
  return overloaded({
    name,
    help: `The ${word} value of a moving number, open ends included.`,
    example: [`${name}(${RISING})`, result],
    overloads: [signature([[mreal, ureal]], real, run), signature([mint], int, run)],
  });
}

export const measureOperators = [
  scalar({
    name: "length",
    help: "The distance that a moving point travels, not counting jumps.",
    example: [`length(${TRIP})`, "10.0"],
    args: [[mpoint, upoint]],
    result: real,
    run: lengthOf,
  }),
  scalar({
    name: "trajectory",
    help: "The line along which a moving point moves.",
    example: [`trajectory(${TRIP})`, "((0.0 0.0 6.0 8.0))"],
    args: [[mpoint, upoint]],
    result: line,
    run: trajectoryOf,
  }),
  scalar({
    name: "vertices",
    help: "The positions at which the units of a moving point start and end.",
    example: [`vertices(${TRIP})`, "((0.0 0.0) (6.0 8.0))"],
    args: [mpoint],
    result: points,
    run: verticesOf,
  }),
  overloaded({
    name: "speed",
    help: "The speed of a moving point, in distance per second.",
    example: [`round(val(speed(${TRIP}) atinstant ${MAY_1}) * 86400, 6)`, "5.0"],
    overloads: [signature([mpoint], mreal, speedOf), signature([upoint], ureal, (unit) => asUnit(speedOf(unit)))],
  }),
  overloaded({
    name: "distance",
    help: "The distance of a moving point from another or from a point, while both are defined.",
    example: [`distance(${TRIP}, makepoint(0, 0))`, `((${TWO_DAYS} (25.0 0.0 0.0 TRUE)))`],
    overloads: [
      signature([mpoint, mpoint], mreal, (a, b) => distanceBetween(a, b)),
      signature([mpoint, point], mreal, distanceToPoint),
      signature([point, mpoint], mreal, (place, trip) => distanceToPoint(trip, place)),
      signature([upoint, upoint], ureal, (a, b) => asUnit(distanceBetween(a, b))),
      signature([upoint, point], ureal, distanceToPoint),
      signature([point, upoint], ureal, (place, unit) => distanceToPoint(unit, place)),
    ],
  }),
  overloaded({
    name: "everNearerThan",
    proximity: { distance: 2 },
    help: "Whether the distance of a moving point from another, or from a point, is ever less than a limit.",
    example: [`everNearerThan(${TRIP}, makepoint(3, 5), 1.0)`, "TRUE"],
    overloads: [
      signature([mpoint, mpoint, real], bool, everNearerThan),
      signature([mpoint, point, real], bool, everNearPoint),
      signature([point, mpoint, real], bool, (place, trip, limit) => everNearPoint(trip, place, limit)),
    ],
  }),
  extreme("minimum", "least", Math.min, "1.0"),
  extreme("maximum", "greatest", Math.max, "5.0"),
  scalar({
    name: "integrate",
    help: "The integral of a moving real over time in days.",
    example: [`integrate(${RISING})`, "6.0"],
    args: [[mreal, ureal]],
    result: real,
    run: integralOf,
  }),
];
