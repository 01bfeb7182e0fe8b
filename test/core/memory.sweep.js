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

  // Peaks vary with the moments at which garbage is collected.
  const limit = BUDGET_MB + OVERHEAD_MB + 50;
  test.each(Object.keys(making))("%s", (work) => expect(storing[work]).toBeLessThan(limit));
  // Narrow rows and the values of trips take most of the time, and are left to `npm run bench -- memory`.
  test.each(Object.entries(using).filter(([work]) => !/(narrow|values, trips)$/.test(work)))(
    "%s",
    (_, command) => expect(terzo.peakOf(command)).toBeLessThan(limit),
    5 * MINUTES,
  );
});
