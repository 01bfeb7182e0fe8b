import { ANALYTICS } from "../analytics/workload.ts";
import type { Bench } from "../bench.ts";
import { type Comparison, eachVersus, firstRuns, meanOf, type Suite, type Timings, withMean } from "../suite.ts";
import { TPCH } from "../tpch/workload.ts";
import { chosen, duckdbTimings, oneProcessTimings, type Workload } from "../workload.ts";
import { forEach } from "./workloads.ts";

/** The table for `--baseline`, if that is given. */
export function againstBaseline(title: string, { own, baseline }: { own: Timings; baseline?: Timings }): Comparison[] {
  if (!baseline) return [];
  const first = meanOf("the same of first runs", eachVersus(firstRuns(own), firstRuns(baseline)));
  const rows = [...withMean(eachVersus(own, baseline), { atMost: 1 }), first];
  return [{ title: `${title} against the baseline`, subject: "Terzo", baseline: "Baseline", rows }];
}

function againstDuckDb(bench: Bench, workload: Workload, atMost: number): Comparison[] {
  const { title } = workload;
  const terzo = oneProcessTimings(bench, workload, title, chosen(bench, workload));
  const duckdb = duckdbTimings(bench, workload);
  const first = eachVersus(firstRuns(terzo.own), firstRuns(duckdb));
  const columns = { subject: "Terzo", baseline: "DuckDB" };
  return [
    { title: `${title} on all cores`, ...columns, rows: withMean(eachVersus(terzo.own, duckdb), { atMost }) },
    { title: `${title}: first runs in a new process`, ...columns, rows: withMean(first, { atMost: 1.75 }) },
    ...againstBaseline(title, terzo),
  ];
}

export const sql: Suite = {
  name: "sql",
  help: "the 22 TPC-H queries as SQL in one process, against DuckDB on all cores",
  run: forEach([TPCH], (bench, workload) => againstDuckDb(bench, workload, 1)),
};

export const analytics: Suite = {
  name: "analytics",
  help: "groupings, joins and sorts of 10 million rows in no order, likewise",
  run: forEach([ANALYTICS], (bench, workload) => againstDuckDb(bench, workload, 1.2)),
};
