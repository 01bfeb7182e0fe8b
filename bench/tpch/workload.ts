// The TPC-H databases, queries and timings that suites share.
import { readFileSync } from "node:fs";
import type { Bench } from "../bench.ts";
import { DuckDb } from "../duckdb.ts";
import type { Timings } from "../suite.ts";
import { Terzo } from "../terzo.ts";
import { generateTpch } from "./generate.ts";
import { duckdbLoad, TABLES, terzoLoad, terzoSpread } from "./tables.ts";

export const QUERY_NAMES = Array.from({ length: 22 }, (_, index) => `Q${index + 1}`);

export function sqlOf(name: string): string {
  const sql = readFileSync(new URL(`queries/${name.toLowerCase()}.sql`, import.meta.url), "utf8");
  return sql.trim().replace(/;?$/, ";");
}

/** The plans `let Qn = ...;` of a script, as queries. */
export function plansIn(script: string | URL): Record<string, string> {
  const plans = [...readFileSync(script, "utf8").matchAll(/^let (Q\d+) = (.*?);\s*?$/gms)];
  if (plans.length === 0) throw new Error(`${script} holds no plan of the form let Q1 = ...;`);
  return Object.fromEntries(plans.map(([, name, plan]) => [name, `query ${plan};`]));
}

export function tpchFiles(bench: Bench, scale = bench.options.scale): string {
  return bench.cached(`sf${scale}`, (folder) => generateTpch(folder, scale));
}

export function tpchInTerzo(bench: Bench, scale = bench.options.scale): Terzo {
  const files = tpchFiles(bench, scale);
  return bench.once(`loading scale factor ${scale} into Terzo`, () => {
    const terzo = Terzo.create(bench.folder());
    terzo.run(TABLES.map((table) => terzoLoad(table, files)));
    return terzo;
  });
}

/** Every table is an flist of relations, spread by its first attribute. */
export function tpchOnServers(bench: Bench, servers: number): Terzo {
  const files = tpchFiles(bench);
  return bench.once(`spreading over ${servers} of Terzo's data servers`, () => {
    const terzo = Terzo.create(bench.folder(), ["--servers", String(servers)]);
    terzo.run(TABLES.map((table) => terzoSpread(table, files, servers)));
    return terzo;
  });
}

export function tpchInDuckDb(bench: Bench, scale = bench.options.scale): Promise<DuckDb> {
  const files = tpchFiles(bench, scale);
  return bench.once(`loading scale factor ${scale} into DuckDB`, async () => {
    const duckdb = await DuckDb.open();
    bench.atEnd(() => duckdb.close());
    for (const table of TABLES) await duckdb.run(duckdbLoad(table, files));
    return duckdb;
  });
}

export const SQL_QUERIES = Object.fromEntries(QUERY_NAMES.map((name) => [name, sqlOf(name)]));

export async function duckdbTimings(bench: Bench, threads = 1): Promise<Timings> {
  const duckdb = await tpchInDuckDb(bench);
  return bench.once(`the SQL queries in DuckDB, threads: ${threads}`, async () => {
    await duckdb.run(`SET threads = ${threads}`);
    return duckdb.time(SQL_QUERIES, bench.options.runs);
  });
}

export function planTimings(bench: Bench): Timings {
  const terzo = tpchInTerzo(bench);
  return bench.once("the hand plans in Terzo", () => terzo.time(plansIn(bench.options.plans), bench.options.runs));
}

/** The 22 queries as SQL on so many data servers; 0 is one process. */
export function sqlTimings(bench: Bench, servers: number): Timings {
  const terzo = servers === 0 ? tpchInTerzo(bench) : tpchOnServers(bench, servers);
  return bench.once(`the SQL queries in Terzo, data servers: ${servers}`, () =>
    terzo.time(SQL_QUERIES, bench.options.runs),
  );
}
