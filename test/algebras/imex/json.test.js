import { gzipSync } from "node:zlib";
import { describe, expect, test } from "vitest";
import { CHUNK_BYTES } from "../../../algebras/imex/io/chunks.ts";
import { readList } from "../../../core/index.ts";
import { relation, sessionWithFiles } from "./files.js";

const s = await sessionWithFiles();

describe("readjson", () => {
  const read = (content) => s.read(`readjson('${s.file(content)}')`);
  const OBJECTS = [
    '{"id": 9007199254740993, "n": 1, "x": 1, "day": "2024-01-31", "zip": "01067", "tags": {"a": [12345678901234567890]}}',
    '{"id": 2, "n": null, "x": 2.5, "day": "2024-01-31T10:00:00+01:00", "ok": true}',
  ];

  test.each([
    ["lines", OBJECTS.join("\n")],
    ["gzipped lines with CRLF and blanks", gzipSync(`\ufeff${OBJECTS.join("\r\n\r\n")}\r\n`)],
    ["an array", `[\n${OBJECTS.join(",\n")}\n]`],
    ["objects on several lines", OBJECTS.join("\n").replaceAll(", ", ",\n")],
  ])("reads %s", async (_, content) => {
    const { type, plain } = await read(content);
    expect(type).toBe("Id: longint, N: int, X: real, Day: instant, Zip: string, Tags: text, Ok: bool");
    expect(plain).toEqual([
      { Id: "9007199254740993", N: 1, X: 1, Day: "2024-01-31", Zip: "01067", Tags: '{"a":[12345678901234567890]}' },
      { Id: 2, X: 2.5, Day: "2024-01-31T09:00:00", Ok: true },
    ]);
  });

  test.each([
    ["31/12/2020", ["2020-04-03", "2020-12-31"]],
    ["12/31/2020", ["2020-03-04", "2020-12-31"]],
    ["05/06/2020", ["03/04/2020", "05/06/2020"]],
  ])("reads 03/04/2020 as a date only if another, such as %s, settles the order", async (other, expected) => {
    const { plain } = await read(`{"day": "03/04/2020"}\n{"day": "${other}"}\n`);
    expect(plain.map(({ Day }) => Day)).toEqual(expected);
  });

  test("keeps values of mixed types as strings, and says so", async () => {
    expect(await read('{"a": 1}\n{"a": "x"}\n')).toMatchObject({
      rows: '(("1") ("x"))',
      warnings: expect.stringContaining('"x" in line 2'),
    });
  });

  test("takes no member from the prototype of objects", async () => {
    expect((await read('{"constructor": 1}\n{}\n')).rows).toBe("((1) (undefined))");
  });

  test.each([
    ["", "\r\n", ""],
    ["[", ",\r\n", "]"],
  ])("letters and escapes survive every buffer border after %j", async (open, between, close) => {
    for (let before = 10; before < 70; before++) {
      const padded = `{"a":"${"x".repeat(CHUNK_BYTES - before - 8)}"}`;
      const { plain } = await read(
        open + ['{"a":""}', padded, String.raw`{"a":"ä€😀\"\ud83d\ude00"}`].join(between) + close,
      );
      expect(plain[2].A).toBe('ä€😀"😀');
    }
  });

  test.each([
    ['{"a": 1}\n{"a": \n', "line 2: this is not valid JSON"],
    ['[{"a": 1},\n{"a": 2}', "the text ends too early"],
    ['{"a": 1}\n[1]\n', 'line 2: expected an object, but found "[1]"'],
    [Buffer.from('{"a": 1}\n{"a": "\xf6"}', "latin1"), /line 2: .*--encoding/],
    [`{"a": 1}\n{"a": ${"[".repeat(100_000)}${"]".repeat(100_000)}}`, "line 2: the value is nested too deeply"],
    [`[{"a": ${"[".repeat(1000)}${"]".repeat(1000)}}]`, "line 1: the value is nested too deeply: more than 1000"],
    [`{\n"a": ${'{"a":'.repeat(1000)}`, "line 2: the value is nested too deeply"],
    [`{"a": ${"9".repeat(2000)}}`, "more than 1000 digits"],
    ['[{"a": 1}\n{"a": 2}]', 'line 2: this is not valid JSON: expected ","'],
    ['[{"a": 1},]', "expected a value"],
    ['{\n"a": 1,\n"b" 2}', "line 3: this is not valid JSON"],
    ["[]", "no column"],
    [" \n", "is empty"],
  ])("refuses bad file %# with its cause", async (content, message) => {
    await expect(read(content)).rejects.toThrow(message);
  });
});

test("a value past the limit is refused wherever it stands", async () => {
  const long = gzipSync(Buffer.alloc(65 << 20, "a"), { level: 1 });
  for (const [reader, before] of [
    ["readjson", '{"a":"'],
    ["readgeojson", '{"features":[{"a":"'],
  ]) {
    const path = s.file(Buffer.concat([gzipSync(before), long]));
    await expect(s.read(`${reader}('${path}')`)).rejects.toThrow("line 1: the value is longer than 64 MiB");
  }
});

describe("jsonexport", () => {
  test("writes a line for each tuple, which reads back equal", async () => {
    const attributes = "I: int, R: real, B: bool, S: string, W: instant, L: longint";
    const rows = String.raw`((1 0.1 TRUE "a\"ü" "2024-02-29-13:05:09.250" "9007199254740993") (undefined 1e999 FALSE "" undefined 1))`;
    const path = s.pathOf();
    const written = await s.read(`${relation(attributes, rows)} feed jsonexport['${path}']`);
    expect(s.contentOf(path).split("\n")[0]).toBe(
      String.raw`{"I":1,"R":0.1,"B":true,"S":"a\"ü","W":"2024-02-29T13:05:09.250","L":9007199254740993}`,
    );
    expect(await s.read(`readjson('${path}')`)).toEqual(written);
  });
});

