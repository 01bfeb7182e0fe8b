import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { millisecondsOf, type Suite, versus, warmMedian } from "../suite.ts";
import { TERZO, Terzo } from "../terzo.ts";

const COMMANDS = {
  "list databases": ["list databases"],
  "open a database and query": ["open database bench", "query 1 + 2"],
};

export const startup: Suite = {
  name: "startup",
  help: "trivial commands, against node -e 0",
  async run(bench) {
    // Reading extra certificates slows every start of Node.js, which would flatter the ratio.
    const env = { ...process.env, NODE_EXTRA_CA_CERTS: undefined };
    const timeNode = async (...args: string[]) => ({
      ms: await warmMedian(4 * bench.options.runs, () =>
        millisecondsOf(() => execFileSync(process.execPath, args, { env })),
      ),
    });
    const database = Terzo.create(bench.folder());
    database.run(["let numbers = intstream(1, 100) transformstream consume;"]);
    const run = [TERZO, "run", "--home", join(database.folder, "home")];
    const rows = [];
    for (const [work, commands] of Object.entries(COMMANDS)) {
      const terzo = await timeNode(...run, ...commands.flatMap((command) => ["-e", command]));
      rows.push(versus(work, terzo, await timeNode("-e", "0"), { atMost: 4 }));
    }
    return [{ title: "Start-up", subject: "terzo run -e", baseline: "node -e 0", rows }];
  },
};
