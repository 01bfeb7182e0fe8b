import { defineConfig } from "vitest/config";

export default defineConfig(({ mode }) => ({
  test: {
    include: [mode === "spark" ? "test/**/*.spark.js" : "test/**/*.test.{ts,js}"],
    globalSetup: "test/support/bundle.js",
    testTimeout: 120_000,
    hookTimeout: 120_000,
  },
}));
