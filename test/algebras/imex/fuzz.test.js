// A damaged file gives a result or a user error: no other exception, no hang and no huge allocation.
import { readFileSync } from "node:fs";
import { setImmediate } from "node:timers/promises";
import { gzipSync } from "node:zlib";
import fc from "fast-check";
import { afterAll, expect, test } from "vitest";
import { DuckDb } from "../../../bench/duckdb.ts";
import { UserError } from "../../../core/index.ts";
import { effort } from "../../support/effort.js";
import { relation, sessionWithFiles } from "./files.js";
import { dbfOf, MULTIPOINT, POLYGON, POLYLINE, shpOf } from "./shapefiles.js";

const s = await sessionWithFiles();
const duckdb = await DuckDb.open();
afterAll(() => duckdb.close());

const MOST_GROWTH_KB = 512 << 10;
const NUMBERS = ["00", "ff", "7f", "80", "ffffff7f", "ffffffff", "feffffff07", "000000000000f87f", "ffffffffffffef7f"];
const WORDS = [...'"\n\r,;[]{}\\-.0\x1e', "null", "[]", "{}", "1e999", "9".repeat(20), "true", '"type":"Feature",'];
const PIECES = [...NUMBERS.map((hex) => Buffer.from(hex, "hex")), ...WORDS.map((word) => Buffer.from(word))];

const spliced = (bytes, at, length, piece) =>
  Buffer.concat([bytes.subarray(0, at), piece, bytes.subarray(at + length)]);
const flip = (bytes, at, n) => spliced(bytes, at, 1, Buffer.of(bytes[at] ^ (1 << (n % 8))));
const overwrite = (bytes, at, n) => spliced(bytes, at, PIECES[n % PIECES.length].length, PIECES[n % PIECES.length]);
const insert = (bytes, at, n) => spliced(bytes, at, 0, PIECES[n % PIECES.length]);
const remove = (bytes, at, n) => spliced(bytes, at, n % 9, Buffer.alloc(0));
const repeat = (bytes, at, n) => spliced(bytes, at, 0, bytes.subarray(at, at + (n % 40)));
const cut = (bytes, at) => bytes.subarray(0, at);

