import { readFileSync } from "node:fs";
import { afterAll, expect, test } from "vitest";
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
  ["'POINT(1 2)'::GEOMETRY", "point", "(1.0 2.0)"],
])("DuckDB's %s is read as %s", async (value, type, list) => {
  const path = await writtenByDuckDb(`SELECT ${value} AS a UNION ALL SELECT NULL`);
  expect(await s.read(`readparquet('${path}')`)).toMatchObject({ type: `A: ${type}`, rows: `((${list}) (undefined))` });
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
