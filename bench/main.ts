import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import { availableParallelism, cpus, totalmem } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { version as duckdbVersion } from "@duckdb/node-api";
import yargs from "yargs";
import { Bench } from "./bench.ts";
import { chartOf } from "./chart.ts";
import { TRIP_WORKS, WORKS } from "./gps/works.ts";
import { markdownOf } from "./report.ts";
import type { Comparison, Suite } from "./suite.ts";
import { SUITES } from "./suites/index.ts";
import { WORKLOADS } from "./suites/workloads.ts";
import { programIn } from "./terzo.ts";

const beside = (name: string): string => fileURLToPath(new URL(name, import.meta.url));
const describe = ({ name, help, optional }: Suite) =>
  `  ${name.padEnd(20)}${help}${optional ? " (only if named)" : ""}`;

const { _: named, ...options } = yargs(process.argv.slice(2))
  .usage(`npm run bench -- [SUITE...] [options]\n\nSuites:\n${SUITES.map(describe).join("\n")}`)
  .options({
    scale: {
      type: "number",
      default: 1,
      describe: "The TPC-H scale factor; analytics and gps have 10 million rows for each",
    },
    runs: { type: "number", default: 5, describe: "Warm runs for each median; about half as many for long work" },
    data: {
      type: "string",
      default: process.env.TERZO_BENCH_DATA ?? beside(".data"),
      defaultDescription: "TERZO_BENCH_DATA, else bench/.data",
      describe: "Where generated files and loaded databases are kept; delete a folder there to have it made again",
    },
    only: {
      type: "string",
      coerce: (lists: string | string[]) => [lists].flat().flatMap((list) => list.split(",")),
      describe:
        "Runs only these SQL queries and hand plans, such as Q1,join-large; tpch and analytics mean all of theirs",
    },
    fresh: { type: "boolean", describe: "Loads Terzo's databases again, as is due after a change to how it stores" },
    baseline: { type: "string", describe: "Another built checkout, with which plans, sql and analytics take turns" },
    plans: {
      type: "string",
      default: beside("plans/sequential.sec"),
      defaultDescription: "bench/plans/sequential.sec",
      describe: "A script with the hand plans, each as let Qn = ...;",
    },
    trips: { type: "string", describe: "A BerlinMOD database dump; default: generated trips of two sizes" },
    out: { type: "string", describe: "Where results.md, results.json and results.svg go; default: as --data" },
  })
  .check(({ _, scale, runs, only, baseline }) => {
    const unknown = _.find((name) => !SUITES.some((suite) => suite.name === name));
    if (unknown !== undefined) return `There is no suite ${unknown}.`;
    const queries = WORKLOADS.flatMap(({ name, queries }) => [name, ...Object.keys(queries(scale))]);
    queries.push(...Object.keys({ ...WORKS, ...TRIP_WORKS }));
    const stray = only?.find((name) => !queries.includes(name));
    if (stray !== undefined) return `There is no query ${stray}. There are: ${queries.join(", ")}.`;
    if (baseline !== undefined && !existsSync(programIn(baseline))) return `There is no ${programIn(baseline)}.`;
    return (scale > 0 && Number.isInteger(runs) && runs > 0) || "--scale and --runs must be positive, --runs whole.";
  })
  .strictOptions()
  .version(false)
  .wrap(null)
  .parseSync();

/** A suite that breaks does not keep the others from running. */
async function outcomeOf(suite: Suite, bench: Bench): Promise<Comparison[]> {
  bench.note(`suite ${suite.name}`);
  try {
    return (await suite.run(bench)).filter(({ rows }) => rows.length > 0);
  } catch (error) {
    console.error(error);
    const row = { work: suite.help, value: Number.NaN, baseline: Number.NaN, problem: String(error) };
    return [{ title: suite.name, subject: "Terzo", baseline: "Baseline", rows: [row] }];
  }
}

const setting = [
  `Scale factor ${options.scale}`,
  `${availableParallelism()} cores of ${cpus()[0]?.model}`,
  `${Math.round(totalmem() / 2 ** 30)} GiB`,
  `Node.js ${process.version}`,
  `DuckDB ${duckdbVersion()}\n`,
].join(", ");
console.log(setting);

const bench = new Bench(options);
const comparisons: Comparison[] = [];
try {
  for (const suite of SUITES.filter(({ name, optional }) => (named.length > 0 ? named.includes(name) : !optional))) {
    const outcome = await outcomeOf(suite, bench);
    for (const comparison of outcome) console.log(markdownOf(comparison));
    comparisons.push(...outcome);
  }
} finally {
  bench.close();
}

const out = options.out ?? options.data;
mkdirSync(out, { recursive: true });
writeFileSync(join(out, "results.md"), [setting, ...comparisons.map(markdownOf)].join("\n"));
writeFileSync(
  join(out, "results.json"),
  `${JSON.stringify({ version: 1, setting: setting.trim(), comparisons }, null, 2)}\n`,
);
writeFileSync(join(out, "results.svg"), chartOf(comparisons));
bench.note(`saved ${join(out, "results")}.md, .json and .svg`);
// A missed target is a measurement; a wrong answer is a failure.
if (comparisons.some(({ rows }) => rows.some((row) => row.problem))) process.exitCode = 1;
