import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, expect, test } from "vitest";
import { openSession } from "../../support/session.js";

let db;
beforeAll(async () => {
  db = await openSession();
});
afterAll(() => db.close());

const pathOf = (name) => join(db.home, name);
const file = (name) => `'${pathOf(name)}'`;
const relation = (attributes, rows) => `[const rel(tuple([${attributes}])) value (${rows})]`;
const listed = async (stream) => (await db.query(`${stream} consume`)).value;

test.each([
  ["point", "((1.5 2.0))", "(undefined)"],
  ["points", "(((1.0 2.0) (3.0 4.0)))", "(())"],
  ["line", "(((0.0 0.0 1.0 0.0) (0.0 0.0 0.0 1.0) (0.0 1.0 1.0 0.0) (5.0 5.0 6.0 7.0)))", "(())"],
  ["region", "(((((0 0) (9 0) (9 9) (0 9)) ((1 1) (2 1) (1 2))) (((20 0) (21 0) (20 1)))))", "(())"],
])("a %s comes back from a shapefile, and a missing one as a null shape", async (type, value, nothing) => {
  const given = (missing) => `${relation(`G: ${type}`, `${value} ${missing} ${value}`)} feed`;
  expect(await db.plain(`${given("(undefined)")} shpexport[${file("a.shp")}, G, ${file("a.shx")}] count`)).toBe(3);
  expect(await db.plain(`(shpimport2(${file("a.shp")}) namedtransformstream[G]) = (${given(nothing)})`)).toBe(true);

  const [shapes, index] = ["a.shp", "a.shx"].map((name) => readFileSync(pathOf(name)));
  expect([shapes, index].map((bytes) => 2 * bytes.readInt32BE(24))).toEqual([shapes.length, 124]);
  expect([100, 108, 116].map((at) => shapes.readInt32BE(2 * index.readInt32BE(at)))).toEqual([1, 2, 3]);
});

test("a shapefile has its box, and outer rings that are closed and run clockwise", async () => {
  await db.query(`[const region value ((((0 0) (4 0) (0 3))))] feed shpexport[${file("b.shp")}] count`);
  const bytes = readFileSync(pathOf("b.shp"));
  const reals = (start, count) => Array.from({ length: count }, (_, i) => bytes.readDoubleLE(start + 8 * i));
  expect(reals(36, 4)).toEqual([0, 0, 4, 3]);
  expect(reals(156, 8)).toEqual([0, 0, 0, 3, 4, 0, 0, 0]);
});

test("a dBASE table keeps values, blanks and what is undefined", async () => {
  const long = "é".repeat(600);
  const rows = `(-7 0.1234567 TRUE " Zoë " "2020-02-29-12:00" '${long}' (1 2))
    (undefined undefined undefined undefined undefined undefined undefined) (0 1.25e12 FALSE "a" "2020-01-01" '' (1 2))`;
  const attributes = "N: int, R: real, B: bool, LongerThanTen: string, LongerThanTenToo: instant, T: text, P: point";
  await db.query(`${relation(attributes, rows)} feed db3export[${file("c.dbf")}] count`);
  expect(await db.plain(`dbimport2(${file("c.dbf")}) validateAttr consume`)).toEqual([
    { N: -7, R: 0.123457, B: true, LongerThan: " Zoë ", LongerThan_0: "2020-02-29-12:00", T: long },
    {},
    { N: 0, R: 1.25e12, B: false, LongerThan: "a", LongerThan_0: "2020-01-01", T: "" },
  ]);
});

test("an empty stream gives files, and a consumer that stops early gives whole ones", async () => {
  const exported = (last) =>
    `intstream(1, ${last}) transformstream extend[P: makepoint(.Elem, 0)] shpexport[${file("d.shp")}, P] db3export[${file("d.dbf")}]`;
  for (const [stream, count] of [
    [exported(0), 0],
    [`${exported(9)} head[2]`, 2],
    [exported(20000), 20000],
  ]) {
    await db.query(`${stream} count`);
    expect(await db.plain(`readshapefile(${file("d.shp")}) filter[.Elem = getx(.Geometry)] count`)).toBe(count);
  }
});

test("a value that does not fit is an error, and leaves the old files", async () => {
  const exported = (name) =>
    `${relation("S: string, T: text", `("a" 'b') ("${name}" 'c')`)} feed db3export[${file("e.dbf")}] count`;
  await db.query(exported("x"));
  await expect(db.query(exported("é".repeat(25)))).rejects.toThrow(
    "record 2, S: it takes 50 bytes, but its field has 48",
  );
  expect(await listed(`dbimport2(${file("e.dbf")})`)).toBe(`(("a" 'b') ("x" 'c'))`);
  await expect(db.query(`makepoint(1, 2) feed shpexport[${file("no/e.shp")}] count`)).rejects.toThrow("cannot write");
});

test("deleted records are left out, and a damaged memo file is an error", async () => {
  await db.query(`${relation("T: text", "('a') ('b')")} feed db3export[${file("f.dbf")}] count`);
  const bytes = readFileSync(pathOf("f.dbf"));
  bytes.write("*", bytes.readUInt16LE(8));
  writeFileSync(pathOf("f.dbf"), bytes);
  expect(await listed(`dbimport2(${file("f.dbf")})`)).toBe("(('b'))");
  writeFileSync(pathOf("f.dbt"), readFileSync(pathOf("f.dbt")).subarray(0, 1025));
  await expect(listed(`dbimport2(${file("f.dbf")})`)).rejects.toThrow(/record 2: .* has no whole text at block 2/);
});

test("csvimport2 names its attributes by the first line, whatever it skips", async () => {
  writeFileSync(pathOf("g.csv"), ' x  y ,"a,b",,TUPLE,_n,x-y,x.y\nskipped\n#no\n1,"2,3",4,5,6,7,8\n');
  expect(await db.plain(`csvimport2(${file("g.csv")}, 2, "#", ",", TRUE, FALSE) consume`)).toEqual([
    { X_y: "1", A_b: "2,3", Unknown2: "4", TUPLE3: "5", A_n: "6", X_y_0: "7", X_y_1: "8" },
  ]);
});

test.each([
  ["restoredVector", "create_vector(1, 2)"],
  ["restoredTable", "intstream(1, 3) transformstream consume"],
  ["restoredFunction", "(fun(n: int) n + 1)"],
])("saveObject writes what restore reads: %s", async (name, expression) => {
  expect(await db.plain(`${expression} saveObject["any", ${file(name)}]`)).toBe(true);
  await db.command(`restore ${name} from ${file(name)}`);
  expect((await db.query(name)).list).toBe((await db.query(expression)).list);
});

test("saveObject gives FALSE, and says why, where it cannot write", async () => {
  expect(await db.plain(`1 saveObject["a", ${file("no/h")}] or (1 saveObject["a b", ${file("h")}])`)).toBe(false);
  expect(db.warnings).toEqual([
    expect.stringContaining("cannot write"),
    expect.stringContaining("cannot name an object"),
  ]);
  expect(existsSync(pathOf("h"))).toBe(false);
});
