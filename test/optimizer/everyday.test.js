// What PostgreSQL cannot judge: files, plans, limits, and DuckDB's functions. test/postgres has the rest.
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { expectSameRows, explainAndCompare, openDuckDb, openSqlSession, rowsIn } from "./oracle.js";

let session;
let duckdb;
const folder = mkdtempSync(join(tmpdir(), "terzo-sql-"));
const run = async (sql, params) => (await session.command(sql.replaceAll("DIR", folder), { params }))?.list;
const rows = async (sql, params) => rowsIn(await run(sql, params));
const file = (name, text) => writeFileSync(join(folder, name), text);

const EDGES = "select n % 7 as src, n * n % 11 as dst from generate_series(1, 12) g (n)";

beforeAll(async () => {
  [session, duckdb] = await Promise.all([openSqlSession(), openDuckDb()]);
  await Promise.all([run(`let edges = ${EDGES}`), duckdb.rows(`create table edges as ${EDGES}`)]);
});
afterAll(async () => {
  duckdb.close();
  await session.close();
  rmSync(folder, { recursive: true });
});

test.each([
  "with recursive w (v) as (select 2 union select dst from w join edges on v = src) select v from w",
  "select src, (with recursive c (n) as (select 0 union all select n + 1 from c where n < dst) select sum(n) from c) from edges",
  "select src, dst % 2, count(*), grouping(src) from edges group by cube (1, 2)",
  "select src, g from edges, generate_series(dst, 4) s (g)",
  `select regexp_replace('a"' || dst, '(\\d)$', '<\\1>'), lpad(src::text, 3, '0') from edges`,
])("the printed plan of %s runs", (sql) => explainAndCompare(sql, run, duckdb));

test("a recursion that drops repeats goes on when they outgrow the memory", async () => {
  const small = await openSqlSession({ memory: 2 * 2 ** 20 });
  const { plain } = await small.command(`with recursive c (n) as
    (select * from generate_series(0, 29999) union select (n + 20000) % 150000 from c) select count(*) as n, sum(n) as total from c`);
  await small.close();
  expect(plain).toEqual([{ N: 150_000, Total: 75_000 * 149_999 }]);
});

test("DuckDB's functions give its answers", async () => {
  const units = ["year", "quarter", "month", "week", "day", "hour", "minute", "second"];
  const sql = `select ${units.map((unit) => `date_diff('${unit}', timestamp '2023-12-31 23:59:59.5', t)`)},
      time_bucket(interval '2 weeks', t), time_bucket(interval '5 months', t), strftime(t, '%a %-d %B %Y, at %I:%M%p "%j" %%'),
      strptime(strftime(t, '%d/%m/%Y %H%M'), '%d/%m/%Y %H%M'), dayname(t), monthname(t), dayofweek(t), dayofyear(t), epoch(t),
      epoch_ms(t), epoch_ms(epoch_ms(t)), regexp_extract(t::text, '(\\d)5', 1), len(t::text), levenshtein(t::text, '2024')
    from (select timestamp '1999-06-03 04:05:06' + n * interval '77777 hours' from generate_series(0, 5) g (n)) v (t)`;
  expectSameRows(await rows(sql), await duckdb.rows(sql), {});
});

test.each([
  "select src % 2 as odd, 'x', count(*), dst > 3 from edges group by all order by 1, 4",
  "select try_cast(x as int), try_cast(x as date), try_cast('no' as double), try_cast('2' as int) from (values ('1'), ('é'), (null), ('2024-02-29')) v (x)",
  "select n, if(n > 4, 'many', 'few'), last_day(date '2024-01-31' + interval 10 day * n) from range(9, 0, -3) r (n), range(2)",
  'select "Airport Name" from \'node_modules/vega-datasets/data/birdstrikes.csv\' b where b."Cost Total $" > 5000000',
])("as in DuckDB: %s", async (sql) => expectSameRows(await rows(sql), await duckdb.rows(sql), {}));

test.each([
  ["select 1 from edges qualify rank() over (order by src) = 1", "qualify is not supported"],
  ["select * exclude (src) from edges", "only a plain * is supported"],
  ["create or replace table edges as select 1", "drop table if exists"],
])("%s gets advice", (sql, advice) =>
  expect(run(sql)).rejects.toMatchObject({ hint: expect.stringContaining(advice) }),
);

test("a stored instant is in UTC, and to_utc or a cast to timestamp goes the other way", async () => {
  await run("let fixes = intstream(1, 1) ts[T: theInstant(2024, 7, 1, 12)] consume");
  const berlin = (...values) => values.map((value) => `${value} at time zone 'Europe/Berlin'`);
  const all = berlin("t", "date_trunc('hour', t)", "(t + interval '1 hour')", "t::timestamp");
  const [found] = await rows(`select ${all}, to_utc(t, 'Europe/Berlin') from fixes`);
  expect(found).toEqual(["14", "14", "15", "10", "10"].map((hour) => `2024-07-01-${hour}:00`));
});

test("patterns that make other engines backtrack for ever end at once", async () => {
  const sql =
    "select x ~ '^(a+)+$', regexp_count(x, '(a|aa)*b'), x similar to '%a%a%a%a%a%a%a%b' from (values (repeat('a', 5000) || '!')) v (x)";
  expect(await rows(sql)).toEqual([[false, 0, false]]);
});

test("names that are operators too keep that meaning for other types", async () => {
  expect(await rows("select getx(translate('(1 2)'::point, 1, 1)), translate('abc', 'a', 'x')")).toEqual([[2, "xbc"]]);
});

