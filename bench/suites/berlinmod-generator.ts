import { basename } from "node:path";
import type { Bench } from "../bench.ts";
import { generatedDump, generateIn, scaled } from "../berlinmod/generate.ts";
import { restoringOf } from "../berlinmod/workload.ts";
import { median, type Suite } from "../suite.ts";
import { Terzo } from "../terzo.ts";

/** Each run is a new process with a new database, as a user's would be. */
function timed(bench: Bench, what: string, flags: readonly string[], work: (terzo: Terzo) => number): number {
  bench.note(what);
  const once = () => {
    const terzo = Terzo.create(bench.folder(), flags);
    const ms = work(terzo);
    terzo.remove();
    return ms;
  };
  return median(Array.from({ length: bench.fewRuns }, once));
}

export const berlinmodGenerator: Suite = {
  name: "berlinmod-generator",
  help: "generating BerlinMOD: against restoring it, ten times the units in 512 MB, and the gain of a second server",
  async run(bench) {
    const [small, large] = [scaled(bench, 0.005), scaled(bench, 0.05)];
    const dump = bench.options.trips ?? generatedDump(bench, small);
    const generating = (scaleFactor: number, ...flags: string[]) =>
      timed(bench, `generating at ${scaleFactor} ${flags.join(" ")}`, flags, (terzo) => generateIn(terzo, scaleFactor));
    const onServers = (count: number) =>
      timed(bench, `generating at ${large}, servers: ${count}`, ["--servers", String(count)], (terzo) =>
        generateIn(terzo.on(count), large, "generate-parallel"),
      );
    const restoring = timed(bench, "restoring", [], (terzo) => terzo.run(restoringOf(dump))[1]);
    const smallMs = generating(small);
    const rows = [
      {
        work: `Scale factor ${small}, against restoring ${bench.options.trips ? basename(dump) : "its dump"}`,
        value: smallMs,
        baseline: restoring,
        atMost: 3,
      },
      {
        work: `Scale factor ${large} in 512 MB, against ${small}`,
        value: generating(large, "--memory", "512M"),
        baseline: smallMs,
        atMost: 12,
      },
      {
        work: `Scale factor ${large}: 1 server on 1 core, against 2 on 2`,
        value: onServers(1),
        baseline: onServers(2),
        atLeast: 1.7,
      },
    ];
    return [{ title: "Generating BerlinMOD", subject: "Generating", baseline: "Compared with", rows }];
  },
};
