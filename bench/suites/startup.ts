import { execFileSync } from "node:child_process";
import { millisecondsOf, type Suite, versus, warmMedian } from "../suite.ts";
import { TERZO } from "../terzo.ts";

export const startup: Suite = {
  name: "startup",
  help: "a trivial command, against node -e 0",
  async run(bench) {
    const timeNode = async (...args: string[]) => ({
      ms: await warmMedian(4 * bench.options.runs, () => millisecondsOf(() => execFileSync(process.execPath, args))),
    });
    const terzo = await timeNode(TERZO, "run", "--home", bench.folder(), "-e", "list databases;");
    const rows = [versus("terzo run -e", terzo, await timeNode("-e", "0"), { atMost: 4 })];
    return [{ title: "Start-up", subject: "Terzo", baseline: "node -e 0", rows }];
  },
};
