// Runs before each test file. A worker loads the sources once for all its files, and the tests' own modules anew.

import { findSourceMap, register } from "node:module";
import { takeCoverage } from "node:v8";
import { afterAll, vi } from "vitest";

const HOOKED = Symbol.for("terzo.typescript-hooks");
if (!globalThis[HOOKED]) {
  globalThis[HOOKED] = true;
  register("./typescript-hooks.js", import.meta.url);
  // Vitest writes the stack traces, but only Node knows the source maps of what it has loaded.
  process.setSourceMapsEnabled(true);
  const write = Error.prepareStackTrace;
  Error.prepareStackTrace = (error, frames) =>
    write(error, frames).replace(/(file:\S+\.ts):(\d+):(\d+)/g, (place, url, line, column) => {
      const origin = findSourceMap(url)?.findOrigin(Number(line), Number(column));
      return origin?.lineNumber ? `${url}:${origin.lineNumber}:${origin.columnNumber}` : place;
    });
}
vi.resetModules();
// Vitest does that only before a test, which is too late for the next file's own set-up.
afterAll(() => void vi.unstubAllEnvs());

// A worker is killed in the end, and could not report then.
if (process.env.NODE_V8_COVERAGE) afterAll(() => takeCoverage());
