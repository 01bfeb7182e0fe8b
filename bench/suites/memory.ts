import { memoryWalk, OVERHEAD_MB } from "../memory-walk.ts";
import type { Row, Suite } from "../suite.ts";
import { Terzo } from "../terzo.ts";

const BUDGET_MB = 128;

export const memory: Suite = {
  name: "memory",
  help: `peak memory of every operator that holds rows, on ten times --memory ${BUDGET_MB}M, with narrow and wide rows`,
  async run(bench) {
    const terzo = Terzo.create(bench.folder(), ["--memory", `${BUDGET_MB}M`]);
    const { making, using } = memoryWalk(BUDGET_MB * bench.options.scale);
    const rows = Object.entries({ ...making, ...using }).map(([work, command]): Row => {
      bench.note(work);
      const baseline = (BUDGET_MB * 2 ** 20) / 1e6 + OVERHEAD_MB;
      return { work, value: terzo.peakOf(command), baseline, atMost: 1 };
    });
    terzo.remove();
    return [{ title: "Memory on ten times the budget", subject: "Peak resident", baseline: "Limit", unit: "MB", rows }];
  },
};
