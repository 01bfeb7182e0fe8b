import { afterAll, expect, test } from "vitest";
import { DuckDb } from "../../../bench/duckdb.ts";
import { relation, sessionWithFiles } from "./files.js";

const s = await sessionWithFiles();
const duckdb = await DuckDb.open();
afterAll(() => duckdb.close());

test("GeoParquet's footer describes each column, and another program reads the same geometries", async () => {
  const path = s.pathOf();
  const rows = `(((1 2) 'LINESTRING(500000 4,1 2)' 'POINT(1 2)') ((3 -4) 'GEOMETRYCOLLECTION(POINT EMPTY)' undefined))`;
  const written = await s.read(
    `${relation("P: point, G: geometry, E: geography", rows)} feed parquetexport['${path}']`,
  );
  expect((await s.read(`readparquet('${path}')`)).rows).toBe(written.rows);
  const [[note]] = await duckdb.run(
    `SELECT decode(value) FROM parquet_kv_metadata('${path}') WHERE decode(key) = 'geo'`,
  );
  expect(JSON.parse(note)).toEqual({
    version: "1.1.0",
    primary_column: "P",
    columns: {
      P: { encoding: "WKB", geometry_types: ["Point"], bbox: [1, -4, 3, 2] },
      G: { encoding: "WKB", geometry_types: ["GeometryCollection", "LineString"], crs: null, bbox: [1, 2, 500000, 4] },
      E: { encoding: "WKB", geometry_types: ["Point"], edges: "spherical" },
    },
  });
  expect(await duckdb.run(`SELECT G::VARCHAR FROM read_parquet('${path}')`)).toEqual([
    ["LINESTRING (500000 4, 1 2)"],
    ["GEOMETRYCOLLECTION (POINT EMPTY)"],
  ]);
});

test("the option types makes geometries of Parquet's bytes and strings, and keeps a path's direction", async () => {
  const path = s.pathOf();
  await duckdb.run(
    `COPY (SELECT 1 AS n, g, st_aswkb(g) AS b, g::VARCHAR AS t FROM (SELECT 'LINESTRING(3 4,1 2)'::GEOMETRY AS g)) TO '${path}' (FORMAT parquet)`,
  );
  const reader = (types) => `readparquet('${path}', 'types=${types}')`;
  const WAY = "LINESTRING(3 4,1 2)";
  expect((await s.read(`${reader("G:geometry,B:geography,T:line")} filter[.N > 0]`)).plain).toEqual([
    { N: 1, G: WAY, B: WAY, T: "((1.0 2.0 3.0 4.0))" },
  ]);
  await expect(s.read(reader("B:point"))).rejects.toThrow("row 1, column b: a LineString");
  await expect(s.read(reader("T:int"))).rejects.toThrow("only for geometries");
  const geojson = s.file('{"type": "LineString", "coordinates": [[3, 4], [1, 2]]}');
  expect((await s.read(`readgeojson('${geojson}', 'types=Geometry:geometry')`)).plain).toEqual([{ Geometry: WAY }]);
});
