import { statSync } from "node:fs";
import { basename } from "node:path";
import type { Bench } from "../bench.ts";
import { generatedDump, scaled } from "../berlinmod/generate.ts";
import { indexBuilds, loadingOf, questionsFor, runBerlinMod } from "../berlinmod/workload.ts";
import { eachVersus, type Suite, withMean } from "../suite.ts";
import { Terzo } from "../terzo.ts";
import { growth } from "./tenfold.ts";

const SERVERS = 2;

interface Trips {
  readonly name: string;
  readonly dump: string;
}

function measure(bench: Bench, { name, dump }: Trips) {
  bench.note(`BerlinMOD on ${name}`);
  const [alone, spread] = [0, SERVERS].map((servers) => runBerlinMod(dump, bench.folder(), servers, bench.fewRuns));
  const rows = [
    ...eachVersus(spread.preparation, alone.preparation),
    ...withMean(eachVersus(spread.questions, alone.questions)),
  ];
  const comparison = { title: `BerlinMOD on ${name}`, subject: `${SERVERS} servers`, baseline: "One process", rows };
  return { name, comparison, timings: { ...alone.preparation, ...alone.questions } };
}

function generated(bench: Bench, size: "small" | "large"): Trips {
  // These give one day and three, and about ten times the units.
  const scaleFactor = scaled(bench, size === "small" ? 0.00125 : 0.0125);
  return { name: `trips of scale factor ${scaleFactor}`, dump: generatedDump(bench, scaleFactor) };
}

const given = ({ options: { trips } }: Bench) => (trips ? { name: basename(trips), dump: trips } : undefined);

export const largestTrips = (bench: Bench): Trips => given(bench) ?? generated(bench, "large");

export const berlinmod: Suite = {
  name: "berlinmod",
  help: `the 17 BerlinMOD questions, in one process and on ${SERVERS} data servers`,
  async run(bench) {
    const trips = given(bench);
    if (trips) return [measure(bench, trips).comparison];
    const [small, large] = [measure(bench, generated(bench, "small")), measure(bench, generated(bench, "large"))];
    return [
      small.comparison,
      large.comparison,
      growth("Ten times the trips", large.name, large.timings, small.timings),
    ];
  },
};

export const berlinmodThreads: Suite = {
  name: "berlinmod-threads",
  help: "BerlinMOD's index builds and its questions 9 and 10: the gain of --threads 2 over --threads 1",
  async run(bench) {
    const { name, dump } = largestTrips(bench);
    const commands = loadingOf(dump, 0);
    const load = (folder: string) => Terzo.create(folder).run(commands);
    const terzo = new Terzo(bench.loaded("trips-terzo", [commands, statSync(dump).mtimeMs], load, bench.options.fresh));
    const { byPlace, byPlaceAndTime } = indexBuilds();
    const { Q4, Q9, Q10, Q13 } = questionsFor(0);
    const targeted = { "R-tree by place": byPlace, "R-tree by place and time": byPlaceAndTime, Q9, Q10 };
    const checks = { "Q4, which reads the first": Q4, "Q13, which reads the second": Q13 };
    const [one, two] = ["1", "2"].map((threads) => {
      bench.note(`BerlinMOD on ${name}, threads: ${threads}`);
      return terzo.with("--threads", threads).time({ ...targeted, ...checks }, bench.fewRuns);
    });
    const rows = eachVersus(one, two).map((row) => (row.work in targeted ? { ...row, atLeast: 1.6 } : row));
    return [
      { title: `BerlinMOD on ${name}: gain of a second thread`, subject: "1 thread", baseline: "2 threads", rows },
    ];
  },
};
