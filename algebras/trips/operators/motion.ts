import { type Operator, overloaded, signature } from "../../../core/index.ts";
import { duration, instant } from "../../datetime/index.ts";
import { directionOf, geographic, geoid, geoidNamed, headingOf, PLANE, withOptions } from "../../geodesy/index.ts";
import { point } from "../../spatial/index.ts";
import { bool, num, real, string } from "../../standard/index.ts";
import { asUnit, mpoint, mreal, upoint, ureal } from "../../temporal/index.ts";
import { delayOf } from "../model/delay.ts";
import { type Angle, anglesOf, distanceSoFar, meanSpeed, speedsOf, turnsOf, velocitiesOf } from "../model/motion.ts";
import { MINUTE, RIDE, STRAIGHT } from "./samples.ts";
import { ROWS, tupleSource } from "./tuple-source.ts";

const DEFAULT_ANGLE_ERROR = 1e-5;

function movingAngle(name: string, words: string, angleOf: Angle, east: string): Operator {
  return geographic({
    name,
    help: `Which way a trip goes while it moves, in degrees ${words}. On a geoid, to within the real or else 1e-5.`,
    example: [`val(initial(${name}(${STRAIGHT})))`, east],
    overloads: [
      signature([mpoint], mreal, (trip) => anglesOf(trip, angleOf, PLANE, 0)),
      ...withOptions([mpoint, geoid], [real], mreal, (trip, on, error = DEFAULT_ANGLE_ERROR) =>
        error > 0 ? anglesOf(trip, angleOf, on, Math.max(error, 1e-9)) : undefined,
      ),
    ],
  });
}

export const motionOperators = [
  geographic({
    name: "avg_speed",
    help: "The length of a trip by the seconds for which it is defined.",
    example: [`avg_speed(${RIDE})`, "0.6"],
    overloads: withOptions([mpoint], [geoid], real, (trip, on) => meanSpeed(trip, on ?? PLANE)),
  }),
  geographic(
    {
      name: "avg_speed",
      help: "The same on the known geoid of that name.",
      example: [`round(avg_speed(${STRAIGHT}, "UnitSphere"), 5)`, "0.01745"],
      overloads: [
        signature([mpoint, string], real, (trip, name) => {
          const on = geoidNamed(name);
          return on && meanSpeed(trip, on);
        }),
      ],
    },
    true,
  ),
  geographic({
    name: "speed",
    help: "The speed of a trip on a geoid, in length per second.",
    example: [`round(maximum(speed(${STRAIGHT}, wgs84())), 0)`, "111319.0"],
    overloads: [
      signature([mpoint, geoid], mreal, speedsOf),
      signature([upoint, geoid], ureal, (unit, on) => asUnit(speedsOf(unit, on))),
    ],
  }),
  geographic({
    name: "speed_new",
    help: "The same as speed.",
    example: [`maximum(speed_new(${RIDE}))`, "2.0"],
    overloads: withOptions([mpoint], [geoid], mreal, (trip, on) => speedsOf(trip, on ?? PLANE)),
  }),
  overloaded({
    name: "velocity",
    help: "For each unit, the change of x and y per second, as a point that stands there.",
    example: [`val(final(velocity(${RIDE})))`, "(0.0 2.0)"],
    overloads: [
      signature([mpoint], mpoint, velocitiesOf),
      signature([upoint], upoint, (unit) => asUnit(velocitiesOf(unit))),
    ],
  }),
  geographic({
    name: "distancetraversed",
    help: "How far a trip has come at each instant; undefined if it has a gap or jump.",
    example: [`maximum(distancetraversed(${RIDE}))`, "180.0"],
    overloads: withOptions([mpoint], [geoid], mreal, (trip, on) => distanceSoFar(trip, on ?? PLANE)),
  }),
  movingAngle("heading", "clockwise from north, which is 360", headingOf, "90.0"),
  movingAngle("direction", "counter-clockwise from east", directionOf, "0.0"),
  tupleSource(
    {
      name: "turns",
      help:
        "Where successive moving units differ in direction by an angle between the two numbers, left being positive. " +
        "None spans a gap longer than the duration. With TRUE, the angles are headings.",
      example: [`turns(${RIDE}, 45.0, 135.0) extract[HeadingDiff]`, "90.0"],
      overloads: withOptions(
        [mpoint, num, num],
        [duration, bool, geoid],
        ROWS,
        (trip, least, most, longestGap, asHeadings, on) => turnsOf(trip, least, most, { longestGap, asHeadings, on }),
      ),
    },
    {
      TimeOld: instant,
      TimeNew: instant,
      PosOld: point,
      PosNew: point,
      HeadingOld: real,
      HeadingNew: real,
      HeadingDiff: real,
    },
  ),
  geographic({
    name: "delay",
    help: "At each instant of the first trip, how many seconds ago the second had come as far; undefined for a gap or jump.",
    example: [`maximum(delay(${STRAIGHT} timeshift[${MINUTE}], ${STRAIGHT}))`, "60.0"],
    overloads: withOptions([mpoint, mpoint], [geoid], mreal, (actual, planned, on) =>
      delayOf(actual, planned, on ?? PLANE),
    ),
  }),
];
