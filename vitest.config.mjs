import { availableParallelism } from "node:os";
import { defineConfig } from "vitest/config";

export default defineConfig(({ mode }) => ({
  test: {
    include: [mode === "spark" ? "test/**/*.spark.js" : "test/**/*.test.{ts,js}"],
    globalSetup: "test/support/bundle.js",
    // The default leaves a core idle, which on two cores doubles the time.
    maxWorkers: availableParallelism(),
    testTimeout: 120_000,
    hookTimeout: 120_000,
  },
}));
