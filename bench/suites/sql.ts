import { eachVersus, meanOf, type Suite, withMean } from "../suite.ts";
import { duckdbTimings, sqlTimings } from "../tpch/workload.ts";

export const sql: Suite = {
  name: "sql",
  help: "the 22 TPC-H queries as SQL, in one process",
  async run(bench) {
    const [terzo, duckdb] = [sqlTimings(bench, 0), await duckdbTimings(bench)];
    const warm = eachVersus(terzo, duckdb);
    const first = warm.map((row) => ({ ...row, value: terzo[row.work].firstMs ?? Number.NaN }));
    const rows = [...withMean(warm, { atMost: 2 }), meanOf("the same of Terzo's first runs", first)];
    return [{ title: "SQL", subject: "Terzo", baseline: "DuckDB", rows }];
  },
};

export const sqlServers: Suite = {
  name: "sql-servers",
  help: "the 22 TPC-H queries as SQL on 1 and 2 data servers",
  async run(bench) {
    const [alone, one, two] = [0, 1, 2].map((servers) => sqlTimings(bench, servers));
    // Shows what a second core is worth on this machine.
    const threads = eachVersus(await duckdbTimings(bench, 2), await duckdbTimings(bench));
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
        rows: [...withMean(eachVersus(two, one), { atMost: 1 / 1.5 }), meanOf("DuckDB on 2 threads and on 1", threads)],
      },
    ];
  },
};
