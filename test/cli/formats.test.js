import { expect, test } from "vitest";
import { drawGrid } from "../../cli/formats/grid.ts";
import { workFolder } from "../support/terzo.js";

const RELATION = `query [const rel(tuple([Name: string, N: real, Note: text]))
  value (("=1+1" -2.5 'a,"b"') ("日本" undefined '') ("\x1b[2J" 1e999 '@x'))]`;

const output = async (commands, format) => (await workFolder().run(commands, "--format", format)).stdout;

test("a table is aligned, and shows control characters", async () => {
  expect((await output(RELATION, "table")).split("\n")).toEqual([
    "| Name    |         N | Note  |",
    "| ------- | --------: | ----- |",
    '| =1+1    |      -2.5 | a,"b" |',
    "| 日本    | undefined |       |",
    expect.stringMatching(/^\| \\x1b\[2J \| +\w+ \| @x {4}\|$/),
    "3 rows",
    "",
  ]);
});

test("csv guards against formulas, but leaves numbers alone", async () => {
  const lines = (await output(`${RELATION};\nquery -1`, "csv")).split("\n");
  expect(lines).toEqual(["Name,N,Note", `'=1+1,-2.5,"a,""b"""`, '日本,,""', expect.stringMatching(/,'@x$/), "-1", ""]);
});

test("json keeps undefined and infinite values apart", async () => {
  expect(JSON.parse(await output(RELATION, "json")).map(({ N }) => N)).toEqual([-2.5, null, "Infinity"]);
});

test("geojson takes the first geometry, and the other attributes as properties", async () => {
  const query = "query [const rel(tuple([Id: int, Pos: point])) value ((1 (8.0 50.0)) (2 undefined))]";
  expect(JSON.parse(await output(query, "geojson"))).toEqual({
    type: "FeatureCollection",
    features: [
      { type: "Feature", geometry: { type: "Point", coordinates: [8, 50] }, properties: { Id: 1 } },
      { type: "Feature", geometry: null, properties: { Id: 2 } },
    ],
  });
});

test("nested output is an object file", async () => {
  const list = await output(RELATION, "nested");
  const { stdout } = await workFolder({ list }).run("restore r from list;\nquery r", "--format", "nested");
  expect(stdout).toBe(list);
});

function draw(rows, view) {
  const lines = [];
  const columns = ["A", "B", "C"].map((name) => ({ name, numeric: false }));
  drawGrid(
    { columns, count: rows.length, read: () => rows },
    { line: (text) => lines.push(...text.split("\n")) },
    view,
  );
  return lines;
}

test.each([0, 1, 1000, 1001, 2500])("a table of %i rows has one heading and one width", (count) => {
  const lines = draw(
    Array.from({ length: count }, (_, i) => [`${i}`, "b", "c"]),
    {},
  );
  expect(new Set(lines.slice(0, -1).map(({ length }) => length)).size).toBe(1);
  expect(lines).toHaveLength(count + 3);
});

test("a table cut to the terminal says what it leaves out", () => {
  const lines = draw(Array(5).fill(["x".repeat(90), "y".repeat(90), "z".repeat(90)]), { width: 30, rows: 2 });
  expect(Math.max(...lines.slice(0, -1).map(({ length }) => length))).toBeLessThanOrEqual(30);
  expect(lines[2]).toMatch(/x… \| y+… \|$/);
  expect(lines.at(-1)).toBe("5 rows, first 2 shown, no room for C");
});

test("geojson makes a feature of a lone geometry, and json an array of a list", async () => {
  const { features } = JSON.parse(await output("query makepoint(8, 50)", "geojson"));
  expect(features).toEqual([{ type: "Feature", geometry: { type: "Point", coordinates: [8, 50] }, properties: {} }]);
  expect(JSON.parse(await output("list type constructors", "json")).flatMap(Object.values)).toContain("mpoint");
});

test("help shows a type with a constant of it", async () => {
  expect(await output("help mpoint", "table")).toMatch(
    /^type mpoint +\(TemporalAlgebra\).*kinds: .*DATA.*\[const mpoint value /s,
  );
});

test("an flist is shown as its matrix of pieces", async () => {
  const query = "query intstream(1, 5) transformstream spread[; Elem, 3, TRUE;]";
  const show = async (format) => (await workFolder().run(query, "--servers", "2", "--format", format)).stdout;
  expect(await show("table")).toMatch(
    /Row.*Tuples.*\n(.*\n)?\W*1\W+1\W+1\W+1\W.*\n\W*2\W+1\W+2\W+2\W.*\n\W*3\W+1\W+1\W+2\W/,
  );
  expect((await show("nested")).replace(/\s+/g, " ")).toContain("((1 (1) '') (2 (1) '') (1 (1) '')) 3 ");
});
