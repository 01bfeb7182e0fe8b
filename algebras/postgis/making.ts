import { aggregate, type DataType, type Operator, signature, UserError } from "../../core/index.ts";
import {
  type AnyGeometry,
  type Box,
  boxUnion,
  checkedSingle,
  collected,
  collection,
  type Figure,
  featureOf,
  figureOf,
  geometry,
  isCollection,
  KINDS,
  point,
  pointOf,
  polygonsOf,
  rect,
  SimpleFeature,
  single,
  singlesOf,
  unionAggregate,
  unionOfAll,
} from "../spatial/index.ts";
import { int } from "../standard/index.ts";
import {
  alsoNamed,
  anyGeometry,
  asPoint,
  boxOf,
  define,
  expectKind,
  number,
  PATH,
  planar,
  reshaping,
  wkt,
} from "./defining.ts";

export const rectangleOf = ([west, east, south, north]: Box): Figure =>
  single("Polygon", [[west, south, west, north, east, north, east, south, west, south]]);

/** A line string that starts where the path has ended does not repeat that vertex. */
function lineThrough(values: readonly AnyGeometry[]): SimpleFeature | undefined {
  const vertices: number[] = [];
  for (const value of values) {
    const place = asPoint(value);
    if (place) vertices.push(place.x, place.y);
    for (const { kind, paths } of place ? [] : singlesOf(figureOf(value))) {
      if (kind === "Polygon") continue;
      const [path] = paths;
      const goesOn = kind === "LineString" && path[0] === vertices.at(-2) && path[1] === vertices.at(-1);
      for (let at = goesOn ? 2 : 0; at < path.length; at++) vertices.push(path[at]);
    }
  }
  // PostGIS makes a line string of one vertex, which no format allows.
  if (vertices.length === 2) vertices.push(...vertices);
  return SimpleFeature.of(single("LineString", vertices.length > 0 ? [vertices] : []));
}

const collect = (values: readonly AnyGeometry[]) => SimpleFeature.of(collected(values.map(figureOf)));

const POSITIONS = "intstream(1, 2) ts[P: makepoint(., 0)]";
const AGGREGATED = [point, geometry] as DataType<AnyGeometry>[];

const gathering = (heading: Pick<Operator, "name" | "help" | "example">, make: typeof lineThrough): Operator[] =>
  AGGREGATED.map((of) =>
    aggregate<AnyGeometry, AnyGeometry[], SimpleFeature>({
      ...heading,
      of,
      result: geometry,
      start: () => [],
      step(values, value) {
        values.push(value);
        return values;
      },
      merge(first, second) {
        for (const value of second) first.push(value);
        return first;
      },
      finish: (values) => (values.length > 0 ? make(values) : undefined),
      storedAs: geometry,
      toStored: (values) => SimpleFeature.of(collection("GeometryCollection", values.map(figureOf))),
      fromStored: (stored) => (stored as SimpleFeature).figure.members.map((member) => SimpleFeature.of(member)),
    }),
  );

const joined = (a: Box | undefined, b: Box | undefined) => (a && b ? boxUnion(a, b) : (a ?? b));

const extent = (of: DataType<AnyGeometry>) =>
  aggregate<AnyGeometry, Box | undefined, Box>({
    name: "st_extent",
    help: "The box around an attribute's geometries.",
    example: [`${POSITIONS} st_extent[P]`, "(1.0 2.0 0.0 0.0)"],
    of,
    result: rect,
    start: () => undefined,
    step: (box, value) => ("isEmpty" in value && value.isEmpty ? box : joined(box, boxOf(value))),
    merge: joined,
    finish: (box) => box,
    storedAs: rect,
    anyOrder: true,
  });

function envelope(west: number, south: number, east: number, north: number): SimpleFeature {
  return SimpleFeature.of(checkedSingle("Polygon", rectangleOf([west, east, south, north]).paths));
}

