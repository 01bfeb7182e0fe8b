// Runs the tests, and reports what they reach of the sources, in their own process and in all that they start.
// Arguments go to Vitest. A process that is killed reports nothing.
import { spawnSync } from "node:child_process";
import { readdirSync, readFileSync, rmSync } from "node:fs";
import { relative, resolve } from "node:path";
import { CoverageReport } from "monocart-coverage-reports";
import { javaScriptOf } from "../test/support/typescript-hooks.js";

const SOURCE = /^(core|algebras|psfs|cluster|optimizer|api|cli)\/.*\.ts$/;
const counts = resolve("coverage/counts");

rmSync("coverage", { recursive: true, force: true });
// Those tests are about the code cache, which a build for coverage lacks.
const args = ["vitest", "run", "--exclude", "test/package/start-up.test.js", ...process.argv.slice(2)];
const { status } = spawnSync("npx", args, { stdio: "inherit", env: { ...process.env, NODE_V8_COVERAGE: counts } });

for (const file of readdirSync(counts).map((name) => resolve(counts, name))) {
  try {
    JSON.parse(readFileSync(file, "utf8"));
  } catch {
    // Its process was killed as it wrote.
    rmSync(file);
  }
}

const report = new CoverageReport({
  name: "Terzo",
  outputDir: "coverage/report",
  reports: ["v8", "lcovonly", "console-summary"],
  entryFilter: ({ url }) => /\.(ts|bundle\.js)$/.test(url) && !url.includes("/node_modules/"),
  // The counts refer to the code that ran, which is not what the file holds.
  async onEntry(entry) {
    if (entry.url.endsWith(".ts")) Object.assign(entry, { source: await javaScriptOf(entry.url), fake: false });
  },
  sourcePath: (path) => relative(".", resolve(path)),
  sourceFilter: (path) => SOURCE.test(path),
});
await report.addFromDir(counts);
await report.generate();
rmSync(counts, { recursive: true });
console.log("The report is coverage/report/index.html");

spawnSync(process.execPath, ["scripts/bundle.mjs"], { stdio: "inherit" });
process.exitCode = status ?? 1;