describe("readgeojson", () => {
  const stream = (json) => `readgeojson('${s.file(typeof json === "string" ? json : JSON.stringify(json))}')`;
  const geometry = (type, coordinates) => ({ type, coordinates: JSON.parse(coordinates) });
  const feature = (geometry, more) => ({ type: "Feature", properties: null, geometry, ...more });
  const collection = (...features) => ({ features, type: "FeatureCollection" });
  const POINT = geometry("Point", "[1, 2, 30]");
  const PATH = geometry("LineString", "[[0, 0], [3, 4]]");
  const FRAME = geometry("Polygon", "[[[0,0],[4,0],[4,4],[0,4],[0,0]], [[1,1],[2,1],[2,2],[1,2],[1,1]]]");

  test("gives id, properties and geometry", async () => {
    const features = [feature(POINT, { id: 7, properties: { name: "a", type: "b" } }), feature(null)];
    expect(await s.read(stream(collection(...features)))).toMatchObject({
      type: "Id: int, Name: string, Type: string, Geometry: point",
      rows: '((7 "a" "b" (1.0 2.0)) (undefined undefined undefined undefined))',
    });
  });

  test("gives an attribute for each dimension that occurs", async () => {
    const several = { type: "GeometryCollection", geometries: [PATH, geometry("MultiPoint", "[[0, 0], [1, 1]]")] };
    const mixed = stream(collection(feature(FRAME), feature(POINT), feature(several)));
    expect((await s.read(mixed)).type).toBe("GeometryPoints: points, GeometryLine: line, GeometryRegion: region");
    const sizes = "N: no_components(.GeometryPoints), L: size(.GeometryLine), A: size(.GeometryRegion)";
    expect((await s.read(`${mixed} projectextend[; ${sizes}]`)).plain).toEqual([{ A: 15 }, { N: 1 }, { N: 2, L: 5 }]);
  });

  test.each([
    ["a geometry", POINT, 1],
    ["a feature", feature(POINT), 1],
    ["a feature on each line", `${JSON.stringify(feature(POINT))}\n`.repeat(3), 3],
    ["a text sequence", `\x1e${JSON.stringify(feature(POINT), null, 1)}\n`.repeat(3), 3],
    ["a sequence of collections", `\x1e${JSON.stringify(collection(feature(POINT), feature(POINT)))}\n`.repeat(2), 4],
    ["an array of features", [feature(POINT), feature(POINT)], 2],
    ["an empty collection", collection(), 0],
  ])("reads %s", async (_, json, count) => {
    expect(await s.plain(`${stream(json)} count`)).toBe(count);
  });

  test.each([
    ["urn:ogc:def:crs:EPSG::25832", expect.stringContaining('25832" is dropped')],
    ["urn:ogc:def:crs:OGC:1.3:CRS84", ""],
    ["EPSG:4326", ""],
  ])("the system %s gets a warning unless it is one of degrees", async (name, warnings) => {
    const crs = { type: "name", properties: { name } };
    expect((await s.read(stream({ ...collection(feature(POINT)), crs }))).warnings).toEqual(warnings);
  });

  const TIMES = ["2024-05-01T08:00:00Z", "2024-05-01T11:00:00+02:00"];
  const TRIP = '(("2024-05-01-08:00" "2024-05-01-09:00" TRUE TRUE) (0.0 0.0 3.0 4.0))';

  test.each([
    ["the geometry", feature({ ...PATH, datetimes: TIMES })],
    ["a temporal geometry", feature(null, { temporalGeometry: { ...PATH, type: "MovingPoint", datetimes: TIMES } })],
    ["a property", feature(PATH, { properties: { coordTimes: TIMES } })],
    ["milliseconds", feature(PATH, { properties: { datetimes: TIMES.map(Date.parse) } })],
  ])("times in %s make a trip", async (_, json) => {
    expect(await s.read(`${stream(json)} project[Trip]`)).toMatchObject({ rows: `(((${TRIP})))`, warnings: "" });
  });

  test("a trip with a jump, a gap and a lone instant comes back from its GeoJSON", async () => {
    const units = `((("2024-05-01-07:00" "2024-05-01-08:00" TRUE FALSE) (5.0 5.0 5.0 5.0)) ${TRIP} (("2024-05-02" "2024-05-02" TRUE TRUE) (1.0 1.0 1.0 1.0)))`;
    const mpoint = s.context.registry.dataType("mpoint");
    const written = mpoint.toGeoJson(mpoint.fromList(readList(units)));
    expect((await s.query(`${stream(written)} extract[Trip]`)).value).toBe(units);
  });

  test.each([
    [TIMES.toReversed(), "not in order"],
    [TIMES.slice(1), "one time for each position"],
    ["soon later".split(" "), '"soon" is no instant'],
  ])("the times %j make no trip, which is said", async (datetimes, reason) => {
    const { warnings } = await s.read(stream(collection(feature(PATH), feature({ ...PATH, datetimes }))));
    expect(warnings).toMatch(new RegExp(`times of feature 2 .*${reason}`));
  });

  test.each([
    [
      collection(feature(POINT), feature(geometry("Polygon", "[[0, 0]]"))),
      "feature 2: the coordinates are not those of a Polygon",
    ],
    [{ type: "Topology", arcs: [] }, '"Topology" is no type of geometry'],
    [{ a: 1 }, "expected a GeoJSON Feature or geometry"],
    [JSON.stringify(collection(feature(POINT))).slice(0, -30), "ends too early"],
  ])("refuses bad file %# with its cause", async (json, message) => {
    await expect(s.read(stream(json))).rejects.toThrow(message);
  });
});
