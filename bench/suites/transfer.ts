import { execFileSync } from "node:child_process";
import { rmSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { buildSync } from "esbuild";
import type { Suite } from "../suite.ts";

const ROOT = fileURLToPath(new URL("../..", import.meta.url));

export const transfer: Suite = {
  name: "transfer",
  help: "a large piece from a data server's folder, beside bare ZeroMQ from memory",
  async run(bench) {
    // The receiver gets a heap as small as a data server's. In this process, collecting garbage would take most of the time.
    const folder = bench.folder();
    const outfile = join(folder, "rates.cjs");
    const entryPoints = [join(ROOT, "bench/transfer-rates.ts")];
    buildSync({ entryPoints, outfile, bundle: true, platform: "node", external: ["zeromq"] });
    const output = execFileSync(process.execPath, [outfile, folder, String(2 * bench.options.runs)], {
      cwd: ROOT,
      env: { ...process.env, NODE_PATH: join(ROOT, "node_modules") },
      encoding: "utf8",
    });
    rmSync(folder, { recursive: true });
    const [value, baseline] = JSON.parse(output);
    const rows = [{ work: "256 MiB between two processes", value, baseline, atLeast: 0.5 }];
    return [{ title: "Transfer of a piece", subject: "PSFS", baseline: "ZeroMQ", unit: "MB/s", rows }];
  },
};
