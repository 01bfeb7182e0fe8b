import { readFileSync } from "node:fs";
import { afterAll, expect, test } from "vitest";
import { decompress } from "../../../algebras/imex/parquet/compression.ts";
import { DuckDb } from "../../../bench/duckdb.ts";
import { relation, sessionWithFiles } from "./files.js";

const s = await sessionWithFiles();
const duckdb = await DuckDb.open();
afterAll(() => duckdb.close());

async function writtenByDuckDb(query, options = "") {
  const path = s.pathOf();
  await duckdb.run(`COPY (${query}) TO '${path}' (FORMAT parquet${options})`);
  return path;
}

test.each([
  ["true", "bool", "TRUE"],
  ["(-5)::TINYINT", "int", "-5"],
  ["4294967295::UINTEGER", "int", "4294967295"],
  ["9007199254740991::BIGINT", "int", "9007199254740991"],
  ["9007199254740993::BIGINT", "longint", "(2097152 1)"],
  ["18446744073709551615::UBIGINT", "string", '"18446744073709551615"'],
  ["0.5::FLOAT", "real", "0.5"],
  ["0.3::DECIMAL(4, 1)", "real", "0.3"],
  ["(-1234567890123456789012.35)::DECIMAL(30, 2)", "real", "-1.2345678901234568e+21"],
  ["(-12)::DECIMAL(38, 0)", "int", "-12"],
  ["'ü😀'", "string", '"ü😀"'],
  ["'b'::ENUM('a', 'b')", "string", '"b"'],
  ["'\\x00\\xFF'::BLOB", "string", '"00ff"'],
  ["'123e4567-e89b-12d3-a456-426614174000'::UUID", "string", '"123e4567-e89b-12d3-a456-426614174000"'],
  ["DATE '1969-12-31'", "instant", '"1969-12-31"'],
  ["DATE 'infinity'", "instant", '"end of time"'],
  ["TIMESTAMP '1969-12-31 23:59:59.9999'", "instant", '"1969-12-31-23:59:59.999"'],
  ["TIMESTAMP_NS '2024-02-29 13:05:09.25'", "instant", '"2024-02-29-13:05:09.250"'],
  ["TIMESTAMPTZ '2024-02-29 13:00:00+01'", "instant", '"2024-02-29-12:00"'],
  ["TIME '01:00:00'", "duration", "(0 3600000)"],
  ["INTERVAL '2 days 1 second'", "duration", "(2 1000)"],
  ["[1, NULL]", "text", "'[1,null]'"],
  ["{a: 'x', b: [2::BIGINT]}", "text", `'{"a":"x","b":[2]}'`],
  ["[0.3, -0.05, 2]::DECIMAL(4, 2)[]", "text", "'[0.3,-0.05,2]'"],
  ["{a: 12345678901234567890.12::DECIMAL(30, 2)}", "text", `'{"a":12345678901234567890.12}'`],
  ["MAP {2: 'b', 1: NULL}", "text", `'{"2":"b","1":null}'`],
  ["MAP {'__proto__': [[1], [], NULL]}", "text", `'{"__proto__":[[1],[],null]}'`],
  ["MAP {DATE '2024-02-29': 4294967295::UINTEGER}", "text", `'{"2024-02-29T00:00:00.000Z":4294967295}'`],
  ["MAP {[1, 2]: 0.1::DECIMAL(3, 1)}", "text", `'{"[1,2]":0.1}'`],
  ["[{b: NULL::INT, '1': true}, NULL]", "text", `'[{"b":null,"1":true},null]'`],
  ["{a: [1, 2]}::VARIANT", "text", `'{"a":[1,2]}'`],
  ["'POINT EMPTY'::GEOMETRY", "point", "undefined"],
  ["'MULTIPOINT(EMPTY, 1 2, 3 4)'::GEOMETRY", "points", "((1.0 2.0) (3.0 4.0))"],
  ["'GEOMETRYCOLLECTION(POLYGON EMPTY, POINT(1 2))'::GEOMETRY", "point", "(1.0 2.0)"],
  ["'POINT(1 2)'::GEOMETRY", "point", "(1.0 2.0)"],
])("DuckDB's %s is read as %s", async (value, type, list) => {
  const path = await writtenByDuckDb(`SELECT ${value} AS a UNION ALL SELECT NULL`);
  expect(await s.read(`readparquet('${path}')`)).toMatchObject({ type: `A: ${type}`, rows: `((${list}) (undefined))` });
});

test.each([
  ["UTINYINT", 2n ** 8n],
  ["USMALLINT", 2n ** 16n],
  ["UINTEGER", 2n ** 32n],
  ["UBIGINT", 2n ** 64n],
  ["BIGINT", 2n ** 63n],
])("delta-encoded %s has its whole range", async (type, end) => {
  const values = Array.from({ length: 250 }, (_, i) => (i % 2 ? end - BigInt(i) : BigInt(i)));
  const path = await writtenByDuckDb(
    `SELECT unnest([${values}]::${type}[]) AS a`,
    ", PARQUET_VERSION v2, DICTIONARY_SIZE_LIMIT 0",
  );
  expect(await duckdb.run(`SELECT encodings FROM parquet_metadata('${path}')`)).toEqual([["DELTA_BINARY_PACKED"]]);
  expect((await s.read(`readparquet('${path}')`)).plain.map(({ A }) => BigInt(A))).toEqual(values);
});

