import { rmSync } from "node:fs";
import { join } from "node:path";
import type { Bench } from "../bench.ts";
import { ALL_CORES } from "../cores.ts";
import { DuckDb } from "../duckdb.ts";
import { median, millisecondsOf, type Suite, type Timing, versus } from "../suite.ts";
import { Terzo } from "../terzo.ts";
import { duckdbLoad, terzoLoad } from "../tpch/tables.ts";
import { TPCH } from "../tpch/workload.ts";
import { filesOf } from "../workload.ts";

function intoTerzo(bench: Bench): Timing {
  const terzo = Terzo.create(bench.folder());
  const [ms] = terzo.run([terzoLoad("LINEITEM", filesOf(bench, TPCH))]);
  const { answer, problem } = terzo.time({ sum: "query LINEITEM feed sum[L_EXTENDEDPRICE];" }, 0).sum;
  terzo.remove();
  return { ms, answer, problem };
}

async function intoDuckDb(bench: Bench): Promise<Timing> {
  const folder = bench.folder();
  const duckdb = await DuckDb.open(join(folder, "load.duckdb"), ALL_CORES);
  const statement = duckdbLoad("LINEITEM", filesOf(bench, TPCH));
  const ms = await millisecondsOf(() => duckdb.run(statement));
  const answer = await duckdb.run("SELECT sum(L_EXTENDEDPRICE) FROM LINEITEM");
  duckdb.close();
  rmSync(folder, { recursive: true });
  return { ms, answer };
}

const typical = (timings: Timing[]): Timing => ({ ...timings[0], ms: median(timings.map(({ ms }) => ms)) });

export const load: Suite = {
  name: "load",
  help: "LINEITEM from CSV into a new database on disk, committed",
  async run(bench) {
    const ours: Timing[] = [];
    const theirs: Timing[] = [];
    while (ours.length < bench.fewRuns) {
      ours.push(intoTerzo(bench));
      theirs.push(await intoDuckDb(bench));
    }
    const rows = [versus("LINEITEM", typical(ours), typical(theirs), { atMost: 1.5 })];
    return [{ title: "Loading from CSV", subject: "Terzo", baseline: "DuckDB", rows }];
  },
};