/** Leaves valid JSON, and so reaches what interprets it. */
function replaceValue(bytes, at, n) {
  const text = bytes.toString("latin1");
  const values = [...text.matchAll(/(?<=[:,[])(-?[\d.]+|"[^"]*"|\[[^[\]]*\]|\{[^{}]*\})(?=[,\]}])/g)];
  const others = ["null", "[]", "[[]]", "{}", '{"toString":1}', '"x"', "1e308", "-1", "3", "9".repeat(20), '"Polygon"'];
  const value = values[at % values.length];
  return value ? spliced(bytes, value.index, value[0].length, Buffer.from(others[n % others.length])) : bytes;
}

const IN_TEXT = [flip, overwrite, insert, remove, repeat, cut];
const IN_JSON = [...IN_TEXT, ...Array(20).fill(replaceValue)];
const IN_BINARY = [flip, flip, flip, overwrite, overwrite, overwrite, remove];

const CSV =
  'Title\nn,x,day,note\n1,2.5,2024-01-31 10:00,"a, ""b"""\n-2,1e3,31.01.2024,ü\n,NA,,\n3,2.50,1 Feb 2024,c,,\n';
const OBJECTS = ['{"a":1,"b":"x\\n","c":[1,{"d":null}],"e":"2024-01-31"}', '{"a":9007199254740993,"f":true,"c":{}}'];
const RINGS = JSON.parse("[[[0,0],[0,9],[9,9],[9,0],[0,0]],[[1,1],[5,1],[5,5],[1,1]],[[3,2],[4,2],[4,3],[3,2]]]");
const FEATURES = [
  { type: "MultiPolygon", coordinates: [RINGS] },
  { type: "GeometryCollection", geometries: [{ type: "Point", coordinates: [1, 2] }] },
  { type: "MultiLineString", coordinates: [RINGS[1].slice(2)], datetimes: [["2024-05-01", 1714600000]] },
].map((geometry, id) => ({ type: "Feature", id, properties: { n: id }, geometry }));
const CRS = { type: "name", properties: { name: "EPSG:3857" } };
const DBF = dbfOf(
  ["s C 4", "n N 18", "x F 5", "ok L 1", "day D 8"].map((field) =>
    field.split(" ").map((part) => Number(part) || part),
  ),
  Array(2).fill([" ", "Köl", "12", "2.5", "T", "20240229"]),
);
const shapefile = (type, shape) => ({ shp: shpOf(type, [shape, shape]), dbf: DBF });

async function parquet(options) {
  const path = s.pathOf();
  await duckdb.run(`COPY (SELECT i, i::UINTEGER AS u, nullif(i % 3, 0) / 2 AS r, 's' || i % 4 AS s, md5(i::VARCHAR)[:5] AS t,
    i::DECIMAL(30, 2) AS d, DATE '2024-01-01' + i::INT AS day, to_days(i::INT) AS span, [{a: i, m: MAP {'k': [i]}}] AS nested,
    ('POLYGON((0 0, 4 0, 0 ' || i % 2 + 1 || ', 0 0))')::GEOMETRY AS g FROM range(30) t(i)) TO '${path}' (FORMAT parquet, ${options})`);
  return { parquet: readFileSync(path) };
}

const IMPORT = `${relation("N: int, X: real, Day: string, Note: text")} csvimport[FILE, 2, "#", ",", TRUE]`;
const fixture = (name) => ({ parquet: readFileSync(`test/algebras/imex/fixtures/${name}.parquet`) });
const example = (name) => readFileSync(`examples/files/${name}`);
const SAMPLES = [
  ["CSV", "readcsv(FILE)", IN_TEXT, { csv: CSV }],
  ["CSV with types", "readcsv(FILE, 'types=N:longint,X:real,Day:instant')", IN_TEXT, { csv: CSV }],
  ["gzipped CSV", "readcsv(FILE)", IN_TEXT, { csv: gzipSync(CSV) }],
  ["imported CSV", IMPORT, IN_TEXT, { csv: CSV.replace("NA", "") }],
  ["JSON Lines", "readjson(FILE)", IN_JSON, { json: OBJECTS.join("\n") }],
  ["a JSON array", "readjson(FILE)", IN_TEXT, { json: `[${OBJECTS}]` }],
  ["GeoJSON", "readgeojson(FILE)", IN_JSON, { json: JSON.stringify({ crs: CRS, features: FEATURES }) }],
  [
    "a GeoJSON sequence",
    "readgeojson(FILE)",
    IN_JSON,
    { json: FEATURES.map((f) => `\x1e${JSON.stringify(f)}\n`).join("") },
  ],
  [
    "Moving Features JSON",
    "readmfjson(FILE)",
    IN_JSON,
    { json: JSON.stringify(JSON.parse(example("walk.mfjson"))).repeat(2) },
  ],
  ["GPX", "readgpx(FILE)", IN_TEXT, { gpx: example("walk.gpx") }],
  ["GeoPackage", "readgeopackage(FILE)", IN_BINARY, { gpkg: example("towns.gpkg") }],
  ["polygons", "readshapefile(FILE)", IN_BINARY, shapefile(POLYGON, RINGS)],
  ["lines", "readshapefile(FILE)", IN_BINARY, { ...shapefile(POLYLINE, RINGS), cpg: "437", prj: 'PROJCS["x"]' }],
  ["points", "readshapefile(FILE)", IN_BINARY, shapefile(MULTIPOINT, RINGS[0])],
  ...["encodings-v1", "encodings-v2"].map((name) => [name, "readparquet(FILE)", IN_BINARY, fixture(name)]),
];
for (const codec of ["uncompressed", "uncompressed, PARQUET_VERSION v2", "snappy", "zstd", "gzip", "lz4", "brotli"]) {
  SAMPLES.push([`Parquet, ${codec}`, "readparquet(FILE)", IN_BINARY, await parquet(`COMPRESSION ${codec}`)]);
}

test.each(SAMPLES)("%s", async (name, reader, damages, files) => {
  const read = (contents) => {
    const [path] = Object.entries(contents).map(([ending, content]) => s.file(content, `${name}.${ending}`));
    return s.read(reader.replace("FILE", `'${path}'`));
  };
  expect((await read(files)).plain.length).toBeGreaterThan(1);
  const peak = process.resourceUsage().maxRSS;
  const damage = fc.tuple(fc.constantFrom(...Object.keys(files)), fc.constantFrom(...damages), fc.nat(), fc.nat());
  const cases = fc.sample(fc.noBias(fc.array(damage, { minLength: 1, maxLength: 2 })), {
    seed: 12,
    numRuns: effort(12, 400),
  });
  for (const [number, steps] of cases.entries()) {
    const damaged = { ...files };
    for (const [ending, change, at, n] of steps) {
      const bytes = Buffer.from(damaged[ending]);
      damaged[ending] = change(bytes, at % (bytes.length || 1), n);
    }
    const failure = await read(damaged).then(
      () => undefined,
      (error) => (error instanceof UserError ? undefined : error.stack),
    );
    // zlib holds on to its errors, and all that their stacks refer to, until the event loop turns.
    await setImmediate();
    expect(failure, `case ${number}`).toBeUndefined();
    expect(process.resourceUsage().maxRSS - peak, `case ${number}`).toBeLessThan(MOST_GROWTH_KB);
  }
});
