import { type Suite, versus, withMean } from "../suite.ts";
import { duckdbTimings, planTimings } from "../tpch/workload.ts";

export const plans: Suite = {
  name: "plans",
  help: "ten TPC-H queries as hand plans, in one process",
  async run(bench) {
    const terzo = planTimings(bench);
    const duckdb = await duckdbTimings(bench);
    const rows = Object.entries(terzo).map(([name, timing]) => {
      // At tiny scales, a sum may be of no rows: NULL in SQL, but 0 in a plan.
      const answer = duckdb[name].answer?.map((row) => row.map((value) => value ?? 0));
      return versus(name, timing, { ...duckdb[name], answer }, { atMost: 3 });
    });
    return [{ title: "Hand plans", subject: "Terzo", baseline: "DuckDB", rows: withMean(rows, { atMost: 1.5 }) }];
  },
};
