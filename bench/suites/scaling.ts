// What limits the gain of many cores, and projections for more of them than the machine has.
import type { Bench } from "../bench.ts";
import { ALL_CORES } from "../cores.ts";
import { type Comparison, meanOf, type Row, type Suite, type Timings, versus, withMean } from "../suite.ts";
import { processorMsOf, replay, sum, type Trace, withoutWaits, withWorkOf } from "../trace.ts";
import { chosen, inTerzo, terzoTimings, type Workload } from "../workload.ts";
import { forEach, WORKLOADS } from "./workloads.ts";

const NO_TRACE: Trace = { serialMs: Number.NaN, steps: [] };
const traceOf = (timings: Timings, work: string): Trace => timings[work].trace ?? NO_TRACE;
const problemOf = (timings: Timings, work: string) =>
  timings[work].problem ?? (timings[work].trace ? undefined : "the report has no trace");

const onTwoServers = (bench: Bench, workload: Workload) => terzoTimings(bench, workload, { servers: 2, cores: 2 });

function serialShare(title: string, subject: string, timings: Timings): Comparison {
  const rows = Object.keys(timings).map((work): Row => {
    const trace = traceOf(timings, work);
    return { work, value: trace.serialMs, baseline: processorMsOf(trace), problem: problemOf(timings, work) };
  });
  const together = {
    ...meanOf("all queries together", rows),
    value: sum(rows.map(({ value }) => value)),
    baseline: sum(rows.map(({ baseline }) => baseline)),
    atMost: 0.1,
  };
  // The sums hide the short queries, whose share is the highest.
  const meanShare = sum(rows.map(({ value, baseline }) => value / baseline)) / rows.length;
  const mean = { ...together, work: "mean of the shares, of 100 ms", value: 100 * meanShare, baseline: 100 };
  return { title, subject, baseline: "Processor time", rows: [...rows, together, mean] };
}

export const serial: Suite = {
  name: "serial",
  help: "TPC-H and analytics: the share of processor time that only one thread can do",
  run: forEach(WORKLOADS, (bench, workload) => [
    serialShare(`${workload.title}: serial share in one process`, "One thread only", terzoTimings(bench, workload)),
  ]),
};

export const serialServers: Suite = {
  name: "serial-servers",
  help: "likewise the master's share on 2 data servers",
  run: forEach(WORKLOADS, (bench, workload) => [
    serialShare(`${workload.title}: serial share on two servers`, "Master only", onTwoServers(bench, workload)),
  ]),
};

/**
 * `real` had a core for each thread or server. `crowded` had all the `workers`, on the cores that there are, so it shows
 * how the work is cut for them. It also shows what work they add, but overstates that, since they take the cores and
 * caches from each other. Hence two projections: with its work, and with that of `real`.
 */
function projection(title: string, real: Timings, crowded: Timings, workers: number): Comparison {
  const rowsBy = (replayed: (pieces: Trace, work: Trace) => Trace) =>
    Object.keys(real).map((work): Row => {
      const trace = replayed(withoutWaits(traceOf(crowded, work), ALL_CORES), traceOf(real, work));
      const problem = problemOf(real, work) ?? versus(work, crowded[work], real[work]).problem;
      return { work, value: processorMsOf(traceOf(real, work)), baseline: replay(trace, workers), problem };
    });
  const hopeful = withMean(rowsBy(withWorkOf), {}, "geometric mean, if the work does not grow");
  const cautious = meanOf(
    "geometric mean, with the work of the crowded run",
    rowsBy((pieces) => pieces),
  );
  return {
    title: `Projection: ${title}`,
    subject: "Processor time",
    baseline: "Replayed",
    rows: [...hopeful, cautious],
  };
}

/** The first run warms up, and the second is replayed. */
const CROWDED_RUNS = 1;

export const projectedCores: Suite = {
  name: "projection",
  help: "TPC-H and analytics: the morsels replayed on 8 and 32 cores",
  run: forEach(WORKLOADS, (bench, workload) =>
    [8, 32].map((threads) => {
      const real = terzoTimings(bench, workload);
      bench.note(`${workload.title} in Terzo, threads: ${threads}`);
      const terzo = inTerzo(bench, workload).with("--threads", String(threads));
      const crowded = terzo.time(chosen(bench, workload), CROWDED_RUNS);
      return projection(`${workload.title} on ${threads} cores`, real, crowded, threads);
    }),
  ),
};

const MANY_SERVERS = 16;

export const projectedServers: Suite = {
  name: "projection-servers",
  help: `likewise the tasks on ${MANY_SERVERS} data servers of one core each`,
  optional: true,
  run: forEach(WORKLOADS, (bench, workload) => {
    const real = onTwoServers(bench, workload);
    const terzo = inTerzo(bench, workload, { servers: MANY_SERVERS }).with("--threads", "1");
    bench.note(`${workload.title} in Terzo, data servers: ${MANY_SERVERS}`);
    const crowded = terzo.time(chosen(bench, workload), CROWDED_RUNS);
    return [projection(`${workload.title} on ${MANY_SERVERS} servers`, real, crowded, MANY_SERVERS)];
  }),
};
