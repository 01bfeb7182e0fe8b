// How many rows the jobs of a grouping write for other servers or for the master.
import { fileURLToPath } from "node:url";
import { afterAll, beforeAll, expect, test } from "vitest";
import { Master } from "../support/cluster.js";
import { createTables, expectSameRows, openDuckDb, rowsIn } from "./oracle.js";

const ROWS = 20_000;
let master;
let duckdb;

beforeAll(async () => {
  const flags = ["--algebra", fileURLToPath(new URL("../cluster/fixtures/folds.mjs", import.meta.url))];
  [master, duckdb] = await Promise.all([Master.start({ servers: 2, flags }), openDuckDb()]);
  const attributes = { N: "n", Few: "nullif(n % 7, 0)", X: "n * 13 % 101", Word: "'w' || (n % 11)" };
  await createTables({ whole: [ROWS, attributes] }, (command) => master.run(command), duckdb);
  await master.run("let t = whole feed spread[; N, TRUE;] hadoopMap[DLO; . consume]");
  await duckdb.rows("create view t as from whole");
  await duckdb.rows("create macro dot(a, b) as sum(a * b)");
});
afterAll(async () => {
  duckdb.close();
  await master.remove();
});

async function run(sql) {
  const written = () => master.number("SEC2TASKS feed sum[RowsOut]");
  const before = await written();
  const rows = rowsIn(await master.run(sql));
  return { rows, moved: (await written()) - before };
}

test.each([
  "select stddev_samp(x), var_pop(n), corr(x, n), max(word), bool_or(x > 99) from t",
  "select n % 5, count(*), avg(x), stddev_samp(x), covar_pop(x, few) from t group by n % 5",
  "select few, dot(x, n) from t group by few",
  "select count(distinct n % 10) from t",
  "select count(distinct few), count(distinct word) from t",
  "select n % 3, count(distinct few), sum(distinct n % 2), stddev_samp(x), count(*) from t group by n % 3",
  "select count(distinct few), stddev_samp(x), count(*) from t where x < 0",
  "select distinct n % 5 from t",
])("few rows move for %s", async (sql) => {
  const { rows, moved } = await run(sql);
  expectSameRows(rows, await duckdb.rows(sql), { ordered: false });
  expect(moved).toBeLessThan(200);
});

test.each(["", "group by few", "group by n % 5"])("states merge in the order in which rows would: [%s]", async (by) => {
  const [byRows, byStates] = [
    await run(`select digits(x) from t ${by}`),
    await run(`select storeddigits(x) from t ${by}`),
  ];
  expectSameRows(byStates.rows, byRows.rows, { ordered: false });
  expect(byRows.moved).toBeGreaterThanOrEqual(ROWS);
  expect(byStates.moved).toBeGreaterThan(0);
  expect(byStates.moved).toBeLessThan(200);
});
