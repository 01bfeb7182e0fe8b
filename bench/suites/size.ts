import { readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import type { Bench } from "../bench.ts";
import { loadingOf } from "../berlinmod/workload.ts";
import type { Comparison, Suite } from "../suite.ts";
import { programIn, Terzo } from "../terzo.ts";
import { duckdbFile, inTerzo } from "../workload.ts";
import { largestTrips } from "./berlinmod.ts";
import { forEach, WORKLOADS } from "./workloads.ts";

const megabytesOf = (file: string): number => statSync(file).size / 1e6;

function megabytesIn({ folder }: Terzo): number {
  const home = join(folder, "home");
  const paths = readdirSync(home, { recursive: true, encoding: "utf8" }).map((path) => join(home, path));
  return paths.filter((path) => statSync(path).isFile()).reduce((sum, path) => sum + megabytesOf(path), 0);
}

const tables = forEach(WORKLOADS, (bench, workload) => {
  const [value, baseline] = [megabytesIn(inTerzo(bench, workload)), megabytesOf(duckdbFile(bench, workload))];
  const rows = [{ work: "all tables", value, baseline, atMost: 1.25 }];
  return [{ title: `${workload.title}: size on disk`, subject: "Terzo", baseline: "DuckDB", unit: "MB", rows }];
});

function trips(bench: Bench, checkout: string): Comparison {
  const { name, dump } = largestTrips(bench);
  const [value, baseline] = [programIn(), programIn(checkout)].map((program) => {
    const terzo = Terzo.create(bench.folder(), [], { program });
    // Without the indexes.
    terzo.run(loadingOf(dump, 0).slice(0, 2));
    return megabytesIn(terzo);
  });
  const rows = [{ work: name, value, baseline, atMost: 0.5 }];
  return { title: "BerlinMOD: size on disk", subject: "Terzo", baseline: "Baseline", unit: "MB", rows };
}

export const size: Suite = {
  name: "size",
  help: "the stored tables against DuckDB's file; with --baseline also BerlinMOD's trips against that checkout's",
  async run(bench) {
    const { baseline } = bench.options;
    return [...(await tables(bench)), ...(baseline ? [trips(bench, baseline)] : [])];
  },
};
