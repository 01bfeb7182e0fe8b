import {
  type Context,
  countedWarnings,
  type DataType,
  type Operator,
  overloaded,
  signature,
} from "../../../core/index.ts";
import { line, point, pointAt, points, rect, region, sline } from "../../spatial/index.ts";
import { chars, int, real, string } from "../../standard/index.ts";
import { ipoint, mpoint, upoint } from "../../temporal/index.ts";
import {
  fromBerlin,
  fromGaussKrueger,
  gaussKrueger,
  sinusoidal,
  utmAround,
  utmZoneOf,
} from "../model/fixed-projections.ts";
import { mappableTypes, mapped, type Projection } from "../model/mapping.ts";
import { transformation } from "../model/systems.ts";
import { geographic, isInRange, OUT_OF_RANGE } from "./geographic.ts";
import { withOptions } from "./options.ts";

const NO_IMAGE = "results left undefined for coordinates that the other coordinate system cannot hold";

/** Undefined, with a warning, if a vertex cannot be transformed. */
export function transformed<T>(type: DataType<T>, value: T, from: string, to: string, context: Context): T | undefined {
  const { project, takesDegrees } = transformation(from, to);
  const result = mapped(type, value, project);
  if (result === undefined)
    context.use(countedWarnings).add(takesDegrees && !isInRange(type, value) ? OUT_OF_RANGE : NO_IMAGE);
  return result;
}

const transformWith = (context?: Context): Operator =>
  overloaded({
    name: "transform",
    help: "Takes a geometry or trip from one coordinate system to another. Each is an EPSG code or a PROJ string; x comes before y.",
    example: ["round(getx(transform(makepoint(15, 52), 'EPSG:4326', 'EPSG:32633')), 0)", "500000.0"],
    overloads: mappableTypes.map((type) =>
      signature([type, chars, chars], type, (value, from, to) =>
        transformed(type, value, from, to, context as Context),
      ),
    ),
  });

const projecting = (types: readonly DataType[], project: Projection) =>
  types.map((type) => signature([type], type, (value) => mapped(type, value, project)));

const gkZoneOf = (x: number): number | undefined =>
  Math.abs(x) <= 360 ? Math.trunc((x < 0 ? x + 360 : x) / 3) : undefined;

export const projectionOperators: Operator[] = [
  Object.assign(transformWith(), { bind: (call) => transformWith(call.context).bind(call) } satisfies Pick<
    Operator,
    "bind"
  >),
  geographic(
    {
      name: "gk",
      help: "From longitude and latitude to German Gauss-Krueger coordinates in a zone, by default 2.",
      example: ["round(getx(gk(makepoint(9, 50), 3)) / 1000, 0)", "3500.0"],
      overloads: [point, points, line, sline, region, rect, upoint, mpoint].flatMap((type: DataType) =>
        withOptions([type], [int], type, (value, zone = 2) => {
          const project = gaussKrueger(zone);
          return project && mapped(type, value, project);
        }),
      ),
    },
    true,
  ),
  overloaded({
    name: "reverseGk",
    help: "From Gauss-Krueger coordinates, whose easting starts with their zone, to longitude and latitude.",
    example: ["round(gety(reverseGk(gk(makepoint(6, 50)))), 6)", "50.0"],
    overloads: projecting([point, points, line, region], fromGaussKrueger),
  }),
  overloaded({
    name: "getGKZone",
    help: "The Gauss-Krueger zone whose meridian is next to the west of a longitude or point.",
    example: ["getGKZone(13.4)", "4"],
    overloads: [signature([real], int, gkZoneOf), signature([point], int, ({ x }) => gkZoneOf(x))],
  }),
  geographic(
    {
      name: "utm",
      help: "From longitude and latitude to UTM, in the zone of the point or of the first point of a set.",
      example: ["utm(makepoint(15, 0))", "(500000.0 0.0)"],
      overloads: [
        signature([point], point, (place) => mapped(point, place, utmAround(place.x, place.y))),
        signature([points], points, (set) =>
          set.isEmpty ? set : mapped(points, set, utmAround(set.at(0).x, set.at(0).y)),
        ),
      ],
    },
    true,
  ),
  geographic(
    {
      name: "utmZone",
      help: "The EPSG code of the UTM zone in which a place lies, for transform.",
      example: ["utmZone(makepoint(13.4, 52.5))", '"EPSG:32633"'],
      overloads: [signature([point], string, ({ x, y }) => utmZoneOf(x, y))],
    },
    true,
  ),
  geographic(
    {
      name: "simpleProject",
      help: "From longitude and latitude to metres, by the sinusoidal projection.",
      example: ["round(gety(simpleProject(makepoint(0, 1))), 0)", "111319.0"],
      overloads: projecting([point, points], sinusoidal),
    },
    true,
  ),
  overloaded({
    name: "berlin2wgs",
    help: "From the coordinates of the BerlinMOD benchmark to longitude and latitude.",
    example: ["round(gety(berlin2wgs(makepoint(10000, 10000))), 2)", "52.5"],
    overloads: projecting([point, points, line, region, rect, ipoint, upoint, mpoint], fromBerlin),
  }),
  overloaded({
    name: "swapcoord",
    help: "Exchanges x and y in a geometry or trip.",
    example: ["swapcoord(makepoint(52.5, 13.4))", "(13.4 52.5)"],
    overloads: projecting(mappableTypes, (x, y) => pointAt(y, x)),
  }),
];
