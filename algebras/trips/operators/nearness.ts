import type { Operator } from "../../../core/index.ts";
import { eitherWay, geographic, geoid, nearestApproach, PLANE, withOptions } from "../../geodesy/index.ts";
import { geography, geometry, line, point, points, region, sline } from "../../spatial/index.ts";
import { real } from "../../standard/index.ts";
import { constantDuring, ireal, mpoint, mreal, POINT, upoint } from "../../temporal/index.ts";
import { bestPairing } from "../model/likeness.ts";
import { distanceOverTime, nearestPass } from "../model/passing.ts";
import { RIDE, STRAIGHT } from "./samples.ts";

const trips = [mpoint, upoint] as const;
const shapes = [points, line, sline, region, geometry, geography] as const;

const ROAD = "makeline(makepoint(0, 130), makepoint(100, 130))";

function likeness(name: string, help: string, sums: boolean, result: string): Operator {
  return geographic({
    name,
    help,
    example: [`${name}(${STRAIGHT}, ${STRAIGHT} translate[create_duration(1, 0), 0.0, 5.0])`, result],
    overloads: withOptions([mpoint, mpoint], [geoid], real, (a, b, on) => bestPairing(a, b, sums, on ?? PLANE)),
  });
}

export const nearnessOperators = [
  geographic({
    name: "distance",
    help: "The distance of a trip from a geometry as time goes by; 0 while it is in a region.",
    example: [`maximum(distance(${RIDE}, ${ROAD}))`, "130.0"],
    overloads: withOptions([trips, shapes], [geoid], mreal, distanceOverTime).flatMap(eitherWay),
  }),
  geographic({
    name: "nearestApproach",
    help: "When a trip first comes nearest to another trip or to a geometry, and the distance then.",
    example: [`nearestApproach(${RIDE}, ${ROAD})`, '("2024-05-01-08:05" 10.0)'],
    overloads: [
      ...withOptions([trips, trips], [geoid], ireal, (a, b, on) => nearestApproach(a, b, on ?? PLANE)),
      ...withOptions([trips, point], [geoid], ireal, (trip, place, on) =>
        nearestApproach(trip, constantDuring(POINT, place, trip), on ?? PLANE),
      ).flatMap(eitherWay),
      ...withOptions([trips, shapes], [geoid], ireal, nearestPass).flatMap(eitherWay),
    ],
  }),
  likeness(
    "frechetDistance",
    "The discrete Frechet distance: the longest pair, when the fixes of two trips are best paired off in order.",
    false,
    "5.0",
  ),
  likeness(
    "dtwDistance",
    "Dynamic time warping: the sum of the pairs' distances, when the fixes of two trips are best paired off in order.",
    true,
    "10.0",
  ),
];