// fixtures/make-parquet.py has written these.
const fixture = (name) => `test/algebras/imex/fixtures/${name}.parquet`;

test("columns with the same name keep their own values", async () => {
  expect((await s.read(`readparquet('${fixture("same-names")}')`)).plain).toEqual([
    { A: 1, A_2: "x", A_3: '{"b":1,"b":2}' },
  ]);
});

test.each(["encodings-v1", "encodings-v2"])("every encoding in %s gives the same values", async (name) => {
  const { plain } = await s.read(`readparquet('${fixture(name)}')`);
  expect(plain.length).toBe(150);
  for (const [i, row] of plain.entries()) {
    const values = {
      U: 2 ** 32 - 1 - i * i,
      L: -(BigInt(i) ** 7n),
      R: i / 4,
      D: (i - 70) / 100,
      S: `ü${i}`,
      B: i % 3 === 0,
    };
    const isNull = i % 7 === 0 || (i >= 40 && i < 90);
    expect(Object.keys(row).length).toBe(20);
    for (const [key, value] of Object.entries(row))
      expect(String(value)).toBe(String(isNull ? undefined : values[key[0]]));
  }
});

test.each(["SNAPPY", "GZIP", "ZSTD", "BROTLI", "LZ4", "LZ4_RAW"])(
  "no bytes are an empty page of %s, and no other",
  (codec) => {
    expect(decompress(Buffer.alloc(0), 0, codec).length).toBe(0);
    expect(() => decompress(Buffer.alloc(0), 8, codec)).toThrow();
  },
);

test("a page that does not match its checksum is refused", async () => {
  const bytes = readFileSync(fixture("checksums"));
  expect(await s.plain(`readparquet('${s.file(bytes)}') extract[A]`)).toBe("checked");
  bytes[bytes.indexOf("checked")] ^= 1;
  await expect(s.read(`readparquet('${s.file(bytes)}')`)).rejects.toThrow(/column a is damaged.*checksum/);
});

test("GeoParquet's projected system is pointed out", async () => {
  expect((await s.read(`readparquet('${fixture("projected")}')`)).warnings).toContain('"UTM 32N" is dropped');
});

const MANY_ROWS = `SELECT i AS I, CASE WHEN i % 7 > 0 THEN i / 3 END AS R, CASE WHEN i % 5 > 0 THEN 'ü' || (i % 300) END AS S,
  md5(i::VARCHAR) AS U, i % 3 = 0 AS B, TIMESTAMP '1990-01-01' + to_milliseconds(i * 987654) AS W FROM range(19000) t(i)`;

test.each(["uncompressed", "snappy", "gzip", "zstd", "brotli", "lz4", "zstd, PARQUET_VERSION v2"])(
  "DuckDB's file (%s) passes through Terzo and comes back equal",
  async (compression) => {
    const original = await writtenByDuckDb(MANY_ROWS, `, ROW_GROUP_SIZE 16500, COMPRESSION ${compression}`);
    const copy = s.pathOf();
    expect(await s.plain(`readparquet('${original}') parquetexport['${copy}'] count`)).toBe(19000);
    const differing = `SELECT count(*), count(*) FILTER (x IS DISTINCT FROM y)
      FROM read_parquet('${original}') x POSITIONAL JOIN read_parquet('${copy}') y`;
    expect(await duckdb.run(differing)).toEqual([[19000, 0]]);
  },
);

test("a long stream is written in several row groups", async () => {
  const path = s.pathOf();
  await s.query(`intstream(1, 140000) transformstream parquetexport['${path}'] count`);
  expect(await duckdb.run(`SELECT sum(Elem) FROM read_parquet('${path}')`)).toEqual([[70000 * 140001]]);
  expect(await duckdb.run(`SELECT num_row_groups FROM parquet_file_metadata('${path}')`)).toEqual([[2]]);
});

test("every attribute type comes back from Terzo's own file", async () => {
  for (const { name, example } of s.context.registry.algebras.flatMap(({ types = [] }) => types)) {
    const path = s.pathOf();
    const written = await s.read(
      `${relation(`A: ${name}`, `((${example}) (undefined))`)} feed parquetexport['${path}']`,
    );
    expect(await s.read(`readparquet('${path}')`)).toEqual(written);
  }
});

test.each([
  ["A: int, B: text", "()"],
  ["A: points, B: line, C: region", "((() () ()))"],
])("so do empty streams and geometries (%s)", async (attributes, rows) => {
  const path = s.pathOf();
  const written = await s.read(`${relation(attributes, rows)} feed parquetexport['${path}']`);
  expect(await s.read(`readparquet('${path}')`)).toEqual(written);
  expect(await duckdb.run(`SELECT count(*) FROM read_parquet('${path}')`)).toEqual([[written.plain.length]]);
});

test("what cannot be read is refused with its cause, but only in a column that is used", async () => {
  const path = await writtenByDuckDb("SELECT 1 AS a, INTERVAL '1 month' AS b");
  expect(await s.plain(`readparquet('${path}') sum[A]`)).toBe(1);
  await expect(s.read(`readparquet('${path}')`)).rejects.toThrow("row 1, column b: an interval of months");
  const bytes = readFileSync(path);
  await expect(s.read(`readparquet('${s.file(bytes.subarray(0, -9))}')`)).rejects.toThrow("cut short");
  await expect(s.read(`readparquet('${s.file(bytes.fill(0xff, 4, 12))}')`)).rejects.toThrow("column a is damaged");
});