export const making = [
  alsoNamed(
    "st_makepoint",
    define(
      "st_point",
      "The point of x and y, or of longitude and latitude. A third number, an SRID or a height, is ignored.",
      ["st_point(13.4, 52.5)", "(13.4 52.5)"],
      signature([number, number], point, pointOf),
      signature([number, number, number], point, pointOf),
    ),
  ),
  define(
    "st_setsrid",
    "The geometry as it is, since none carries the number of a coordinate system (SRID).",
    ["st_setsrid(st_point(1, 2), 4326)", "(1.0 2.0)"],
    ...anyGeometry.map((type) => signature([type, int], type, (value) => value)),
  ),
  define(
    "st_force2d",
    "The geometry as it is, since none has heights.",
    ["st_force2d(st_point(1, 2))", "(1.0 2.0)"],
    ...anyGeometry.map((type) => signature([type], type, (value) => value)),
  ),
  define(
    "st_makeenvelope",
    "The rectangle of xmin, ymin, xmax and ymax. An SRID is ignored.",
    ["st_makeenvelope(0, 1, 2, 3)", "'POLYGON((0 1,0 3,2 3,2 1,0 1))'"],
    signature([number, number, number, number], geometry, envelope),
    signature([number, number, number, number, int], geometry, envelope),
  ),
  define(
    "st_makeline",
    "The line string through the vertices of two points or line strings.",
    ["st_makeline(st_point(3, 4), st_point(1, 2))", "'LINESTRING(3 4,1 2)'"],
    signature([planar, planar], geometry, (a, b) => {
      if ([a, b].every((value) => polygonsOf(figureOf(value)).length === 0)) return lineThrough([a, b]);
      throw new UserError("st_makeline takes points and line strings, not polygons");
    }),
  ),
  define(
    "st_makepolygon",
    "The polygon within a closed line string.",
    [`st_makepolygon(${wkt("LINESTRING(0 0,1 0,0 1,0 0)")})`, "'POLYGON((0 0,1 0,0 1,0 0))'"],
    reshaping(0, (figure) => checkedSingle("Polygon", expectKind("st_makepolygon", "LineString", figure).paths)),
  ),
  define(
    "st_collect",
    "Two geometries as one collection, unchanged. An undefined one leaves the other.",
    ["st_collect(st_point(3, 4), st_point(1, 2))", "'MULTIPOINT((3 4),(1 2))'"],
    signature(
      [planar, planar],
      geometry,
      (a, b) => collect([a, b]),
      (a, b) => (a ? featureOf(a) : b && featureOf(b)),
    ),
  ),
  define(
    "st_multi",
    "A single geometry as a collection of one.",
    [`st_multi(${PATH})`, "'MULTILINESTRING((0 0,3 0,3 4))'"],
    reshaping(0, (figure) =>
      isCollection(figure.kind) ? figure : collection(KINDS[KINDS.indexOf(figure.kind) + 3], singlesOf(figure)),
    ),
  ),
  ...gathering(
    {
      name: "st_makeline_agg",
      help: "The line string through an attribute's points or line strings; polygons do not count. In SQL it is st_makeline.",
      example: [`${POSITIONS} st_makeline_agg[P]`, "'LINESTRING(1 0,2 0)'"],
    },
    lineThrough,
  ),
  ...gathering(
    {
      name: "st_collect_agg",
      help: "An attribute's geometries as one collection. In SQL it is st_collect.",
      example: [`${POSITIONS} st_collect_agg[P]`, "'MULTIPOINT((1 0),(2 0))'"],
    },
    collect,
  ),
  ...AGGREGATED.map((of) =>
    unionAggregate(of, geometry, unionOfAll, {
      name: "st_union_agg",
      help: "The union of an attribute's geometries. In SQL it is st_union.",
      example: [`${POSITIONS} st_union_agg[P]`, "'MULTIPOINT((1 0),(2 0))'"],
    }),
  ),
  ...AGGREGATED.map(extent),
];
