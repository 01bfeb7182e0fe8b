import { availableParallelism } from "node:os";
import { defineConfig } from "vitest/config";

/** The test files of each `--mode`. All but the default take long, or need more than Node.js. */
const ENDINGS = { test: "test", sweeps: "sweep", postgres: "postgres", spark: "spark" };

export default defineConfig(({ mode }) => ({
  test: {
    include: [`test/**/*.${ENDINGS[mode]}.js`],
    globalSetup: "test/support/bundle.js",
    // The default leaves a core idle, which on two cores doubles the time.
    maxWorkers: availableParallelism(),
    testTimeout: 120_000,
    hookTimeout: 120_000,
  },
}));
