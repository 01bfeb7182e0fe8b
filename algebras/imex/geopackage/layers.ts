// The layers of a GeoPackage, and the types of their columns.
import { type Context, type DataType, UserError } from "../../../core/index.ts";
import { instant } from "../../datetime/index.ts";
import { type Figure, geometry, line, point, points, readWkb, region } from "../../spatial/index.ts";
import { bool, int, longint, real, string } from "../../standard/index.ts";
import { figureAs, givenGeometryTypes } from "../geometry/given-types.ts";
import { systemWarnings } from "../geometry/systems.ts";
import { plainDate } from "../inference/dates.ts";
import type { RowColumn } from "../inference/rows.ts";
import { excerpt } from "../io/files.ts";
import { type GeoPackage, quoted, type Record } from "./database.ts";

const TYPE_OF_KIND = new Map<string, DataType>([
  ["POINT", point],
  ["MULTIPOINT", points],
  ["LINESTRING", line],
  ["MULTILINESTRING", line],
  ["POLYGON", region],
  ["MULTIPOLYGON", region],
]);

/** The bytes of the box in a geometry's header, by the code in its flags. */
const BOX_BYTES = [0, 32, 48, 48, 64];
const HEADER_BYTES = 8;

function figureIn(blob: unknown): Figure {
  const box =
    blob instanceof Uint8Array && blob[0] === 0x47 && blob[1] === 0x50 ? BOX_BYTES[(blob[3] >> 1) & 7] : undefined;
  if (box === undefined) throw new UserError("the geometry does not start with the header of a GeoPackage");
  return readWkb((blob as Uint8Array).subarray(HEADER_BYTES + box)).figure;
}

const isNumber = (value: unknown) => typeof value === "number" || typeof value === "bigint";
const isWhole = (value: unknown) => typeof value === "bigint" || Number.isSafeInteger(value);

/** SQLite lets any value into any column. Each gives null for one that is not of its type. */
const CONVERSIONS = new Map<DataType, (value: never) => unknown>([
  [bool, (value) => (value === 0 || value === 1 ? value === 1 : null)],
  [int, (value) => (isWhole(value) && Number.isSafeInteger(Number(value)) ? Number(value) : null)],
  [longint, (value) => (isWhole(value) ? BigInt(value) : null)],
  [real, (value) => (isNumber(value) ? Number(value) : null)],
  [instant, (value) => (typeof value === "string" ? plainDate(value) : null)],
  [string, (value: unknown) => (value instanceof Uint8Array ? Buffer.from(value).toString("hex") : String(value))],
]);

function typeOf(file: GeoPackage, table: string, column: string, declared: string): DataType {
  if (declared === "BOOLEAN") return bool;
  if (/^(DATE|TIMESTAMP)/.test(declared)) return instant;
  if (/^(FLOAT|DOUBLE|REAL|NUMERIC|DECIMAL)/.test(declared)) return real;
  if (!/^(TINY|SMALL|MEDIUM|BIG)?INT/.test(declared)) return string;
  const limit = Number.MAX_SAFE_INTEGER;
  const isLong = `typeof(${quoted(column)}) = 'integer' and ${quoted(column)} not between -${limit} and ${limit}`;
  const [found] = file.rows(`select 1 from ${quoted(table)} where ${isLong} limit 1`);
  return found ? longint : int;
}

function expectStored(file: GeoPackage, table: string): void {
  const kind = file.kindOf(table);
  if (kind === "table") return;
  if (!kind) throw new UserError(`${file.path} is no GeoPackage: it has no table ${excerpt(table)}`);
  throw new UserError(`${file.path}: ${excerpt(table)} is a view or has computed columns, which is not supported`, {
    hint: "save it as a layer of its own, as ogr2ogr does",
  });
}

function tableNamed(file: GeoPackage, given: string | undefined): string {
  expectStored(file, "gpkg_contents");
  const listed = file.rows(
    "select table_name from gpkg_contents where lower(data_type) in ('features', 'attributes', 'aspatial')",
  );
  const names = Array.from(listed, (row) => String(row.table_name));
  // QGIS keeps its styles in a table of the file.
  const fitting = names.filter((name) =>
    given ? name.toLowerCase() === given.toLowerCase() : name !== "layer_styles",
  );
  if (fitting.length === 1) return fitting[0];
  if (names.length === 0)
    throw new UserError(`${file.path} has no layer of features or attributes; tiles are not supported`);
  throw new UserError(`${file.path} has ${given ? `no layer ${excerpt(given)}` : `${names.length} layers`}`, {
    hint: `name one of ${names.slice(0, 40).join(", ")}, as in readgeopackage('${file.path}', 'layer=${names[0]}')`,
  });
}

/** The column that holds the table's geometries, their kind, and their coordinate system. */
function geometriesOf(file: GeoPackage, table: string): Record | undefined {
  if (!file.kindOf("gpkg_geometry_columns")) return undefined;
  for (const needed of ["gpkg_geometry_columns", "gpkg_spatial_ref_sys"]) expectStored(file, needed);
  const [found] = file.rows(
    `select column_name, geometry_type_name, definition from gpkg_geometry_columns
     left join gpkg_spatial_ref_sys using (srs_id) where table_name = ? collate nocase`,
    table,
  );
  return found;
}

export interface LayerColumn extends RowColumn<Record> {
  /** What selects it from the table. */
  readonly source: string;
}

export function layerIn(file: GeoPackage, settings: { layer?: string; types?: string }, context: Context) {
  const table = tableNamed(file, settings.layer);
  expectStored(file, table);
  const geometries = geometriesOf(file, table);
  const [given] = givenGeometryTypes(settings.types, geometries ? ["Geometry"] : [], context);
  const columns = [...file.rows("select name, type from pragma_table_xinfo(?)", table)].map((row, at): LayerColumn => {
    const source = String(row.name);
    const isGeometry = source.toLowerCase() === String(geometries?.column_name ?? "").toLowerCase();
    const dataType = isGeometry
      ? (given ?? TYPE_OF_KIND.get(String(geometries?.geometry_type_name).toUpperCase()) ?? geometry)
      : typeOf(file, table, source, String(row.type).toUpperCase());
    const ofFigure = isGeometry ? figureAs(dataType) : undefined;
    const key = `c${at}`;
    function convert(record: Record): unknown {
      const stored = record[key];
      if (stored === null) return undefined;
      const value = ofFigure ? ofFigure(figureIn(stored)) : CONVERSIONS.get(dataType)?.(stored as never);
      if (value !== null) return value;
      throw new UserError(`${excerpt(String(stored))} in the column ${source} is not a value of type ${dataType.name}`);
    }
    return { heading: isGeometry ? "Geometry" : source, source: `${quoted(source)} as ${key}`, dataType, convert };
  });
  const system = geometries?.definition;
  return { table, columns, warnings: system === "undefined" ? [] : systemWarnings(system) };
}
