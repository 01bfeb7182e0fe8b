import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { inRounds, millisecondsOf, type Suite, versus } from "../suite.ts";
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
    const timeNode = (args: string[]) => () => millisecondsOf(() => execFileSync(process.execPath, args, { env }));
    const database = Terzo.create(bench.folder());
    database.run(["let numbers = intstream(1, 100) transformstream consume;"]);
    const run = [TERZO, "run", "--home", join(database.folder, "home")];
    const calls = Object.values(COMMANDS).map((commands) => [
      ...run,
      ...commands.flatMap((command) => ["-e", command]),
    ]);
    const [bare, ...times] = await inRounds(6 * bench.options.runs, [["-e", "0"], ...calls].map(timeNode));
    const rows = Object.keys(COMMANDS).map((work, i) => versus(work, times[i], bare, { atMost: 4 }));
    return [{ title: "Start-up", subject: "terzo run -e", baseline: "node -e 0", rows }];
  },
};
