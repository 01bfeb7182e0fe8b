import { execFileSync, spawnSync } from "node:child_process";
import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, describe, expect, test } from "vitest";
import { generateAnalytics } from "../../bench/analytics/generate.ts";
import { differenceBetween } from "../../bench/answers.ts";
import { Bench } from "../../bench/bench.ts";
import { coresIn, nodeOn } from "../../bench/cores.ts";
import { DuckDb } from "../../bench/duckdb.ts";
import { generateTpch } from "../../bench/tpch/generate.ts";
import { duckdbLoad, fileOf, TABLES } from "../../bench/tpch/tables.ts";
import { QUERY_NAMES, sqlOf } from "../../bench/tpch/workload.ts";
import { IS_SWEEP } from "../support/effort.js";

const folder = mkdtempSync(join(tmpdir(), "terzo-bench-"));
afterAll(() => rmSync(folder, { recursive: true }));

describe("the generator", () => {
  test("gives the same bytes for the same seed", () => {
    const lineItems = (seed) => {
      generateTpch(join(folder, "tiny"), 0.0001, seed);
      return readFileSync(fileOf("LINEITEM", join(folder, "tiny")), "latin1");
    };
    expect(lineItems(1)).toBe(lineItems(1));
    expect(lineItems(1)).not.toBe(lineItems(2));
  });

  test("of the analytics workload does too, and writes each key once, in no order", () => {
    const visits = (seed) => {
      generateAnalytics(join(folder, "visits"), 0.0001, seed);
      return readFileSync(fileOf("VISITS", join(folder, "visits")), "latin1");
    };
    const text = visits(1);
    expect([visits(1) === text, visits(2) === text]).toEqual([true, false]);
    const keys = text.match(/^\d+/gm).map(Number);
    expect(keys.toSorted((a, b) => a - b)).toEqual(Array.from({ length: 1000 }, (_, index) => index + 1));
    expect(keys.filter((key, index) => key > keys[index + 1]).length / 1000).toBeCloseTo(0.5, 1);
  });

  test.runIf(IS_SWEEP)("keeps keys, and gives each of the 22 queries an answer", async () => {
    const files = join(folder, "sf0.05");
    generateTpch(files, 0.05);
    const duckdb = await DuckDb.open();
    for (const table of TABLES) await duckdb.run(duckdbLoad(table, files));
    const [[items, joined]] = await duckdb.run(`SELECT (SELECT count(*) FROM LINEITEM), count(*) FROM LINEITEM
      JOIN PARTSUPP ON (L_PARTKEY, L_SUPPKEY) = (PS_PARTKEY, PS_SUPPKEY)
      JOIN ORDERS ON L_ORDERKEY = O_ORDERKEY JOIN CUSTOMER ON O_CUSTKEY = C_CUSTKEY`);
    expect(joined).toBe(items);
    expect(items / 300_000).toBeCloseTo(1, 1);
    for (const name of QUERY_NAMES) expect((await duckdb.run(sqlOf(name)))[0]?.[0] ?? null, name).not.toBeNull();
    duckdb.close();
  });
});

test("answers may differ in the order of rows and in rounding, but in nothing else", () => {
  const answer = [[null], ["a"]].map((row) => [...row, 0.3]);
  expect(differenceBetween([["a", 0.1 + 0.2], answer[0]], answer)).toBeUndefined();
  expect(differenceBetween([["a", 0.3001], answer[0]], answer)).toContain("0.3001");
  expect(differenceBetween([answer[0]], answer)).toBe("1 rows instead of 2");
});

test("a loaded database serves later runs, unless its key has changed or a fresh one is wanted", () => {
  const loadsIn = (key, fresh) => {
    const bench = Object.assign(new Bench({ data: join(folder, "kept") }), { note() {} });
    let loads = 0;
    for (const _suite of [1, 2]) bench.loaded("tables", key, () => loads++, fresh);
    bench.close();
    return loads;
  };
  expect([loadsIn("a"), loadsIn("a"), loadsIn("b"), loadsIn("b", true), loadsIn("b")]).toEqual([1, 0, 1, 1, 0]);
});

test.runIf(process.platform === "linux")("a confined process sees only its cores", () => {
  expect(coresIn("0-2,8")).toEqual([0, 1, 2, 8]);
  expect(execFileSync(...nodeOn(1, ["-p", "String(os.availableParallelism())"]), { encoding: "utf8" })).toBe("1\n");
  expect(() => nodeOn(100_000, [])).toThrow("needs 100000 cores");
});

describe.runIf(IS_SWEEP)("a run", () => {
  function bench(...args) {
    const data = join(folder, "data");
    const options = ["--scale", "0.002", "--runs", "1", "--data", data];
    const run = spawnSync("npx", ["jiti", "bench/main.ts", ...args, ...options], { encoding: "utf8" });
    return { ...run, files: readdirSync(data), saved: JSON.parse(readFileSync(join(data, "results.json"), "utf8")) };
  }

  test("finds DuckDB's answers with the hand plans, and leaves only data and results", () => {
    const { status, stdout, files, saved } = bench("plans");
    expect([status, stdout]).toEqual([0, expect.stringContaining("| geometric mean |")]);
    expect(saved.comparisons[0].rows).toHaveLength(11);
    expect(files.toSorted()).toEqual(["loaded", "results.json", "results.md", "results.svg", "sf0.002"]);
  });

  test("finds DuckDB's answers to the analytics queries, in one process and on servers", () => {
    const { status, saved } = bench("analytics", "sql-servers", "--only", "analytics");
    expect(status).toBe(0);
    expect(saved.comparisons.map(({ rows }) => rows.length)).toEqual([22, 22, 23, 22]);
  });

  test("finds DuckDB's answers to the queries with windows", () => {
    const { status, saved } = bench("windows");
    expect([status, saved.comparisons.map(({ rows }) => rows.length)]).toEqual([0, [11, 1]]);
  });

  test("takes turns with another checkout on the queries that are named", () => {
    const { status, saved } = bench("sql", "--only", "Q6", "--baseline", ".");
    const { title, rows } = saved.comparisons.at(-1);
    expect([status, title]).toEqual([0, "TPC-H against the baseline"]);
    expect(rows.map(({ work }) => work)).toEqual(["Q6", "geometric mean", "the same of first runs"]);
  });

  test("fails on a wrong answer", () => {
    writeFileSync(join(folder, "wrong.sec"), "let Q6 = LINEITEM feed sum[L_TAX];\n");
    const { status, stdout } = bench("plans", "--plans", join(folder, "wrong.sec"));
    expect([status, stdout]).toEqual([1, expect.stringMatching(/Q6 .*FAILED: the row/)]);
  });
});
