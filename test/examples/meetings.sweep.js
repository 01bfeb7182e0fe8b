import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, expect, test } from "vitest";

const home = mkdtempSync(join(tmpdir(), "terzo-meetings-"));
afterAll(() => rmSync(home, { recursive: true, force: true }));

const terzo = (...args) => execFileSync(process.execPath, ["dist/terzo.js", "run", "--home", home, ...args]).toString();
const query = (expression, format = "json") =>
  JSON.parse(terzo("--format", format, "-e", `open database meetings;\nquery ${expression};`));

test("the demo finds the meetings that comparing all pairs of trips finds, and they can be put on a map", () => {
  terzo("examples/meetings.sec", "--servers", "2");
  const summary = "projectextend[Van_a, Van_b; During: deftime(.Together)] sortby[Van_a, Van_b] consume";
  const found = query(`meetings feed ${summary}`);
  const allPairs = `fixes feed groupby[Van; Trip: group feed approximate[Time, Pos]] consume
    within[. feed {a} . feed {b} symmjoin[(.Van_a < ..Van_b) and everNearerThan(.Trip_a, ..Trip_b, 10.0)]
      extend[Together: .Trip_a when[distance(.Trip_a, .Trip_b) < 10.0]] ${summary}]`;
  expect(found.length).toBeGreaterThan(20);
  expect(found).toEqual(query(allPairs));

  const { type, features } = query("meetings", "geojson");
  expect([type, features.length]).toEqual(["FeatureCollection", found.length]);
  for (const { geometry } of features) {
    expect(geometry.type).toMatch(/^(Multi)?LineString$/);
    expect(geometry.datetimes).toHaveLength(geometry.coordinates.length);
  }
});
