import { expect, test } from "vitest";
import { sessionWithFiles } from "./files.js";
import { dbfOf, MULTIPOINT, POINT, POINT_Z, POLYGON, POLYLINE, shpOf } from "./shapefiles.js";

const s = await sessionWithFiles();
let count = 0;

/** Writes the files, by extension, and gives the stream that reads them. */
function stream(files) {
  const stem = `shapes${count++}`;
  const [path] = Object.entries(files).map(([extension, content]) => s.file(content, `${stem}.${extension}`));
  return `readshapefile('${path}')`;
}

const pointsUpTo = (length) =>
  shpOf(
    POINT,
    Array.from({ length }, (_, index) => [index + 1, 0]),
  );
const clockwise = (from, to) =>
  JSON.parse(`[[${from},${from}],[${from},${to}],[${to},${to}],[${to},${from}],[${from},${from}]]`);

test("attributes get their types, blank ones are undefined, and deleted records are left out", async () => {
  const fields = ["name C 8", "n N 5", "id N 18", "x N 8 2", "ok L 1", "day D 8"].map((field) => field.split(" "));
  const dbf = dbfOf(
    fields.map(([name, kind, ...sizes]) => [name, kind, ...sizes.map(Number)]),
    [
      [" ", "Köln", "  -12", "9007199254740993", "2.50", "Y", "20240229"],
      ["*", "gone", "1", "1", "1", "N", "20240101"],
      [" ", "", "*****", "", "", "?", "00000000"],
    ],
  );
  expect(await s.read(stream({ shp: pointsUpTo(3), dbf }))).toMatchObject({
    type: "Name: string, N: int, Id: longint, X: real, Ok: bool, Day: instant, Geometry: point",
    rows: `(("Köln" -12 (2097152 1) 2.5 TRUE "2024-02-29" (1.0 0.0)) (${"undefined ".repeat(6)}(3.0 0.0)))`,
  });
});

test.each([
  ["point", POINT_Z, [7, 2, 3, 0], "getx", 7],
  ["points", MULTIPOINT, clockwise(0, 1), "no_components", 4],
  ["line", POLYLINE, [clockwise(0, 1), clockwise(2, 4)], "size", 12],
  ["region", POLYGON, [clockwise(0, 4), clockwise(5, 6), clockwise(1, 3).reverse()], "size", 13],
])("shapes become a %s", async (type, code, shape, measure, expected) => {
  const shapes = stream({ shp: shpOf(code, [shape, null]) });
  expect(await s.read(shapes)).toMatchObject({
    type: `Geometry: ${type}`,
    warnings: expect.stringContaining("no .dbf"),
  });
  expect((await s.read(`${shapes} projectextend[; M: ${measure}(.Geometry)]`)).plain).toEqual([{ M: expected }, {}]);
});

test("the .cpg file names the encoding", async () => {
  const files = { SHP: pointsUpTo(1), DBF: dbfOf([["A", "C", 4]], [[" ", "\xf6\x80"]], "latin1") };
  await expect(s.read(stream(files))).rejects.toThrow(/record 1: .*--encoding/);
  expect((await s.read(stream({ ...files, CPG: "1252\r\n" }))).plain[0].A).toBe("ö€");
});

test.each([
  ["932", "93fa967b", "日本"],
  ["SJIS", "93fa967b", "日本"],
  ["936", "d6d0", "中"],
  ["949", "8141c7d1", "갂한"],
  ["ANSI 950", "a4a4", "中"],
  ["437", "81e1", "üß"],
  ["OEM 850", "9b", "ø"],
  ["CP852", "9d", "Ł"],
  ["866", "9f", "Я"],
  ["20866", "f1", "Я"],
  ["874", "a1", "ก"],
  ["88592", "a3", "Ł"],
  ["28605", "a4", "€"],
  ["ISO 8859-5", "cf", "Я"],
  ["\ufeffUTF8", "c3bc", "ü"],
  ["65001", "c3bc", "ü"],
])("the code page %s is read", async (cpg, bytes, text) => {
  const dbf = dbfOf([["A", "C", 6]], [["20", bytes]], "hex");
  expect((await s.read(stream({ shp: pointsUpTo(1), dbf, cpg }))).plain[0].A).toBe(text);
});

test("rings are holes by where they lie", async () => {
  const shp = shpOf(POLYGON, [[clockwise(2, 3).reverse(), clockwise(1, 4), clockwise(0, 5).reverse()]]);
  expect(await s.plain(`area(${stream({ shp })} extract[Geometry])`)).toBe(17);
});

test("a projected system is pointed out", async () => {
  const degrees = 'GEOGCS["GCS_WGS_1984",DATUM["D_WGS_1984"]]';
  const warningsFor = async (prj) => (await s.read(stream({ shp: pointsUpTo(1), dbf: numbers("1"), prj }))).warnings;
  expect(await warningsFor(degrees)).toBe("");
  expect(await warningsFor(`PROJCS["UTM 32N",${degrees}]`)).toContain('"UTM 32N" is dropped');
});

const numbers = (...fields) =>
  dbfOf(
    [["A", "N", 4]],
    fields.map((field) => [" ", field]),
  );

test.each([
  [{ shp: "PK" }, "is no shapefile"],
  [{ shp: pointsUpTo(2).subarray(0, -1) }, "is cut short"],
  [{ shp: pointsUpTo(2), dbf: numbers("1") }, "do not have the same number of records"],
  [{ shp: pointsUpTo(1), dbf: numbers("1", "2") }, "do not have the same number of records"],
  [{ shp: pointsUpTo(1), dbf: numbers("1").subarray(0, -3) }, "is cut short"],
  [{ shp: pointsUpTo(1), dbf: numbers("1x") }, 'record 1: "1x" in A is no int'],
  [{ shp: shpOf(POLYGON, [[clockwise(0, 1)]]).fill(0x7f, 148, 152) }, "record 1: the shape is damaged"],
  [{ shp: pointsUpTo(1), dbf: numbers("1"), cpg: "99" }, '"99", which is no known encoding'],
])("bad files %# are refused with their cause", async (files, message) => {
  await expect(s.read(stream(files))).rejects.toThrow(message);
});
