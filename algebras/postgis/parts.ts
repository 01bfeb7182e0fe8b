// What a geometry is, and what it consists of.
import { type DataType, signature, streamOf } from "../../core/index.ts";
import {
  closed,
  collection,
  contactsOf,
  dimensionOf,
  endsOf,
  type Figure,
  figureOf,
  geometry,
  ifValid,
  isClosed,
  isCollection,
  oneOrMore,
  type Path,
  pathsOf,
  pointsAlong,
  polygonsOf,
  SimpleFeature,
  single,
  singlesOf,
} from "../spatial/index.ts";
import { bool, int, real, string } from "../standard/index.ts";
import {
  alsoNamed,
  anyGeometry,
  boxOf,
  define,
  FIELD,
  PATH,
  planar,
  pointFor,
  reshaping,
  valueFor,
  wkt,
} from "./defining.ts";

const asking = <T>(result: DataType<T>, run: (figure: Figure) => T | undefined) =>
  signature([anyGeometry], result, (value) => run(figureOf(value)) as never);

const numbered = (run: (figure: Figure, position: number) => Figure | undefined) =>
  signature([planar, int], geometry, (value, position) => valueFor(run(figureOf(value), position)));

const isEmpty = (figure: Figure): boolean => singlesOf(figure).length === 0;
const lineAlong = (path: Path | undefined) => path && single("LineString", [path]);
const membersOf = (figure: Figure) => (isEmpty(figure) ? [] : isCollection(figure.kind) ? figure.members : [figure]);

/** Counted from 1, or from the end if negative. */
function vertexOf(path: Path | undefined, position: number): Figure | undefined {
  const at = position < 0 ? (path?.length ?? 0) + 2 * position : 2 * position - 2;
  return path?.[at] === undefined ? undefined : single("Point", [[path[at], path[at + 1]]]);
}

const pathOfLine = ({ kind, paths }: Figure) => (kind === "LineString" ? paths[0] : undefined);

/** Rings that touch so as to make a loop cut a part of the polygon off. */
function isInOnePiece(cycles: readonly Path[]): boolean {
  const seen = new Set<string>();
  const joinedTo = new Map<number | string, number | string>();
  const groupOf = (member: number | string): number | string => {
    let group = member;
    while (joinedTo.has(group)) group = joinedTo.get(group) as number | string;
    return group;
  };
  return contactsOf(cycles.map(closed), true).every(({ ring, at, x, y }) => {
    const visit = `${ring} ${at} ${x} ${y}`;
    if (seen.has(visit)) return true;
    seen.add(visit);
    const [ofRing, ofPlace] = [groupOf(ring), groupOf(`${x} ${y}`)];
    if (ofRing !== ofPlace) joinedTo.set(ofPlace, ofRing);
    return ofRing !== ofPlace;
  });
}

export function isValid(figure: Figure): boolean {
  if (figure.kind === "GeometryCollection") return figure.members.every(isValid);
  const hasLength = (path: Path) => Array.from(path).some((value, at) => value !== path[at & 1]);
  return (
    pathsOf(figure, "LineString").every(hasLength) && (ifValid(polygonsOf(figure))?.faces.every(isInOnePiece) ?? false)
  );
}

function boundaryOf(figure: Figure): Figure {
  const { kind, members } = figure;
  if (kind === "GeometryCollection") return oneOrMore(kind, members.map(boundaryOf).flatMap(singlesOf));
  if (kind.endsWith("Point")) return single(kind, []);
  if (kind.endsWith("String")) return collection("MultiPoint", pointsAlong(endsOf(SimpleFeature.of(figure)).body));
  const rings = pathsOf(figure).map((ring) => single("LineString", [ring]));
  return oneOrMore(kind === "Polygon" ? "LineString" : "MultiLineString", rings);
}

const coordinate = (axis: "x" | "y", result: string) =>
  define(
    `st_${axis}`,
    `The ${axis} of a point.`,
    [`st_${axis}(st_point(3, 4))`, result],
    signature([planar], real, (value) => pointFor(`st_${axis}`, value)?.[axis]),
  );

const bound = (name: string, at: number) =>
  define(
    `st_${name}`,
    `The ${at & 1 ? "greatest" : "least"} ${name[0]} of a geometry.`,
    [`st_${name}(${PATH})`, ["0.0", "3.0", "0.0", "4.0"][at]],
    signature([planar], real, (value) => (Number.isFinite(boxOf(value)[at]) ? boxOf(value)[at] : undefined)),
  );

