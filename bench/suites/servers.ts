import { type Suite, versus } from "../suite.ts";
import { duckdbTimings, plansIn, tpchOnServers } from "../tpch/workload.ts";

export const servers: Suite = {
  name: "servers",
  help: "Q1, Q3 and Q6 as parallel hand plans on 1 and 2 data servers",
  async run(bench) {
    const plans = plansIn(new URL("../plans/parallel.sec", import.meta.url));
    const duckdb = await duckdbTimings(bench);
    const rows = [1, 2].flatMap((count) =>
      Object.entries(tpchOnServers(bench, count).time(plans, bench.options.runs)).map(([name, timing]) =>
        versus(`${name} on ${count}`, timing, duckdb[name]),
      ),
    );
    return [{ title: "Hand plans on data servers", subject: "Terzo", baseline: "DuckDB", rows }];
  },
};
