import { eachVersus, meanOf, type Row, type Suite, type Timings, versus, withMean } from "../suite.ts";
import { planTimings, TPCH } from "../tpch/workload.ts";
import { duckdbTimings, duckdbTimingsInMemory, terzoTimings } from "../workload.ts";
import { againstBaseline } from "./sql.ts";
import { forEach } from "./workloads.ts";

function plansVersus(plans: Timings, duckdb: Timings): Row[] {
  return Object.entries(plans).map(([name, timing]) => {
    // At tiny scales, a sum may be of no rows: NULL in SQL, but 0 in a plan.
    const answer = duckdb[name].answer?.map((row) => row.map((value) => value ?? 0));
    return versus(name, timing, { ...duckdb[name], answer });
  });
}

export const plans: Suite = {
  name: "plans",
  help: "ten TPC-H queries as hand plans in one process, against DuckDB on all cores",
  run: forEach([TPCH], (bench) => {
    const terzo = planTimings(bench);
    const rows = withMean(plansVersus(terzo.own, duckdbTimings(bench, TPCH)), { atMost: 1.5 });
    return [
      { title: "Hand plans", subject: "Terzo", baseline: "DuckDB", rows },
      ...againstBaseline("Hand plans", terzo),
    ];
  }),
};

export const inMemory: Suite = {
  name: "in-memory",
  help: "the hand plans and TPC-H's SQL, against DuckDB on one thread with its tables in memory",
  run: forEach([TPCH], (bench) => {
    const duckdb = duckdbTimingsInMemory(bench, TPCH);
    const rows = [
      ...withMean(plansVersus(planTimings(bench).own, duckdb), {}, "hand plans").slice(-1),
      meanOf("SQL", eachVersus(terzoTimings(bench, TPCH), duckdb)),
    ];
    return [
      { title: "Against DuckDB on one thread, in memory", subject: "Terzo, all cores", baseline: "DuckDB", rows },
    ];
  }),
};
