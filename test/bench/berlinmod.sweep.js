import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, beforeAll, expect, test } from "vitest";
import { generateBerlinMod, generateIn } from "../../bench/berlinmod/generate.ts";
import { runBerlinMod } from "../../bench/berlinmod/workload.ts";
import { eachVersus } from "../../bench/suite.ts";
import { Terzo } from "../../bench/terzo.ts";

const folder = mkdtempSync(join(tmpdir(), "terzo-berlinmod-"));
afterAll(() => rmSync(folder, { recursive: true, force: true }));

// So few corners that vehicles meet at them.
const STREETS = `let streets = intstream(0, 2) namedtransformstream[No] extend[At: 400 * .No]
  projectextend[; Vmax: 50.0, GeoData: makeline(makepoint(.At, 0), makepoint(.At, 800))
    union makeline(makepoint(0, .At), makepoint(800, .At))] consume;`;

function withStreets(name, ...flags) {
  const terzo = Terzo.create(join(folder, name), flags);
  terzo.run([STREETS]);
  return terzo;
}

let alone;
const dump = join(folder, "dump");
beforeAll(() => {
  generateBerlinMod(dump, withStreets("generated"), 0.001);
  alone = runBerlinMod(dump, join(folder, "alone"), 0, 0).questions;
});

test("the 17 questions have the same answers, none empty, in one process and on two servers", () => {
  const spread = runBerlinMod(dump, join(folder, "spread"), 2, 0).questions;
  expect(Object.keys(alone)).toHaveLength(17);
  expect(eachVersus(spread, alone).filter(({ problem }) => problem)).toEqual([]);
  expect(Object.keys(alone).filter((name) => alone[name].answer.length === 0)).toEqual([]);
});

test.each([
  ["", []],
  ["-parallel", ["--servers", "2"]],
])("questions%s.sec gives those answers straight after its generator", (suffix, flags) => {
  const terzo = withStreets(`example${suffix}`, ...flags);
  generateIn(terzo, 0.001, `generate${suffix}`);
  terzo.run([`@@examples/berlinmod/questions${suffix}.sec`]);
  const answers = terzo.time(Object.fromEntries(Object.keys(alone).map((name) => [name, `query ${name};`])), 0);
  expect(eachVersus(answers, alone).filter(({ problem }) => problem)).toEqual([]);
});
