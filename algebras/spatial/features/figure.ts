// The OGC's simple features, as WKT, WKB and GeoJSON have them: unlike a line or a region, with their vertices as given.
import { UserError } from "../../../core/index.ts";
import { closed } from "../geometry/contacts.ts";
import { Line } from "../geometry/line.ts";
import { chainsOf } from "../geometry/network.ts";
import { Points } from "../geometry/points.ts";
import type { Region } from "../geometry/region.ts";
import type { Geometry } from "../geometry/relations.ts";
import { Shape } from "../geometry/shape.ts";
import { SLine } from "../geometry/sline.ts";

/** In the order of their numbers in WKB, which start at 1. */
export const KINDS = [
  "Point",
  "LineString",
  "Polygon",
  "MultiPoint",
  "MultiLineString",
  "MultiPolygon",
  "GeometryCollection",
] as const;
export type Kind = (typeof KINDS)[number];

/** x, y pairs. */
export type Path = ArrayLike<number>;

export interface Figure {
  readonly kind: Kind;
  /** The one path of a point or line string, or the closed rings of a polygon. None if it is empty. */
  readonly paths: readonly Path[];
  /** Those of a collection. */
  readonly members: readonly Figure[];
}

export const MAX_NESTING = 100;

export const isCollection = (kind: Kind): boolean => KINDS.indexOf(kind) > 2;

/** Undefined if members may be of any kind. */
export const memberKind = (kind: Kind): Kind | undefined =>
  kind === "GeometryCollection" ? undefined : KINDS[KINDS.indexOf(kind) - 3];

export const single = (kind: Kind, paths: readonly Path[]): Figure => ({ kind, paths, members: [] });
export const collection = (kind: Kind, members: readonly Figure[]): Figure => ({ kind, paths: [], members });

export const isClosed = (path: Path): boolean => path[0] === path[path.length - 2] && path[1] === path[path.length - 1];

/** For paths from outside. */
export function checkedSingle(kind: Kind, paths: readonly Path[]): Figure {
  for (const path of paths) {
    for (let at = 0; at < path.length; at++) {
      if (!Number.isFinite(path[at])) throw new UserError("a position needs two finite numbers");
    }
    if (kind === "Point" && path.length !== 2) throw new UserError("a point has one position");
    if (kind === "LineString" && path.length < 4) throw new UserError("a line string needs at least 2 positions");
    if (kind === "Polygon" && (path.length < 8 || !isClosed(path))) {
      throw new UserError("a ring of a polygon needs at least 4 positions, and must end where it starts");
    }
  }
  return single(kind, paths);
}

export function checkNesting(depth: number): void {
  if (depth > MAX_NESTING) throw new UserError(`collections are nested more than ${MAX_NESTING} deep`);
}

/** Its points, line strings and polygons, but for empty ones. */
export const singlesOf = (figure: Figure): Figure[] =>
  figure.paths.length > 0 ? [figure] : figure.members.flatMap(singlesOf);

export const pathsOf = (figure: Figure, kind?: Kind): Path[] =>
  singlesOf(figure).flatMap((each) => (kind && each.kind !== kind ? [] : each.paths));

/** The rings of each polygon. */
export const polygonsOf = (figure: Figure): (readonly Path[])[] =>
  singlesOf(figure).flatMap(({ kind, paths }) => (kind === "Polygon" ? [paths] : []));

export const mapPaths = ({ kind, paths, members }: Figure, change: (path: Path, kind: Kind) => Path): Figure => ({
  kind,
  paths: paths.map((path) => change(path, kind)),
  members: members.map((member) => mapPaths(member, change)),
});

/** The least collection that holds them all. */
export function collected(members: readonly Figure[]): Figure {
  const kind = members[0]?.kind;
  const areAlike = kind && !isCollection(kind) && members.every((member) => member.kind === kind);
  return collection(areAlike ? KINDS[KINDS.indexOf(kind) + 3] : "GeometryCollection", members);
}

/** One member as such, none as an empty figure of this kind. */
export const oneOrMore = (kind: Kind, members: readonly Figure[]): Figure =>
  members.length > 1 ? collected(members) : (members[0] ?? single(kind, []));

export const pointsAlong = (path: Path): Figure[] =>
  Array.from({ length: path.length / 2 }, (_, i) => single("Point", [[path[2 * i], path[2 * i + 1]]]));

export function figureOfShape(value: Geometry): Figure {
  if (!(value instanceof Shape)) return single("Point", [[value.x, value.y]]);
  if (value instanceof Points) return collection("MultiPoint", pointsAlong(value.body));
  if (value instanceof SLine) return single("LineString", value.isEmpty ? [] : [value.path]);
  if (value instanceof Line) {
    return oneOrMore(
      "LineString",
      chainsOf(value).map((chain) => single("LineString", [chain])),
    );
  }
  const { faces } = value as Region;
  return oneOrMore(
    "Polygon",
    faces.map((face) => single("Polygon", face.map(closed))),
  );
}
