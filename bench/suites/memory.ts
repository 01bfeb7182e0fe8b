import { memoryWalk, OVERHEAD_MB } from "../memory-walk.ts";
import type { Row, Suite } from "../suite.ts";
import { Terzo } from "../terzo.ts";

const BUDGET_MB = 128;

export const memory: Suite = {
  name: "memory",
  help: `peak memory and spilled bytes of every operator that holds rows, on ten times --memory ${BUDGET_MB}M, with narrow and wide rows`,
  async run(bench) {
    const terzo = Terzo.create(bench.folder(), ["--memory", `${BUDGET_MB}M`]);
    const { making, using } = memoryWalk(BUDGET_MB * bench.options.scale);
    const relationMegabytes = (10 * BUDGET_MB * bench.options.scale * 2 ** 20) / 1e6;
    const spilled: Row[] = [];
    const rows = Object.entries({ ...making, ...using }).map(([work, command]): Row => {
      bench.note(work);
      const baseline = (BUDGET_MB * 2 ** 20) / 1e6 + OVERHEAD_MB;
      const value = terzo.peakOf(command);
      if (/^sort|(hash|merge|spatial) join/.test(work)) {
        const inputs = work.includes("join") && !work.endsWith("trips") ? 2 : 1;
        spilled.push({ work, value: terzo.writtenMegabytes, baseline: inputs * relationMegabytes, atMost: 4 });
      }
      return { work, value, baseline, atMost: 1 };
    });
    terzo.remove();
    return [
      { title: "Memory on ten times the budget", subject: "Peak resident", baseline: "Limit", unit: "MB", rows },
      { title: "Spilling on ten times the budget", subject: "Written", baseline: "Input", unit: "MB", rows: spilled },
    ];
  },
};
