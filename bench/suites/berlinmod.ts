import { basename, join } from "node:path";
import type { Bench } from "../bench.ts";
import { generateBerlinMod } from "../berlinmod/generate.ts";
import { runBerlinMod } from "../berlinmod/workload.ts";
import { eachVersus, type Suite, withMean } from "../suite.ts";
import { growth } from "./tenfold.ts";

const SERVERS = 2;

function measure(bench: Bench, name: string, dump: string) {
  bench.note(`BerlinMOD on ${name}`);
  const [alone, spread] = [0, SERVERS].map((servers) => runBerlinMod(dump, bench.folder(), servers, bench.fewRuns));
  const rows = [
    ...eachVersus(spread.preparation, alone.preparation),
    ...withMean(eachVersus(spread.questions, alone.questions)),
  ];
  const comparison = { title: `BerlinMOD on ${name}`, subject: `${SERVERS} servers`, baseline: "One process", rows };
  return { name, comparison, timings: { ...alone.preparation, ...alone.questions } };
}

function measureGenerated(bench: Bench, vehicles: number, days: number) {
  const fill = (folder: string) => generateBerlinMod(join(folder, "dump"), vehicles, days);
  const folder = bench.cached(`trips-${vehicles}-${days}`, fill);
  return measure(bench, `${vehicles} cars for ${24 * days} hours`, join(folder, "dump"));
}

export const berlinmod: Suite = {
  name: "berlinmod",
  help: `the 17 BerlinMOD questions, in one process and on ${SERVERS} data servers`,
  async run(bench) {
    const { trips, scale } = bench.options;
    if (trips) return [measure(bench, basename(trips), trips).comparison];
    const vehicles = 2 * Math.ceil(30 * scale);
    const [small, large] = [measureGenerated(bench, vehicles, 1), measureGenerated(bench, 2.5 * vehicles, 4)];
    return [
      small.comparison,
      large.comparison,
      growth("Ten times the trips", large.name, large.timings, small.timings),
    ];
  },
};