describe("files", () => {
  const TOWNS = "select town, postcode, population, counted from 'examples/files/towns.csv'";

  test.each(["csv", "tsv", "parquet", "jsonl"])("copy writes and reads a .%s file by its ending", async (ending) => {
    await run(`copy (${TOWNS}) to 'DIR/towns.${ending}'`);
    expect(await rows(`select * from 'DIR/town?.${ending}'`)).toEqual(await rows(TOWNS));
    await run(
      `create table in_${ending} (counted date, note text default 'new', population int, postcode text, town text)`,
    );
    await run(`copy in_${ending} from 'DIR/towns.${ending}'`);
    const back = `select town, postcode, population, counted from in_${ending} where note = 'new'`;
    expect(await rows(back)).toEqual(await rows(TOWNS));
  });

  test("copy reads a spreadsheet's file, and leaves codes as they are", async () => {
    file("saved.csv", "\ufeffPrices 2024\r\n\r\nCODE;Price;Day\r\n1.10;1.234,5;31.01.2024\r\n1.1;2,5;01.02.2024\r\n");
    await run("create table prices (code text primary key, price real, day date)");
    await run("copy prices from 'DIR/saved.csv'");
    expect(await rows("select * from prices")).toEqual([
      ["1.10", 1234.5, "2024-01-31"],
      ["1.1", 2.5, "2024-02-01"],
    ]);
    await expect(run("copy prices from 'DIR/saved.csv'")).rejects.toThrow(/1\.1/);
    expect(await rows("select count(*) from prices")).toEqual([[2]]);
  });

  test("copy does not guess whether a line is a header", async () => {
    file("bare.csv", "a,1\nb,2\n");
    await run("create table bare (name text, n int)");
    await expect(run("copy bare from 'DIR/bare.csv'")).rejects.toThrow("does not name the table's columns");
    await run("copy bare from 'DIR/bare.csv' (header false)");
    expect(await rows("select sum(n) from bare")).toEqual([[3]]);
    file("bare.txt", "c\t3\nd\tfour\n");
    await expect(run("copy bare from 'DIR/bare.txt'")).rejects.toThrow(/bare.txt.*line 2.*four/);
    expect(await rows("select * from read_csv('DIR/bare.txt', delim = '\\t', header => false)")).toHaveLength(2);
  });

  test("a failed copy leaves the old file, and a query sees a changed one", async () => {
    file("kept.csv", "n\n1\n");
    await expect(run("copy (select (src || 'x')::int from edges) to 'DIR/kept.csv'")).rejects.toThrow("is not a value");
    expect(readFileSync(join(folder, "kept.csv"), "utf8")).toBe("n\n1\n");
    expect(await rows("select * from 'DIR/kept.csv'")).toEqual([[1]]);
    file("kept.csv", "a,b\nx,2\n");
    expect(await rows("select * from 'DIR/kept.csv'")).toEqual([["x", 2]]);
  });

  test.each([
    ["select * from 'DIR/a.xyz'", "does not tell its format"],
    ["copy edges from stdin", "copy from stdin is not supported"],
    ["copy edges to program 'cat'", "copy to a program is not supported"],
    ["copy edges to 'DIR/e' (format binary)", "the format binary is not supported"],
    ["copy edges to 'DIR/e.csv.gz'", "copy to a compressed file is not supported"],
    ["copy edges to 'DIR/e.parquet' (header)", "header does not apply to the format parquet"],
    ["copy edges to 'DIR/e.csv' (quote '|')", "a quote character other than"],
    ["copy edges from 'examples/files/towns.csv'", "has 5 columns, but 2 are needed"],
  ])("%s is refused", (sql, message) => expect(run(sql)).rejects.toThrow(message));
});

describe("parameters", () => {
  test("a value stays a value in both languages", async () => {
    const odd = `"'; delete edges; $1 $$1 \\`;
    expect(await rows("select $1, $2 * 2, gety($3::point)", [odd, 1.5, [3, 4]])).toEqual([[odd, 3, 4]]);
    expect((await session.command("query $$1 + $$1", { params: [odd] })).plain).toBe(odd + odd);
    expect((await session.command("query getx([const point value $$1])", { params: [[3, 4]] })).plain).toBe(3);
  });

  test("they go into changes, files' names and index searches", async () => {
    await run("create table keyed (id int primary key, at timestamp)");
    await run("insert into keyed select g, $1 from generate_series(1, $2) g", [new Date("2024-01-01T10:00Z"), 30_000]);
    await run("update keyed set at = $1 where id = $2", ["2025-01-01", 7]);
    const sql = "select at from keyed where id = $1";
    expect([await rows(sql, [7]), await rows(sql, [8])]).toEqual([[["2025-01-01"]], [["2024-01-01-10:00"]]]);
    expect(await rows("select count(*) from readcsv($1)", ["examples/files/towns.csv"])).toEqual([[4]]);
  });

  test("the plan is kept for other values", async () => {
    let plannings = 0;
    const { registry } = session.context;
    const { operatorNames } = registry;
    // Only the binder lists the operators.
    registry.operatorNames = () => ++plannings && operatorNames.call(registry);
    const sql = "select count(*) from edges where abs(src) < $1";
    const first = [await rows(sql, [1]), plannings];
    const second = [await rows(sql, [7]), plannings];
    registry.operatorNames = operatorNames;
    expect(plannings).toBeGreaterThan(0);
    expect([first, second]).toEqual([
      [[[1]], plannings],
      [[[12]], plannings],
    ]);
  });

  test.each([
    ["select $2", [1], "there is no value for parameter 2"],
    ["select 1", [1], "a value was given for $1"],
    ["select * from edges where src = $1", ["one"], "'one' is not a value of type int"],
    ["query $$1", [null], "does not tell its type"],
  ])("%s with %j is an error", (sql, params, message) => expect(run(sql, params)).rejects.toThrow(message));
});
