import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, beforeAll, describe, test } from "vitest";
import { generateTpch } from "../../bench/tpch/generate.ts";
import { duckdbLoad, TABLES, terzoLoad, terzoSpread } from "../../bench/tpch/tables.ts";
import { QUERY_NAMES, sqlOf } from "../../bench/tpch/workload.ts";
import { Master } from "../support/cluster.js";
import { effort, IS_SWEEP } from "../support/effort.js";
import { expectSameRows, openDuckDb, openSqlSession, rowsIn } from "./oracle.js";

const folder = mkdtempSync(join(tmpdir(), "terzo-tpch-"));
const statement = (text) => text.replace(/;$/, "");
const answers = {};

beforeAll(async () => {
  generateTpch(folder, 0.01);
  const duckdb = await openDuckDb();
  for (const table of TABLES) await duckdb.rows(duckdbLoad(table, folder));
  for (const name of QUERY_NAMES) answers[name] = await duckdb.rows(sqlOf(name));
  duckdb.close();
}, 60_000);
afterAll(() => rmSync(folder, { recursive: true, force: true }));

const testQueries = (run) =>
  test.each(QUERY_NAMES)("%s gives DuckDB's answer", async (name) => {
    expectSameRows(rowsIn(await run(statement(sqlOf(name)))), answers[name], { ordered: true });
  });

describe("on relations", () => {
  let session;
  beforeAll(async () => {
    session = await openSqlSession();
    for (const table of TABLES) await session.run(terzoLoad(table, folder));
  }, 60_000);
  afterAll(() => session.close());
  testQueries(async (sql) => (await session.command(sql)).list);
});

describe.each(effort([3], [1, 3]))("on flists over %i servers", (servers) => {
  let master;
  beforeAll(async () => {
    master = await Master.start({ servers });
    await master.run(...TABLES.map((table) => statement(terzoSpread(table, folder, servers))));
  }, 60_000);
  afterAll(() => master.remove());
  testQueries((sql) => master.run(sql));
  if (servers > 1 && IS_SWEEP) {
    describe("without broadcasts", () => {
      beforeAll(() => master.run("query sqlbroadcastlimit(0)"));
      testQueries((sql) => master.run(sql));
    });
  }
});
