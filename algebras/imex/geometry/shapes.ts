// GeoJSON geometries as values of the spatial types.
import { type DataType, UserError } from "../../../core/index.ts";
import { line, lineOf, point, pointOf, points, pointsOf, region, regionOf } from "../../spatial/index.ts";
import { excerpt } from "../io/files.ts";

type Position = readonly number[];

/** A geometry's pieces, by dimension. */
interface Parts {
  readonly positions: Position[];
  readonly paths: Position[][];
  readonly polygons: Position[][][];
}

/** For each type: the parts that it adds to, and how deep its coordinates nest above a position. */
const GEOMETRY_TYPES = new Map<unknown, readonly [keyof Parts, number]>([
  ["Point", ["positions", 0]],
  ["MultiPoint", ["positions", 1]],
  ["LineString", ["paths", 1]],
  ["MultiLineString", ["paths", 2]],
  ["Polygon", ["polygons", 2]],
  ["MultiPolygon", ["polygons", 3]],
]);

function nests(coordinates: unknown, depth: number): coordinates is never[] {
  if (!Array.isArray(coordinates)) return false;
  if (depth > 0) return coordinates.every((inner) => nests(inner, depth - 1));
  return Number.isFinite(coordinates[0]) && Number.isFinite(coordinates[1]);
}

function partsOf(geometry: unknown, parts: Parts = { positions: [], paths: [], polygons: [] }): Parts {
  if (geometry === null || geometry === undefined) return parts;
  const { type, coordinates, geometries } = geometry as Record<string, unknown>;
  if (type === "GeometryCollection" && Array.isArray(geometries)) {
    for (const member of geometries) partsOf(member, parts);
    return parts;
  }
  const [kind, depth] = GEOMETRY_TYPES.get(type) ?? [];
  if (!kind || depth === undefined) throw new UserError(`${excerpt(String(type))} is no type of geometry`);
  if (Array.isArray(coordinates) && coordinates.length === 0) return parts;
  if (!nests(coordinates, depth)) throw new UserError(`the coordinates are not those of a ${type}`);
  for (const part of String(type).startsWith("Multi") ? coordinates : [coordinates]) parts[kind].push(part as never);
  return parts;
}

interface Shape {
  readonly dataType: DataType;
  readonly kind: keyof Parts;
  readonly suffix: string;
  make(parts: Parts): unknown;
}

const POINT: Shape = {
  dataType: point,
  kind: "positions",
  suffix: "Point",
  make: ({ positions: [[x, y]] }) => pointOf(x, y),
};
const SHAPES: readonly Shape[] = [
  { dataType: points, kind: "positions", suffix: "Points", make: ({ positions }) => pointsOf(positions) },
  { dataType: line, kind: "paths", suffix: "Line", make: ({ paths }) => lineOf(paths) },
  { dataType: region, kind: "polygons", suffix: "Region", make: ({ polygons }) => regionOf(polygons) },
];

export interface GeometryColumn {
  readonly heading: string;
  readonly dataType: DataType;
  /** Undefined for a geometry with no part of this column's dimension. */
  convert(geometry: unknown): unknown;
}

function columnOfShape(heading: string, { dataType, kind, make }: Shape): GeometryColumn {
  const convert = (geometry: unknown) => {
    const parts = partsOf(geometry);
    return parts[kind].length > 0 ? make(parts) : undefined;
  };
  return { heading, dataType, convert };
}

/** For a column that is known to hold geometries of this type, where an empty one is a value too. */
export function geometryColumnOf(heading: string, dataType: DataType): GeometryColumn | undefined {
  const shape = [POINT, ...SHAPES].find((shape) => shape.dataType === dataType);
  return shape && { heading, dataType, convert: (geometry) => (geometry ? shape.make(partsOf(geometry)) : undefined) };
}

/** Finds out which spatial types some geometries need: one for each dimension that occurs. */
export class GeometryGuess {
  readonly #kinds = new Set<keyof Parts>();
  #singlePoints = true;

  add(geometry: unknown): void {
    const parts = partsOf(geometry);
    for (const { kind } of SHAPES) if (parts[kind].length > 0) this.#kinds.add(kind);
    this.#singlePoints &&= parts.positions.length <= 1;
  }

  columns(heading: string): GeometryColumn[] {
    const shapes = SHAPES.filter(({ kind }) => this.#kinds.has(kind)).map((shape) =>
      shape.kind === "positions" && this.#singlePoints ? POINT : shape,
    );
    if (shapes.length <= 1) return [columnOfShape(heading, shapes[0] ?? POINT)];
    return shapes.map((shape) => columnOfShape(heading + shape.suffix, shape));
  }
}
