import { eachVersus, type Suite, withMean } from "../suite.ts";
import { duckdbTimings, QUERY_NAMES, sqlTimings } from "../tpch/workload.ts";

export const sql: Suite = {
  name: "sql",
  help: "the 22 TPC-H queries as SQL, in one process",
  async run(bench) {
    const rows = withMean(eachVersus(sqlTimings(bench, 0), await duckdbTimings(bench, QUERY_NAMES)), { atMost: 2 });
    return [{ title: "SQL", subject: "Terzo", baseline: "DuckDB", rows }];
  },
};

export const sqlServers: Suite = {
  name: "sql-servers",
  help: "the 22 TPC-H queries as SQL on 1 and 2 data servers",
  async run(bench) {
    const [alone, one, two] = [0, 1, 2].map((servers) => sqlTimings(bench, servers));
    return [
      {
        title: "SQL on one data server",
        subject: "1 server",
        baseline: "One process",
        rows: withMean(eachVersus(one, alone), { atMost: 1.3 }),
      },
      {
        title: "SQL on two data servers",
        subject: "2 servers",
        baseline: "1 server",
        rows: withMean(eachVersus(two, one), { atMost: 1 / 1.5 }),
      },
    ];
  },
};
