// The largest table of the analytics workload, as Parquet, CSV and JSON Lines.
import { join } from "node:path";
import { ANALYTICS } from "../analytics/workload.ts";
import type { Bench } from "../bench.ts";
import { ALL_CORES } from "../cores.ts";
import { inDuckDbProcess } from "../duckdb.ts";
import { median, type Row, type Suite, type Timing, versus } from "../suite.ts";
import { Terzo } from "../terzo.ts";
import { filesOf } from "../workload.ts";

const FORMATS = [
  { work: "loading Parquet", file: "visits.parquet", reader: "readparquet", atMost: 1.5 },
  { work: "loading CSV", file: "visits.csv", reader: "readcsv", atMost: 1.2 },
  { work: "loading JSON Lines", file: "visits.jsonl", reader: "readjson", atMost: 3 },
];

/** DuckDB writes them, with its default settings. */
function exported(bench: Bench): string {
  const { schema } = ANALYTICS;
  const load = schema.duckdbLoad("VISITS", filesOf(bench, ANALYTICS));
  return bench.cached(`files${bench.options.scale}`, (folder) => {
    const copies = FORMATS.map(({ file }) => `COPY visits TO '${join(folder, file)}'`);
    inDuckDbProcess({ threads: ALL_CORES, preparation: [load, ...copies] });
  });
}

const typical = (timings: readonly Timing[]): Timing => ({ ...timings[0], ms: median(timings.map(({ ms }) => ms)) });

/** Each load is the first work of a new process, since a session remembers the types that it has found. */
function loading(bench: Bench, folder: string, { work, file, reader, atMost }: (typeof FORMATS)[number]): Row {
  const [path, own, theirs] = [join(folder, file), [] as Timing[], [] as Timing[]];
  const check = "select count(*), sum(V_AMOUNT) from loaded";
  for (let run = 0; run < bench.fewRuns; run++) {
    const terzo = Terzo.create(bench.folder());
    const timed = terzo.time({ load: `let Loaded = ${reader}('${path}') consume;`, check: `${check};` }, 0);
    own.push({ ...timed.check, ms: Number(timed.load.firstMs), problem: timed.load.problem ?? timed.check.problem });
    const queries = { load: `CREATE TABLE loaded AS FROM '${path}'; CHECKPOINT`, check };
    const duckdb = inDuckDbProcess({ file: join(terzo.folder, "bench.duckdb"), threads: ALL_CORES, queries, runs: 0 });
    theirs.push({ ...duckdb.check, ms: Number(duckdb.load.firstMs) });
    terzo.remove();
    bench.note(`${work}: ${own[run].ms.toFixed(0)} ms, DuckDB ${theirs[run].ms.toFixed(0)} ms`);
  }
  return versus(work, typical(own), typical(theirs), { atMost });
}

function querying(bench: Bench, path: string): Row {
  const { runs } = bench.options;
  const query = `query readparquet('${path}') filter[.V_COUNTRY < 50] sum[V_AMOUNT];`;
  const queries = { query: `SELECT sum(V_AMOUNT) FROM '${path}' WHERE V_COUNTRY < 50` };
  const own = Terzo.create(bench.folder()).time({ query }, runs);
  const duckdb = inDuckDbProcess({ threads: ALL_CORES, queries, runs });
  return versus("a filter and sum on Parquet", own.query, duckdb.query, { atMost: 2.5 });
}

export const files: Suite = {
  name: "files",
  help: "Loading and querying Parquet, CSV and JSON Lines, against DuckDB",
  async run(bench) {
    const folder = exported(bench);
    const rows = [
      ...FORMATS.map((format) => loading(bench, folder, format)),
      querying(bench, join(folder, FORMATS[0].file)),
    ];
    return [{ title: "Files, on all cores", subject: "Terzo", baseline: "DuckDB", rows }];
  },
};