export const parts = [
  coordinate("x", "3.0"),
  coordinate("y", "4.0"),
  ...["xmin", "xmax", "ymin", "ymax"].map(bound),
  define(
    "st_geometrytype",
    "The kind of a geometry, after ST_.",
    [`st_geometrytype(${PATH})`, '"ST_LineString"'],
    asking(string, ({ kind }) => `ST_${kind}`),
  ),
  define(
    "geometrytype",
    "The kind of a geometry, in capitals.",
    [`geometrytype(${PATH})`, '"LINESTRING"'],
    asking(string, ({ kind }) => kind.toUpperCase()),
  ),
  define(
    "st_dimension",
    "0 for points, 1 for line strings and 2 for polygons.",
    [`st_dimension(${FIELD})`, "2"],
    asking(int, dimensionOf),
  ),
  define(
    "st_isempty",
    "Whether a geometry has no points.",
    [`st_isempty(${wkt("POINT EMPTY")})`, "TRUE"],
    asking(bool, isEmpty),
  ),
  define(
    "st_isclosed",
    "Whether each line string ends where it starts.",
    [`st_isclosed(${PATH})`, "FALSE"],
    asking(bool, (figure) => !isEmpty(figure) && pathsOf(figure).every(isClosed)),
  ),
  define(
    "st_isvalid",
    "Whether no rings cross or overlap, each hole lies in its polygon and cuts nothing off, and each line string has a length.",
    [`st_isvalid(${wkt("POLYGON((0 0,2 2,2 0,0 2,0 0))")})`, "FALSE"],
    asking(bool, isValid),
  ),
  define(
    "st_npoints",
    "The number of vertices. The first of a ring counts twice.",
    [`st_npoints(${FIELD})`, "9"],
    asking(int, (figure) => pathsOf(figure).reduce((count, path) => count + path.length / 2, 0)),
  ),
  define(
    "st_numpoints",
    "The number of vertices of a line string; undefined for any other kind.",
    [`st_numpoints(${PATH})`, "3"],
    asking(int, ({ kind, paths }) => (kind === "LineString" ? (paths[0]?.length ?? 0) / 2 : undefined)),
  ),
  define(
    "st_numgeometries",
    "The number of members of a collection; 1 for a single geometry.",
    [`st_numgeometries(${wkt("MULTIPOINT(1 2,3 4)")})`, "2"],
    asking(int, (figure) => membersOf(figure).length),
  ),
  define(
    "st_geometryn",
    "A member of a collection, counted from 1.",
    [`st_geometryn(${wkt("MULTIPOINT(1 2,3 4)")}, 2)`, "'POINT(3 4)'"],
    numbered((figure, position) => membersOf(figure)[position - 1]),
  ),
  define(
    "st_pointn",
    "A vertex of a line string, counted from 1, or from the end if negative.",
    [`st_pointn(${PATH}, -2)`, "'POINT(3 0)'"],
    numbered((figure, position) => vertexOf(pathOfLine(figure), position)),
  ),
  define(
    "st_startpoint",
    "The first vertex of a geometry.",
    [`st_startpoint(${PATH})`, "'POINT(0 0)'"],
    reshaping(0, (figure) => vertexOf(pathsOf(figure)[0], 1)),
  ),
  define(
    "st_endpoint",
    "The last vertex of a line string.",
    [`st_endpoint(${PATH})`, "'POINT(3 4)'"],
    reshaping(0, (figure) => vertexOf(pathOfLine(figure), -1)),
  ),
  define(
    "st_exteriorring",
    "The outline of a polygon.",
    [`st_exteriorring(${FIELD})`, "'LINESTRING(0 0,4 0,4 4,0 4,0 0)'"],
    reshaping(0, ({ kind, paths }) => (kind === "Polygon" ? single("LineString", paths.slice(0, 1)) : undefined)),
  ),
  alsoNamed(
    "st_numinteriorring",
    define(
      "st_numinteriorrings",
      "The number of holes of a polygon.",
      [`st_numinteriorrings(${FIELD})`, "1"],
      asking(int, ({ kind, paths }) => (kind === "Polygon" ? Math.max(paths.length - 1, 0) : undefined)),
    ),
  ),
  define(
    "st_interiorringn",
    "A hole of a polygon, counted from 1.",
    [`st_interiorringn(${FIELD}, 1)`, "'LINESTRING(1 1,1 2,2 1,1 1)'"],
    numbered(({ kind, paths }, position) =>
      kind === "Polygon" && position > 0 ? lineAlong(paths[position]) : undefined,
    ),
  ),
  define(
    "st_boundary",
    "The rings of polygons, and the free ends of line strings.",
    [`st_boundary(${PATH})`, "'MULTIPOINT((0 0),(3 4))'"],
    reshaping(0, boundaryOf),
  ),
  define(
    "st_dump",
    "The single points, line strings and polygons of a geometry.",
    [`st_dump(${wkt("MULTIPOINT(1 2,3 4)")}) count`, "2"],
    signature([planar], streamOf(geometry), (value) => singlesOf(figureOf(value)).map(valueFor)),
  ),
  define(
    "st_dumppoints",
    "The vertices of a geometry.",
    [`st_dumppoints(${FIELD}) count`, "9"],
    signature([planar], streamOf(geometry), (value) => pathsOf(figureOf(value)).flatMap(pointsAlong).map(valueFor)),
  ),
];
