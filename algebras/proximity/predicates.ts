import { type Signature, signature } from "../../core/index.ts";
import {
  distanceOn,
  eitherWay,
  type Geoid,
  geographic,
  geoid,
  leastDistance,
  PLANE,
  WGS84,
  withOptions,
} from "../geodesy/index.ts";
import {
  type Box,
  geography,
  geometry,
  line,
  norm,
  type Point,
  point,
  points,
  rect,
  region,
  sline,
} from "../spatial/index.ts";
import { bool, num, real } from "../standard/index.ts";
import { everNearerThan, mpoint, type Timeline, upoint } from "../temporal/index.ts";
import { nearestPass } from "../trips/index.ts";
import { someNearUnits } from "./near-units.ts";
import { acrossBox, geometriesWithin, type Located, tripWithin, wayOf } from "./within.ts";

const shapes = [points, line, sline, region, geometry] as const;
const inPlane = [point, ...shapes, rect] as const;
const onGeoid = [...inPlane, geography] as const;
const trips = [mpoint, upoint] as const;

const STANDING = '[const upoint value (("2024-05-01" "2024-05-02" TRUE TRUE) (179.9999 0.0 179.9999 0.0))]';
const BEYOND = "makepoint(-179.9999, 0.0)";

/** The least real above a positive one, which turns `<=` into `<`. */
const justAbove = (limit: number): number => (limit === 0 ? Number.MIN_VALUE : limit + limit * 1.2e-16);

const staying = ({ x, y }: Point, trip: Timeline): Timeline => acrossBox([x, x, y, y], trip);

const withinOn = (a: Located, b: Located, limit: number, on: Geoid) => (distanceOn(a, b, on) ?? Number.NaN) <= limit;

/** The overloads for trips on a geoid, given the test of a distance against the limit. */
function encounters(isNear: (distance: number, limit: number) => boolean): Signature[] {
  const meet = (a: Timeline, b: Timeline, limit: number, on: Geoid) =>
    someNearUnits(a, b, limit, on, (left, right) => isNear(leastDistance(left, right, on) ?? Number.NaN, limit));
  const reaches = (trip: Timeline, value: Located, limit: number, on: Geoid) => {
    if ("x" in value) return meet(trip, staying(value, trip), limit, on);
    const box = "numbers" in value ? value.box : (value as Box);
    const isNearIn = (unit: Timeline) => isNear(distanceOn(wayOf(unit), value, on) ?? Number.NaN, limit);
    return box[0] <= box[1] && someNearUnits(trip, acrossBox(box, trip), limit, on, isNearIn);
  };
  return [
    signature([trips, trips, num, geoid], bool, meet),
    ...eitherWay(signature([trips, onGeoid, num, geoid], bool, reaches)),
  ];
}

export const predicates = [
  geographic({
    name: "dwithin",
    help: "Whether two geometries lie within a distance, a trip ever comes that near to one, or two trips at one time.",
    example: [`dwithin(makepoint(179.9999, 0.0), ${BEYOND}, 50, wgs84())`, "TRUE"],
    proximity: { distance: 2, geoid: 3 },
    overloads: [
      signature([point, point, num], bool, (a, b, limit) => norm(a.x - b.x, a.y - b.y) <= limit),
      signature([inPlane, inPlane, num], bool, geometriesWithin),
      signature([geography, geography, num], bool, (a, b, limit) => withinOn(a, b, limit, WGS84)),
      signature([trips, trips, num], bool, (a, b, limit) => everNearerThan(a, b, justAbove(limit))),
      ...eitherWay(signature([trips, inPlane, num], bool, tripWithin)),
      signature([point, point, num, geoid], bool, (a, b, limit, on) => on.isWithin(a.x, a.y, b.x, b.y, limit)),
      signature([onGeoid, onGeoid, num, geoid], bool, withinOn),
      ...encounters((distance, limit) => distance <= limit),
    ],
  }),
  geographic({
    name: "everNearerThan",
    help: "On a geoid: whether the distance of a trip from another, or from a geometry, is ever less than a limit.",
    example: [`everNearerThan(${STANDING}, ${BEYOND}, 20, wgs84())`, "FALSE"],
    proximity: { distance: 2, geoid: 3 },
    overloads: encounters((distance, limit) => distance < limit),
  }),
  geographic({
    name: "leastDistance",
    help: "How near a trip comes to a geometry, or to another trip at one time; undefined if the two never exist together.",
    example: [`round(leastDistance(${STANDING}, ${BEYOND}, wgs84()), 1)`, "22.3"],
    proximity: { geoid: 2 },
    overloads: [
      ...withOptions([trips, trips], [geoid], real, (a, b, on) => leastDistance(a, b, on ?? PLANE)),
      ...withOptions([trips, point], [geoid], real, (trip, place, on) =>
        leastDistance(trip, staying(place, trip), on ?? PLANE),
      ).flatMap(eitherWay),
      ...withOptions([trips, shapes], [geoid], real, (trip, shape, on) => nearestPass(trip, shape, on)?.value).flatMap(
        eitherWay,
      ),
    ],
  }),
];
