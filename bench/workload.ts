// The databases and timings that suites share.
import { statSync } from "node:fs";
import { join } from "node:path";
import { version as duckdbVersion } from "@duckdb/node-api";
import type { Bench } from "./bench.ts";
import { ALL_CORES } from "./cores.ts";
import { inDuckDbProcess } from "./duckdb.ts";
import { fileOf, type Schema } from "./schema.ts";
import type { Timings } from "./suite.ts";
import { programIn, Terzo } from "./terzo.ts";

export type Queries = Readonly<Record<string, string>>;

/** Generated tables, and SQL queries on them that both engines run. */
export interface Workload {
  /** As `--only` names it. */
  readonly name: string;
  readonly title: string;
  /** With the scale, it names the folders of the data. */
  readonly prefix: string;
  readonly schema: Schema;
  generate(folder: string, scale: number): void;
  queries(scale: number): Queries;
}

/** Those that `--only` asks for, by their own names or the workload's. */
export function chosen(bench: Bench, workload: Workload, queries = workload.queries(bench.options.scale)): Queries {
  const { only } = bench.options;
  if (!only || only.includes(workload.name)) return queries;
  return Object.fromEntries(Object.entries(queries).filter(([name]) => only.includes(name)));
}

export const isEmpty = (queries: Queries): boolean => Object.keys(queries).length === 0;

export function filesOf(bench: Bench, workload: Workload, scale = bench.options.scale): string {
  return bench.cached(workload.prefix + scale, (folder) => workload.generate(folder, scale));
}

const datesOf = ({ tables }: Schema, files: string) => tables.map((table) => statSync(fileOf(table, files)).mtimeMs);

interface Place {
  readonly scale?: number;
  /** With any, each table is an flist of relations, spread by its first attribute. */
  readonly servers?: number;
  /** Another checkout, which loads a database of its own. */
  readonly checkout?: string;
}

export function inTerzo(bench: Bench, workload: Workload, place: Place = {}): Terzo {
  const { scale = bench.options.scale, servers = 0, checkout } = place;
  const { schema } = workload;
  const files = filesOf(bench, workload, scale);
  const commands = schema.tables.map((table) =>
    servers > 0 ? schema.terzoSpread(table, files, servers) : schema.terzoLoad(table, files),
  );
  const flags = servers > 0 ? ["--servers", String(servers)] : [];
  const program = programIn(checkout);
  const name = `${workload.prefix}${scale}-${checkout ? "baseline" : "terzo"}${servers > 0 ? `-on-${servers}` : ""}`;
  const key = [commands, datesOf(schema, files), checkout && statSync(program).mtimeMs];
  const load = (folder: string) => Terzo.create(folder, flags, { program }).run(commands);
  return new Terzo(bench.loaded(name, key, load, bench.options.fresh), flags, { program });
}

export function duckdbFile(bench: Bench, workload: Workload): string {
  const { schema } = workload;
  const files = filesOf(bench, workload);
  const preparation = schema.tables.map((table) => schema.duckdbLoad(table, files));
  const fileIn = (folder: string) => join(folder, "bench.duckdb");
  const key = [preparation, datesOf(schema, files), duckdbVersion()];
  const load = (folder: string) => inDuckDbProcess({ file: fileIn(folder), threads: ALL_CORES, preparation });
  return fileIn(bench.loaded(`${workload.prefix}${bench.options.scale}-duckdb`, key, load));
}

/** DuckDB reads its database file, with a thread for each core. */
export function duckdbTimings(bench: Bench, workload: Workload, cores = ALL_CORES): Timings {
  const work = { file: duckdbFile(bench, workload), queries: chosen(bench, workload), runs: bench.options.runs };
  return bench.once(`${workload.title} in DuckDB, cores: ${cores}`, () =>
    inDuckDbProcess({ ...work, threads: cores }, cores),
  );
}

/** DuckDB has one thread, and its tables in memory. */
export function duckdbTimingsInMemory(bench: Bench, workload: Workload): Timings {
  const file = duckdbFile(bench, workload).replaceAll("'", "''");
  const preparation = [`ATTACH '${file}' AS stored (READ_ONLY)`, "COPY FROM DATABASE stored TO memory"];
  return bench.once(`${workload.title} in DuckDB, in memory`, () =>
    inDuckDbProcess({ threads: 1, preparation, queries: chosen(bench, workload), runs: bench.options.runs }),
  );
}

/** Terzo picks the number of its threads, as it does for a user who has so many cores. No servers is one process. */
export function terzoTimings(bench: Bench, workload: Workload, { servers = 0, cores = ALL_CORES } = {}): Timings {
  const queries = chosen(bench, workload);
  if (servers === 0 && cores === ALL_CORES) return oneProcessTimings(bench, workload, workload.title, queries).own;
  const terzo = inTerzo(bench, workload, { servers }).on(cores);
  return bench.once(`${workload.title} in Terzo, data servers: ${servers}, cores: ${cores}`, () =>
    terzo.time(queries, bench.options.runs),
  );
}

/** The geometric mean of two processes' times. */
function combined(one: Timings, other: Timings): Timings {
  const entries = Object.entries(one).map(([name, timing]) => {
    const { ms, firstMs, problem } = other[name];
    const means = { ms: Math.sqrt(timing.ms * ms), firstMs: Math.sqrt(Number(timing.firstMs) * Number(firstMs)) };
    return [name, { ...timing, ...means, problem: timing.problem ?? problem }];
  });
  return Object.fromEntries(entries);
}

/** Of this checkout on all cores, and of that of `--baseline`. */
export function oneProcessTimings(bench: Bench, workload: Workload, title: string, queries: Queries) {
  const { baseline: checkout, runs } = bench.options;
  const own = inTerzo(bench, workload);
  const other = checkout && inTerzo(bench, workload, { checkout });
  return bench.once(`${title} in Terzo, cores: ${ALL_CORES}`, (): { own: Timings; baseline?: Timings } => {
    if (!other) return { own: own.time(queries, runs) };
    // In this order, a machine that gets steadily slower or faster favours neither.
    const [first, second, third, last] = [own, other, other, own].map((terzo) => terzo.time(queries, bench.fewRuns));
    return { own: combined(first, last), baseline: combined(second, third) };
  });
}
