import { eachVersus, type Suite, withMean } from "../suite.ts";
import { duckdbTimings, planTimings } from "../tpch/workload.ts";

export const plans: Suite = {
  name: "plans",
  help: "ten TPC-H queries as hand plans, in one process",
  async run(bench) {
    const terzo = planTimings(bench);
    const duckdb = await duckdbTimings(bench, Object.keys(terzo));
    const rows = withMean(eachVersus(terzo, duckdb, { atMost: 3 }), { atMost: 1.5 });
    return [{ title: "Hand plans", subject: "Terzo", baseline: "DuckDB", rows }];
  },
};
