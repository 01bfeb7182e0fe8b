import { signature } from "../../../core/index.ts";
import { DAY } from "../../datetime/index.ts";
import {
  type AnyGeometry,
  areaOfBox,
  type Box,
  boxDistance,
  distance,
  geography,
  geometry,
  line,
  point,
  points,
  rect,
  rect3,
  region,
  shapeOf,
  sline,
} from "../../spatial/index.ts";
import { bool, num, real, string } from "../../standard/index.ts";
import {
  boxDuring,
  constantDuring,
  ipoint,
  mpoint,
  mreal,
  POINT,
  type Timeline,
  upoint,
} from "../../temporal/index.ts";
import {
  areaOfBoxOn,
  boxOfArcs,
  boxOfGeometry,
  boxOfPlace,
  distanceOfBoxAndGeometry,
  distanceOfBoxes,
} from "../model/boxes.ts";
import { type Geoid, geoidNamed, WGS84 } from "../model/geoid.ts";
import { geoArea, geoDistance, geoLength } from "../model/outline.ts";
import { movingDistance, tripLength } from "../model/routes.ts";
import { geoid } from "../types.ts";
import { geographic } from "./geographic.ts";
import { eitherWay, withOptions } from "./options.ts";

const geometries = [point, points, line, sline, region, geometry, geography] as const;
const plain = [point, points, line, region, rect] as const;
const trips = [mpoint, upoint] as const;

const EAST = '[const upoint value (("2024-05-01" "2024-05-02" TRUE TRUE) (0.0 0.0 1.0 0.0))]';

const isBox = (value: unknown): value is Box => Array.isArray(value);

export function distanceOn(a: AnyGeometry | Box, b: AnyGeometry | Box, on: Geoid): number | undefined {
  if (isBox(a)) return isBox(b) ? distanceOfBoxes(a, b, on) : distanceOfBoxAndGeometry(a, b, on);
  return isBox(b) ? distanceOfBoxAndGeometry(b, a, on) : geoDistance(a, b, on);
}

const boxOfTrip = ({ numbers, start, end }: Timeline, on: Geoid) =>
  boxOfArcs(numbers, on, start + 2, end + 2, POINT.stride);

export const measureOperators = [
  geographic({
    name: "distance",
    proximity: { geoid: 2 },
    help: "On a geoid: the least distance of two geometries, or that of a trip from another or a point as time goes by.",
    example: ["round(distance(makepoint(179.5, 0.0), makepoint(-179.5, 0.0), wgs84()), 0)", "111319.0"],
    overloads: [
      signature([point, point, geoid], real, (a, b, on) => on.distance(a.x, a.y, b.x, b.y)),
      signature([[...geometries, rect], [...geometries, rect], geoid], real, distanceOn),
      signature([trips, trips, geoid], mreal, movingDistance),
      ...eitherWay(
        signature([trips, point, geoid], mreal, (trip, place, on) =>
          movingDistance(trip, constantDuring(POINT, place, trip), on),
        ),
      ),
    ],
  }),
  geographic(
    {
      name: "distanceOrthodrome",
      help: "The distance of two places on a geoid, by default WGS 84.",
      example: ["round(distanceOrthodrome(makepoint(0, 0), makepoint(0, 1)), 0)", "110574.0"],
      overloads: withOptions([point, point], [geoid], real, (a, b, on = WGS84) => on.distance(a.x, a.y, b.x, b.y)),
    },
    true,
  ),
  geographic({
    name: "distanceWithin",
    proximity: { distance: 2, geoid: 3 },
    help: "Whether the distance of two geometries is at most the number; undefined if one is empty.",
    example: ["distanceWithin(makepoint(0, 0), makepoint(3, 4), 5)", "TRUE"],
    overloads: withOptions([plain, plain, num], [geoid], bool, (a, b, limit, on) => {
      const [first, second] = on ? [] : [a, b].map((value) => (isBox(value) ? areaOfBox(value) : shapeOf(value)));
      const least = on
        ? distanceOn(a, b, on)
        : isBox(a) && isBox(b)
          ? boxDistance(a, b)
          : first && second && distance(first, second);
      return least === undefined ? undefined : least <= limit;
    }),
  }),
  geographic({
    name: "length",
    help: "On a geoid: the length of a line, or how far a trip travels, not counting jumps.",
    example: [`round(length(${EAST}, wgs84()), 0)`, "111319.0"],
    overloads: [
      signature([trips, geoid], real, tripLength),
      signature([[line, sline, geometry, geography], geoid], real, geoLength),
    ],
  }),
  geographic(
    {
      name: "length",
      help: "How far a trip travels on the known geoid of that name.",
      example: [`round(length(${EAST}, "WGS1984"), 0)`, "111319.0"],
      overloads: [
        signature([trips, string], real, (trip, name) => {
          const on = geoidNamed(name);
          return on && tripLength(trip, on);
        }),
      ],
    },
    true,
  ),
  geographic({
    name: "size",
    help: "On a geoid: the length of a line, or the area of a region or rect.",
    example: ["round(size(makeline(makepoint(0, 0), makepoint(1, 0)), wgs84()), 0)", "111319.0"],
    overloads: [
      signature([[line, sline], geoid], real, geoLength),
      signature([region, geoid], real, geoArea),
      signature([rect, geoid], real, areaOfBoxOn),
    ],
  }),
  geographic({
    name: "area",
    help: "The area on a geoid. The edges of a region are geodesics; those of a rect follow meridians and parallels.",
    example: ["round(area(rectangle2(0, 1, 0, 1) rect2region, wgs84()) / 1e6, 0)", "12309.0"],
    overloads: [
      signature([[region, geometry, geography], geoid], real, geoArea),
      signature([rect, geoid], real, areaOfBoxOn),
    ],
  }),
  geographic({
    name: "bbox",
    help: "The bounding box on a geoid, with the highest latitudes that geodesics reach between their ends.",
    example: ["round(maxD(bbox(makeline(makepoint(-45, 45), makepoint(45, 45)), wgs84()), 2), 1)", "54.8"],
    overloads: [
      signature([point, geoid], rect, ({ x, y }) => boxOfPlace(x, y)),
      signature([points, geoid], rect, ({ isEmpty, box }) => {
        if (isEmpty) return undefined;
        const [low, high] = [boxOfPlace(box[0], box[2]), boxOfPlace(box[1], box[3])];
        return [low[0], high[1], low[2], high[3]];
      }),
      signature([geometries, geoid], rect, boxOfGeometry),
      signature([trips, geoid], rect3, (trip, on) => {
        const box = boxOfTrip(trip, on);
        return box && boxDuring(box, trip);
      }),
      signature([ipoint, geoid], rect3, ({ instant, value }) => [
        ...boxOfPlace(value.x, value.y),
        instant / DAY,
        instant / DAY,
      ]),
    ],
  }),
  geographic({
    name: "bbox2d",
    help: "The bounding box on a geoid, without time.",
    example: [`round(maxD(bbox2d(${EAST}, wgs84()), 1), 3)`, "1.0"],
    overloads: [
      signature([trips, geoid], rect, boxOfTrip),
      signature([ipoint, geoid], rect, ({ value }) => boxOfPlace(value.x, value.y)),
    ],
  }),
];
