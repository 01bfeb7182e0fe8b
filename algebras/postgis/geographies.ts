// The functions that measure on the earth. Each takes a geoid last, or else a geography, which implies WGS 84.
import { type Call, type Context, type Operator, type Signature, signature, UserError } from "../../core/index.ts";
import {
  bufferOn,
  Geoid,
  geoArea,
  geoDistance,
  geographic,
  geoid,
  pathLength,
  RADIANS,
  transformed,
  WGS84,
} from "../geodesy/index.ts";
import {
  type AnyGeometry,
  featureOf,
  figureOf,
  geography,
  pathsOf,
  point,
  pointAt,
  pointsIn,
  type SimpleFeature,
} from "../spatial/index.ts";
import { bool, chars, int, real } from "../standard/index.ts";
import { anyGeometry, define, number, planar, pointFor } from "./defining.ts";
import { stepsIn } from "./derived.ts";
import { bearing, checkedLimit, sumOf } from "./measures.ts";

/** Of the earth's mean radius. */
export const SPHERE = new Geoid("Sphere", WGS84.radius * (1 - WGS84.flattening / 3), 0);

interface Measure extends Pick<Operator, "name" | "help" | "proximity"> {
  /** The arguments before the geoid, and the result. */
  readonly example: readonly [args: string, result: string];
  /** The last of them takes all types. */
  readonly overloads: readonly Signature[];
}

function onTheEarth({ example: [args, result], ...definition }: Measure): Operator[] {
  const { name, overloads } = definition;
  const general = overloads.filter((overload) => overload.args.includes(anyGeometry));
  const implied = general.flatMap(({ args: types, result, run }) =>
    types.flatMap((type, at) => {
      const onWgs84 = (...values: never[]) => run(...values.slice(0, types.length - 1), WGS84 as never);
      return type === anyGeometry ? { args: types.slice(0, -1).with(at, geography), result, run: onWgs84 } : [];
    }),
  );
  const shown = (call: string) => (result.includes(".") ? `round(${call}, 1)` : call);
  const asGeographies = args.replaceAll("st_geomfromtext", "st_geogfromtext");
  return [
    geographic({ ...definition, example: [shown(`${name}(${args}, wgs84())`), result] }),
    geographic(
      {
        ...definition,
        help: "For a geography, on WGS 84.",
        example: [shown(`${name}(${asGeographies})`), result],
        overloads: implied,
      },
      true,
    ),
  ];
}

function coversOn(area: AnyGeometry, value: AnyGeometry, on: Geoid): boolean {
  const figure = figureOf(value);
  if (!figure.kind.endsWith("Point")) throw new UserError("on the earth, only points can be tested for being covered");
  const points = pathsOf(figure).flatMap(pointsIn);
  return points.length > 0 && points.every((place) => meetOn(area, place, on));
}

const meetOn = (a: AnyGeometry, b: AnyGeometry, on: Geoid): boolean => geoDistance(a, b, on) === 0;

const pair = [anyGeometry, anyGeometry] as const;
const [ORIGIN, EAST] = ["POINT(0 0)", "POINT(1 0)"].map((place) => `st_geomfromtext('${place}')`);
const SQUARE = "st_geomfromtext('POLYGON((0 0,0.001 0,0.001 0.001,0 0.001,0 0))')";

const systemNamed = (system: number | string): string => (typeof system === "number" ? `EPSG:${system}` : system);
const system = [int, ...chars] as const;

function project(value: AnyGeometry, distance: number, azimuth: number): SimpleFeature | undefined {
  const from = pointFor("st_project", value);
  if (!from || !Number.isFinite(distance + azimuth)) return undefined;
  const { lon2, lat2 } = WGS84.solver.Direct(from.y, from.x, azimuth / RADIANS, distance);
  return featureOf(pointAt(lon2 as number, lat2 as number));
}

const bufferInMetres = (value: AnyGeometry, distance: number, style: number | string = "") =>
  featureOf(bufferOn(WGS84, value, distance, stepsIn(style)));

const distanceOn = (name: string, body: string, result: string, on: Geoid) =>
  geographic(
    {
      name,
      help: `The least distance in metres, on ${body}, of two geometries in longitude and latitude.`,
      example: [`round(${name}(${ORIGIN}, ${EAST}), 1)`, result],
      overloads: [signature([planar, planar], real, (a, b) => geoDistance(a, b, on))],
    },
    true,
  );

