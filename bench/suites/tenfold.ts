import type { Bench } from "../bench.ts";
import { type Comparison, type Suite, type Timings, withMean } from "../suite.ts";
import { handPlans, planTimings, TPCH } from "../tpch/workload.ts";
import { inTerzo } from "../workload.ts";

const times = (bench: Bench, factor: number): number => Number((bench.options.scale * factor).toPrecision(6));

export function growth(title: string, subject: string, large: Timings, small: Timings): Comparison {
  const rows = Object.entries(large).map(([work, { ms, problem = small[work].problem }]) => ({
    work,
    value: ms,
    baseline: small[work].ms,
    problem,
  }));
  return { title, subject, baseline: "A tenth", rows: withMean(rows, { atMost: 12 }) };
}

export const tenfold: Suite = {
  name: "tenfold",
  help: "the hand plans, against the same on a tenth of the data",
  async run(bench) {
    const { scale, runs } = bench.options;
    const small = inTerzo(bench, TPCH, { scale: times(bench, 0.1) }).time(handPlans(bench), runs);
    return [growth("Ten times the data", `Scale factor ${scale}`, planTimings(bench).own, small)];
  },
};

export const tenfoldBounded: Suite = {
  name: "tenfold-512M",
  help: "the hand plans on 3 and 0.3 times the scale factor under --memory 512M",
  optional: true,
  async run(bench) {
    const [large, small] = [3, 0.3].map((factor) =>
      inTerzo(bench, TPCH, { scale: times(bench, factor) }).with("--memory", "512M"),
    );
    const [slow, quick] = [large, small].map((terzo) => terzo.time(handPlans(bench), bench.fewRuns));
    const time = growth("Ten times the data under --memory 512M: time", `Scale factor ${times(bench, 3)}`, slow, quick);
    const rows = [{ work: "peak resident", value: large.peakMegabytes, baseline: small.peakMegabytes }];
    return [time, { ...time, title: "Ten times the data under --memory 512M: memory", unit: "MB", rows }];
  },
};
