import { copyFileSync } from "node:fs";
import { afterAll, expect, test } from "vitest";
import { DuckDb } from "../../../bench/duckdb.ts";
import { relation, sessionWithFiles } from "./files.js";

const db = await sessionWithFiles();
const duckdb = await DuckDb.open();
afterAll(() => duckdb.close());

const parquet = (name, query) =>
  duckdb.run(`COPY (${query}) TO '${db.pathOf(name)}' (FORMAT parquet, ROW_GROUP_SIZE 2048)`);
const read = (reader, pattern) => db.read(`${reader}('${db.pathOf(pattern)}')`);

test("CSV files come in sorted order, with columns matched by name and the types of all", async () => {
  db.file("b;a;\ny;2.5;\n", "m2.csv");
  db.file("A,B\n1,x\n", "m1.csv");
  expect(await read("readcsv", "m?.csv")).toMatchObject({ type: "A: real, B: string", rows: '((1.0 "x") (2.5 "y"))' });
  db.file("A,C\n1,x\n", "m3.csv");
  await expect(read("readcsv", "m*.csv")).rejects.toThrow(/m3.csv does not fit .*m1.csv: it has no column B/);
});

test("a name that exists is no pattern, and a pattern must match", async () => {
  db.file("A\n1\n", "n[1].csv");
  db.file("A\n2\n", "n1.csv");
  expect((await read("readcsv", "n[1].csv")).rows).toBe("((1))");
  expect((await db.read(`${relation("A: int")} csvimport['${db.pathOf("n*.csv")}', 1, ""]`)).rows).toBe("((2) (1))");
  await expect(read("readjson", "*.none")).rejects.toThrow("*.none: no file matches this pattern");
});

test("a file that comes later is seen", async () => {
  db.file('{"a":1}', "j1.json");
  expect((await read("readjson", "j*.json")).type).toBe("A: int");
  db.file('[{"b":true}]', "j2.json");
  expect((await read("readjson", "j*.json")).rows).toBe("((1 undefined) (undefined TRUE))");
});

test("Parquet files share the widest type", async () => {
  await parquet("p1.parquet", "SELECT 1 AS a, 2 AS b");
  await parquet("p2.parquet", "SELECT 2.5 AS b, 9007199254740993 AS a");
  expect(await read("readparquet", "p*.parquet")).toMatchObject({
    type: "A: longint, B: real",
    // In list form, a large longint is its high and its low 32 bits.
    rows: "((1 2.0) ((2097152 1) 2.5))",
  });
  await parquet("p3.parquet", "SELECT 'x' AS a, 1 AS b");
  await expect(read("readparquet", "p*.parquet")).rejects.toThrow(
    /p3.parquet does not fit .* the type string, not int/,
  );
});

test.each([
  ["readgeojson", ["geojson"]],
  ["readshapefile", ["shp", "dbf"]],
])("%s takes a pattern", async (reader, extensions) => {
  for (const extension of extensions) {
    for (const copy of [1, 2]) copyFileSync(`examples/files/towns.${extension}`, db.pathOf(`g${copy}.${extension}`));
  }
  const [one, both] = [await read(reader, `g1.${extensions[0]}`), await read(reader, `g*.${extensions[0]}`)];
  expect(both.rows).toBe(`(${one.rows.slice(1, -1)} ${one.rows.slice(1, -1)})`);
});

test.each([
  ["i::INT", "4100", 4096],
  ["(i + 4000000000)::UINTEGER", "4000004100", 4096],
  ["i - 5000", "-900", 4096],
  ["(i / 100)::DECIMAL(9, 2)", "41.0", 4096],
  ["(i / 100)::DECIMAL(30, 2)", "41.0", 4096],
  ["i / 8", "512.5", 0],
  ["DATE '2000-01-01' + (i - 4100)::INT", '[const instant value "2000-01-01"]', 4096],
  ["TIMESTAMP '2000-01-01' + to_seconds(i - 4100)", '[const instant value "2000-01-01"]', 4096],
])("row groups of %s are skipped by their statistics", async (value, bound, below) => {
  await parquet("sorted.parquet", `SELECT ${value} AS v FROM range(10240) t(i)`);
  const reader = `readparquet('${db.pathOf("sorted.parquet")}')`;
  const count = async (steps) => Number((await db.query(`${reader} ${steps} count`)).value);
  expect(await count(`feedblocks[V, ${bound}, ${bound}]`)).toBe(6144 - below);
  for (const [comparison, rows] of Object.entries({ "=": 1, "<": 4100, "<=": 4101, ">": 6139, ">=": 6140 })) {
    expect(await count(`{x} filter[.V_x ${comparison} ${bound}]`)).toBe(rows);
  }
});

test("a filter does not touch the row groups that it rules out", async () => {
  await parquet("faulty.parquet", "SELECT i, if(i = 5000, INTERVAL 1 MONTH, NULL) AS d FROM range(8192) t(i)");
  const rows = (test) => db.read(`readparquet('${db.pathOf("faulty.parquet")}') filter[${test}]`);
  expect((await rows(".I < 1")).rows).toBe("((0 undefined))");
  await expect(rows(".I > 4096")).rejects.toThrow("row 5001, column d");
});
