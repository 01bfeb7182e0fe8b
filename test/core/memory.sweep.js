import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { memoryWalk, OVERHEAD_MB } from "../../bench/memory-walk.ts";
import { Terzo } from "../../bench/terzo.ts";

const BUDGET_MB = 16;
const MINUTES = 60_000;

describe("peak memory on ten times the budget", () => {
  const { making, using } = memoryWalk(BUDGET_MB);
  let terzo;
  const storing = {};
  beforeAll(() => {
    // Each thread has a heap of its own, so their number must not depend on the machine.
    terzo = Terzo.create(mkdtempSync(join(tmpdir(), "terzo-memory-")), ["--memory", `${BUDGET_MB}M`, "--threads", "2"]);
    for (const [work, command] of Object.entries(making)) storing[work] = terzo.peakOf(command);
  }, 5 * MINUTES);
  afterAll(() => terzo && rmSync(terzo.folder, { recursive: true, force: true }));

  // The budget counts in mebibytes.
  const limit = 1.048576 * BUDGET_MB + OVERHEAD_MB;
  test.each(Object.keys(making))("%s", (work) => expect(storing[work]).toBeLessThan(limit));
  // Narrow rows take most of the time, and are left to `npm run bench -- memory`.
  test.each(Object.entries(using).filter(([work]) => !work.endsWith("narrow")))(
    "%s",
    (_, command) => expect(terzo.peakOf(command)).toBeLessThan(limit),
    5 * MINUTES,
  );
});
