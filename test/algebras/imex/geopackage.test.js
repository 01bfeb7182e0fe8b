import { readdirSync, readFileSync } from "node:fs";
import sqlite from "node-sqlite3-wasm";
import { expect, test } from "vitest";
import { readWkt, writeWkb } from "../../../algebras/spatial/index.ts";
import { translateSql } from "../../../optimizer/command.ts";
import { sessionWithFiles } from "./files.js";

const s = await sessionWithFiles({ translate: translateSql });
const TOWNS = "examples/files/towns.gpkg";
const blob = (text) => `x'47500001e6100000${writeWkb(readWkt(text).figure).toString("hex")}'`;

/** The example, changed by some SQL. */
function changed(statements) {
  const path = s.file(readFileSync(TOWNS));
  const database = new sqlite.Database(path);
  database.exec(`pragma foreign_keys = off; ${statements}`);
  database.close();
  return path;
}

const withLayer = (kind, columns, rows) =>
  changed(`create table "a ""b" (shape blob, ${columns}); insert into "a ""b" values ${rows};
    insert into gpkg_contents (table_name, data_type) values ('a "b', 'features');
    insert into gpkg_geometry_columns values ('a "b', 'shape', '${kind}', 4326, 0, 0)`);
const read = (path, options = "") => s.read(`readgeopackage('${path}', 'layer=A "b ${options}')`);

test("a layer has the features that it was made from, also for two readers at once, and leaves no file", async () => {
  const { plain } = await s.read("readgeojson('examples/files/towns.geojson')");
  expect((await s.read(`readgeopackage('${TOWNS}')`)).plain).toMatchObject(plain);
  const pairs = `readgeopackage('${TOWNS}') loopsel[readgeopackage('${TOWNS}')] count`;
  expect(await s.plain(pairs)).toBe(plain.length ** 2);
  expect(readdirSync("examples/files").filter((name) => name.includes("gpkg"))).toEqual(["towns.gpkg"]);
});

test("columns get their declared types", async () => {
  const path = withLayer(
    "LINESTRING",
    "b boolean, i mediumint, l integer, r float, t text(5), d datetime, y blob",
    `(${blob("LINESTRING(3 4,1 2)")}, 1, 2, 9007199254740993, 4, '05', '2024-05-01T08:00:00.500Z', x'0aff'),
     (null, null, null, null, null, null, null, null)`,
  );
  const { type, plain } = await read(path);
  expect(type).toBe("Geometry: line, B: bool, I: int, L: longint, R: real, T: string, D: instant, Y: string");
  const row = { B: true, I: 2, L: "9007199254740993", R: 4, T: "05", D: "2024-05-01T08:00:00.500", Y: "0aff" };
  expect(plain).toEqual([{ Geometry: "((1.0 2.0 3.0 4.0))", ...row }, {}]);
  expect((await read(path, "types=Geometry:geometry")).plain[0].Geometry).toBe("LINESTRING(3 4,1 2)");
  await expect(s.read(`readgeopackage('${path}')`)).rejects.toThrow("has 2 layers");
});

test("a file in WAL mode is read, unless changes are pending", async () => {
  const bytes = readFileSync(TOWNS).fill(2, 18, 20);
  const path = s.file(bytes, "wal.gpkg");
  expect((await s.command(`select count(*) as N from '${path}'`)).plain).toEqual([
    { N: await s.plain(`readgeopackage('${TOWNS}') count`) },
  ]);
  s.file("7 pending", "wal.gpkg-wal");
  await expect(s.read(`readgeopackage('${path}')`)).rejects.toThrow("still in its -wal file");
});

test.each([
  ["a text among numbers", () => withLayer("POINT", "i int", "(null, 1), (null, 'x')"), 'row 2: "x" in the column i'],
  [
    "another kind of geometry",
    () => withLayer("POINT", "i int", `(${blob("LINESTRING(0 0,1 1)")}, 1)`),
    "row 1: a LineString",
  ],
  ["a geometry without its header", () => withLayer("POINT", "i int", "(x'0101', 1)"), "header"],
  ["a missing layer", () => TOWNS, "has no layer"],
  [
    "an endless view",
    () =>
      changed(
        "drop table gpkg_contents; create view gpkg_contents as with recursive r(n) as (select 1 union all select n from r) select n as table_name, n as data_type from r",
      ),
    "is a view",
  ],
  ["another database", () => changed("drop table gpkg_contents"), "is no GeoPackage"],
  ["a file cut short", () => s.file(readFileSync(TOWNS).subarray(0, 3000)), "damaged"],
  ["a text file", () => s.file("a,b"), "is no GeoPackage"],
])("%s is refused", (_, path, message) => expect(read(path())).rejects.toThrow(message));
