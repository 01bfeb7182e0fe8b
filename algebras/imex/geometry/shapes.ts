// GeoJSON geometries as values of the spatial types.
import { type DataType, UserError } from "../../../core/index.ts";
import { line, lineOf, point, pointOf, points, pointsOf, region, regionOf } from "../../spatial/index.ts";
import { excerpt } from "../io/files.ts";
import { jsonText } from "../json/values.ts";

type Position = readonly number[];

/** A geometry's pieces, by dimension. */
interface Parts {
  readonly positions: Position[];
  readonly paths: Position[][];
  readonly polygons: Position[][][];
}

/** For each type: the parts that it adds to, and how deep the coordinates of one part nest above a position. */
const GEOMETRY_TYPES = new Map<unknown, readonly [keyof Parts, number]>([
  ["Point", ["positions", 0]],
  ["MultiPoint", ["positions", 0]],
  ["LineString", ["paths", 1]],
  ["MultiLineString", ["paths", 1]],
  ["Polygon", ["polygons", 2]],
  ["MultiPolygon", ["polygons", 2]],
]);

/** Well-known binary writes an empty point as NaNs. */
const isEmpty = (coordinates: unknown): boolean => Array.isArray(coordinates) && coordinates.every(Number.isNaN);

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
  if (!kind || depth === undefined)
    throw new UserError(`${excerpt(typeof type === "string" ? type : jsonText(type))} is no type of geometry`);
  for (const part of String(type).startsWith("Multi") && Array.isArray(coordinates) ? coordinates : [coordinates]) {
    if (isEmpty(part)) continue;
    if (!nests(part, depth)) throw new UserError(`the coordinates are not those of a ${type}`);
    parts[kind].push(part as never);
  }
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
  make: ({ positions: [position] }) => position && pointOf(position[0], position[1]),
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

/** One of the columns that a GeometryGuess has given. */
export const geometryPartOf = (heading: string, dataType: DataType): GeometryColumn =>
  columnOfShape(heading, SHAPES.find((shape) => shape.dataType === dataType) ?? POINT);

/** Finds out which spatial types some geometries need: one for each dimension that occurs. */
export class GeometryGuess {
  readonly #kinds = new Set<keyof Parts>();
  #singlePoints = true;
  #hasMeasures = false;

  add(geometry: unknown): void {
    const parts = partsOf(geometry);
    for (const { kind } of SHAPES) if (parts[kind].length > 0) this.#kinds.add(kind);
    this.#singlePoints &&= parts.positions.length <= 1;
    this.#hasMeasures ||= parts.paths.some((path) => path[0].length > 3);
  }

  get warnings(): string[] {
    return this.#hasMeasures ? ["the fourth number of each position, which may be a time, is dropped"] : [];
  }

  columns(heading: string): GeometryColumn[] {
    const shapes = SHAPES.filter(({ kind }) => this.#kinds.has(kind)).map((shape) =>
      shape.kind === "positions" && this.#singlePoints ? POINT : shape,
    );
    if (shapes.length <= 1) return [columnOfShape(heading, shapes[0] ?? POINT)];
    return shapes.map((shape) => columnOfShape(heading + shape.suffix, shape));
  }
}
