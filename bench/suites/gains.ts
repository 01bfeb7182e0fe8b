// What a second core is worth. Each run is confined to its cores, since V8 would compile and collect on any others.
import type { Bench } from "../bench.ts";
import {
  type Comparison,
  eachVersus,
  meanOf,
  type Row,
  ratioOf,
  type Suite,
  type Timings,
  withMean,
} from "../suite.ts";
import { duckdbTimings, terzoTimings, type Workload } from "../workload.ts";
import { forEach, WORKLOADS } from "./workloads.ts";

const SHARE_OF_DUCKDBS_GAIN = 0.9;

function gainRows(bench: Bench, workload: Workload, one: Timings, two: Timings): Row[] {
  const [duckdbOne, duckdbTwo] = [1, 2].map((cores) => duckdbTimings(bench, workload, cores));
  const theirs = meanOf("DuckDB on 1 core and on 2", eachVersus(duckdbOne, duckdbTwo));
  const checked = eachVersus(two, duckdbTwo);
  const rows = eachVersus(one, two).map((row, i) => ({ ...row, problem: row.problem ?? checked[i].problem }));
  return [...withMean(rows, { atLeast: SHARE_OF_DUCKDBS_GAIN * ratioOf(theirs) }), theirs];
}

export const threads: Suite = {
  name: "threads",
  help: "TPC-H and analytics: the gain of 2 threads on 2 cores over 1 on 1, beside DuckDB's",
  run: forEach(WORKLOADS, (bench, workload) => {
    const [one, two] = [1, 2].map((cores) => terzoTimings(bench, workload, { cores }));
    const rows = gainRows(bench, workload, one, two);
    return [{ title: `${workload.title}: gain of a second thread`, subject: "1 core", baseline: "2 cores", rows }];
  }),
};

export const sqlServers: Suite = {
  name: "sql-servers",
  help: "likewise of 2 data servers on 2 cores over 1 with its master on 1; and 2 servers against DuckDB",
  run: forEach(WORKLOADS, (bench, workload): Comparison[] => {
    const [one, two] = [1, 2].map((servers) => terzoTimings(bench, workload, { servers, cores: servers }));
    return [
      {
        title: `${workload.title}: gain of a second server`,
        subject: "1 server, 1 core",
        baseline: "2 servers, 2 cores",
        rows: gainRows(bench, workload, one, two),
      },
      {
        title: `${workload.title} on two servers`,
        subject: "2 servers",
        baseline: "DuckDB, 2 threads",
        rows: withMean(eachVersus(two, duckdbTimings(bench, workload, 2)), { atMost: 1.5 }),
      },
    ];
  }),
};
