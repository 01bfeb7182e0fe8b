import { scalar, signature } from "../../../core/index.ts";
import { type Point, point, samePlace } from "../../spatial/index.ts";
import { real, string } from "../../standard/index.ts";
import { directionOf, headingOf, sexagesimal } from "../model/angles.ts";
import { eastwards, type Metric, PLANE } from "../model/geoid.ts";
import { geoid } from "../types.ts";
import { geographic } from "./geographic.ts";
import { withOptions } from "./options.ts";

const towards =
  (angleOf: (azimuth: number) => number) =>
  (from: Point, to: Point, on: Metric = PLANE): number | undefined => {
    const east = on === PLANE ? to.x - from.x : eastwards(from.x, to.x);
    return samePlace(0, from.y, east, to.y) ? undefined : angleOf(on.azimuths(from.x, from.y, to.x, to.y)[0]);
  };

const areAntipodes = (a: Point, b: Point): boolean =>
  samePlace(Math.abs(a.y) === 90 ? 180 : Math.abs(a.x - b.x), a.y, 180, -b.y);

export const angleOperators = [
  geographic({
    name: "heading",
    help: "At the first point towards the second, in degrees clockwise from north, which is 360.",
    example: ["heading(makepoint(0, 0), makepoint(5, 0))", "90.0"],
    overloads: withOptions([point, point], [geoid], real, towards(headingOf)),
  }),
  geographic({
    name: "direction",
    help: "On a geoid, at the first point towards the second, in degrees counter-clockwise from east.",
    example: ["direction(makepoint(0, 0), makepoint(0, 5), wgs84())", "90.0"],
    overloads: [signature([point, point, geoid], real, towards(directionOf))],
  }),
  scalar({
    name: "direction2heading",
    help: "An angle counter-clockwise from east as one clockwise from north.",
    example: ["direction2heading(90.0)", "360.0"],
    args: [real],
    result: real,
    run: (direction) => (Number.isFinite(direction) ? headingOf(90 - direction) : undefined),
  }),
  scalar({
    name: "heading2direction",
    help: "An angle clockwise from north as one counter-clockwise from east.",
    example: ["heading2direction(180.0)", "270.0"],
    args: [real],
    result: real,
    run: (heading) => (Number.isFinite(heading) ? directionOf(heading) : undefined),
  }),
  geographic({
    name: "midpointBetween",
    help: "The point at a fraction of the way from one to another, by default a half. Undefined for antipodes.",
    example: ["midpointBetween(makepoint(0, 0), makepoint(8, 4), 0.25)", "(2.0 1.0)"],
    overloads: withOptions([point, point], [geoid, real], point, (a, b, on, fraction = 0.5) =>
      fraction >= 0 && fraction <= 1 && !(on && areAntipodes(a, b))
        ? (on ?? PLANE).along(a.x, a.y, b.x, b.y, fraction)
        : undefined,
    ),
  }),
  geographic({
    name: "point2string",
    help: "A point for reading. With a geoid, the latitude comes first, and both are in degrees, minutes and seconds.",
    example: ["point2string(makepoint(1, 2.5))", '"(1.00000000, 2.50000000)"'],
    overloads: withOptions([point], [geoid], string, ({ x, y }, on) =>
      on ? `(${sexagesimal(y, "NS")}, ${sexagesimal(x, "EW")})` : `(${x.toFixed(8)}, ${y.toFixed(8)})`,
    ),
  }),
];
