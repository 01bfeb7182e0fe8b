import { ANALYTICS } from "../analytics/workload.ts";
import type { Bench } from "../bench.ts";
import type { Comparison } from "../suite.ts";
import { TPCH } from "../tpch/workload.ts";
import { chosen, isEmpty, type Workload } from "../workload.ts";

export const WORKLOADS = [TPCH, ANALYTICS];

/** A suite's `run` that measures each workload of which `--only` leaves a query. */
export const forEach =
  (workloads: readonly Workload[], measure: (bench: Bench, workload: Workload) => Comparison[]) =>
  async (bench: Bench): Promise<Comparison[]> =>
    workloads.filter((workload) => !isEmpty(chosen(bench, workload))).flatMap((workload) => measure(bench, workload));
