import { type Suite, versus } from "../suite.ts";
import { plansIn, TPCH } from "../tpch/workload.ts";
import { chosen, duckdbTimings, inTerzo, isEmpty } from "../workload.ts";

export const servers: Suite = {
  name: "servers",
  help: "Q1, Q3 and Q6 as parallel hand plans on 1 and 2 data servers",
  async run(bench) {
    const plans = chosen(bench, TPCH, plansIn(new URL("../plans/parallel.sec", import.meta.url)));
    if (isEmpty(plans)) return [];
    const duckdb = duckdbTimings(bench, TPCH);
    const rows = [1, 2].flatMap((count) =>
      Object.entries(inTerzo(bench, TPCH, { servers: count }).time(plans, bench.options.runs)).map(([name, timing]) =>
        versus(`${name} on ${count}`, timing, duckdb[name]),
      ),
    );
    return [{ title: "Hand plans on data servers", subject: "Terzo", baseline: "DuckDB", rows }];
  },
};