const transformIn = (context?: Context): Operator =>
  define(
    "st_transform",
    "The geometry in another coordinate system. Both systems are given, each as an EPSG number or a text.",
    ["st_astext(st_transform(st_point(15, 0), 4326, 32633), 3)", "'POINT(500000 0)'"],
    ...planar.map((type) =>
      signature([type, system, system], type, (value, from, to) =>
        transformed(type, value, systemNamed(from), systemNamed(to), context as Context),
      ),
    ),
  );

export const geographies = [
  ...onTheEarth({
    name: "st_distance",
    help: "With a geoid, in metres.",
    example: [`${ORIGIN}, ${EAST}`, "111319.5"],
    proximity: { geoid: 2 },
    overloads: [
      signature([point, point, geoid], real, (a, b, on) => on.distance(a.x, a.y, b.x, b.y)),
      signature([...pair, geoid], real, geoDistance),
    ],
  }),
  ...onTheEarth({
    name: "st_dwithin",
    help: "With a geoid, the distance is in metres.",
    example: [`${ORIGIN}, ${EAST}, 111320`, "TRUE"],
    proximity: { distance: 2, geoid: 3 },
    overloads: [
      signature([point, point, number, geoid], bool, (a, b, limit, on) =>
        on.isWithin(a.x, a.y, b.x, b.y, checkedLimit(limit)),
      ),
      signature(
        [...pair, number, geoid],
        bool,
        (a, b, limit, on) => (geoDistance(a, b, on) ?? Number.NaN) <= checkedLimit(limit),
      ),
    ],
  }),
  ...(
    [
      ["st_intersects", `${SQUARE}, ${ORIGIN}`, meetOn],
      ["st_covers", `${SQUARE}, ${ORIGIN}`, coversOn],
      ["st_coveredby", `${ORIGIN}, ${SQUARE}`, (a: AnyGeometry, b: AnyGeometry, on: Geoid) => coversOn(b, a, on)],
    ] as const
  ).flatMap(([name, args, test]) =>
    onTheEarth({
      name,
      help: "With a geoid, edges are geodesics.",
      example: [args, "TRUE"],
      proximity: { geoid: 2 },
      overloads: [signature([...pair, geoid], bool, test)],
    }),
  ),
  ...onTheEarth({
    name: "st_area",
    help: "With a geoid, in square metres.",
    example: [SQUARE, "12309.1"],
    overloads: [signature([anyGeometry, geoid], real, geoArea)],
  }),
  ...(
    [
      ["st_length", "st_geomfromtext('LINESTRING(0 0,1 0)')", "111319.5", "LineString"],
      ["st_perimeter", SQUARE, "443.8", "Polygon"],
    ] as const
  ).flatMap(([name, args, result, kind]) =>
    onTheEarth({
      name,
      help: "With a geoid, in metres.",
      example: [args, result],
      overloads: [
        signature([anyGeometry, geoid], real, (value, on) =>
          sumOf(pathsOf(figureOf(value), kind), (path) => pathLength(path, on)),
        ),
      ],
    }),
  ),
  ...onTheEarth({
    name: "st_azimuth",
    help: "With a geoid, where the geodesic sets out.",
    example: [`${ORIGIN}, ${EAST}`, "1.6"],
    overloads: [
      signature([...pair, geoid], real, (a, b, on) => {
        const [from, to] = [pointFor("st_azimuth", a), pointFor("st_azimuth", b)];
        if (!from || !to || (from.x === to.x && from.y === to.y)) return undefined;
        return bearing(on.azimuths(from.x, from.y, to.x, to.y)[0] * RADIANS);
      }),
    ],
  }),
  distanceOn("st_distancesphere", "a sphere", "111195.1", SPHERE),
  distanceOn("st_distancespheroid", "WGS 84", "111319.5", WGS84),
  define(
    "st_project",
    "The place at so many metres from a geography, in a direction given in radians clockwise from north.",
    ["st_astext(st_project(st_geogfromtext('POINT(0 0)'), 110574.4, 0), 3)", "'POINT(0 1)'"],
    signature([geography, number, number], geography, project),
  ),
  define(
    "st_buffer",
    "For a geography, the distance is in metres.",
    ["round(st_area(st_buffer(st_geogfromtext('POINT(13 52)'), 10, 1)), 1)", "200.0"],
    signature([geography, number], geography, (value, distance) => bufferInMetres(value, distance)),
    signature([geography, number, [int, ...chars]], geography, bufferInMetres),
  ),
  Object.assign(transformIn(), { bind: (call: Call) => transformIn(call.context).bind(call) }),
];
