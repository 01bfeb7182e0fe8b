import { UserError } from "../../core/index.ts";
import { closedRing, type Position, positionsOf } from "./geometry/clipping.ts";
import { addPath, Line, lineOfSegments } from "./geometry/line.ts";
import { chainsOf } from "./geometry/network.ts";
import { type Points, pointSet, pointsIn } from "./geometry/points.ts";
import { Region } from "./geometry/region.ts";
import { regionOfCycles, regionOfFaces } from "./geometry/repair.ts";

// Geometries from coordinates as GeoJSON nests them. A position's numbers after x and y are ignored.

type Path = readonly (readonly number[])[];

function flattened(path: Path): number[] {
  const coordinates = path.flatMap((position) => [position[0], position[1]]);
  if (!coordinates.every(Number.isFinite)) throw new UserError("a position needs two finite numbers");
  return coordinates;
}

export const pointsOf = (positions: Path): Points => pointSet(pointsIn(flattened(positions)));

export const lineOf = (paths: readonly Path[]): Line =>
  lineOfSegments(paths.reduce((ends: number[], path) => addPath(ends, flattened(path)), []));

/** A polygon's rings may come in any order, be closed or not, and run either way. */
export const regionOf = (polygons: readonly (readonly Path[])[]): Region =>
  regionOfFaces(polygons.map((rings) => rings.map(flattened)));

/** For rings that are not grouped into polygons, as in a shapefile. */
export const regionOfRings = (rings: readonly Path[]): Region => regionOfCycles(rings.map(flattened));

/** Undoes `pointsOf`, `lineOf` and `regionOf`. Rings are closed; outlines run counter-clockwise, and holes the other way. */
export function coordinatesOf(value: Points): Position[];
export function coordinatesOf(value: Line): Position[][];
export function coordinatesOf(value: Region): Position[][][];
export function coordinatesOf(value: Points | Line | Region): unknown[] {
  if (value instanceof Region) return value.faces.map((face) => face.map(closedRing));
  return value instanceof Line ? chainsOf(value).map(positionsOf) : positionsOf(value.body);
}
