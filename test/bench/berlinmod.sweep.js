import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, expect, test } from "vitest";
import { generateBerlinMod } from "../../bench/berlinmod/generate.ts";
import { runBerlinMod } from "../../bench/berlinmod/workload.ts";
import { eachVersus } from "../../bench/suite.ts";

const folder = mkdtempSync(join(tmpdir(), "terzo-berlinmod-"));
afterAll(() => rmSync(folder, { recursive: true, force: true }));

test("the 17 questions have the same answers, none empty, in one process and on two servers", () => {
  const dump = join(folder, "dump");
  generateBerlinMod(dump, 60, 1);
  const [alone, spread] = [0, 2].map(
    (servers) => runBerlinMod(dump, join(folder, `on-${servers}`), servers, 0).questions,
  );
  expect(Object.keys(alone)).toHaveLength(17);
  expect(eachVersus(spread, alone).filter(({ problem }) => problem)).toEqual([]);
  expect(Object.keys(alone).filter((name) => alone[name].answer.length === 0)).toEqual([]);
});
