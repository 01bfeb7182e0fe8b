import { readdirSync, readFileSync } from "node:fs";
import { availableParallelism } from "node:os";
import { defineConfig } from "vitest/config";

/** The test files of each `--mode`. All but the default take long, or need more than Node.js. */
const ENDINGS = {
  test: "test",
  sweeps: "sweep",
  postgres: "postgres",
  clients: "clients",
  spark: "spark",
  console: "browser",
};

const DOES_MORE = process.env.THOROUGH ? "/effort.js" : "IS_SWEEP";

/** The test files that do more as a sweep. */
const scalable = () =>
  readdirSync("test", { recursive: true })
    .map((name) => `test/${name}`)
    .filter((path) => path.endsWith(".test.js") && readFileSync(path, "utf8").includes(DOES_MORE));

export default defineConfig(({ mode }) => ({
  test: {
    include: [`test/**/*.${ENDINGS[mode]}.js`, ...(mode === "sweeps" ? scalable() : [])],
    globalSetup: "test/support/bundle.js",
    setupFiles: "test/support/setup.js",
    // Loading and warming up the engine for each file took longer than most of them run.
    isolate: false,
    restoreMocks: true,
    unstubEnvs: true,
    server: { deps: { external: [/\.ts$/] } },
    // The default leaves a core idle, which on two cores doubles the time.
    maxWorkers: availableParallelism(),
    testTimeout: 120_000,
    hookTimeout: 120_000,
  },
}));
