import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, beforeAll, expect, test } from "vitest";

const folder = mkdtempSync(join(tmpdir(), "terzo-berlinmod-"));
afterAll(() => rmSync(folder, { recursive: true, force: true }));

/** The result of the last command. */
function terzo(home, options, ...commands) {
  const args = ["run", "--home", join(folder, home), "--format", "json", ...options];
  const env = { ...process.env, TERZO_TEST_MORSEL_ROWS: options.includes("3") ? "16" : undefined };
  const script = commands.flatMap((command) => ["-e", command]);
  const output = execFileSync(process.execPath, ["dist/terzo.js", ...args, ...script], {
    env,
    stdio: "pipe",
    maxBuffer: Infinity,
  });
  return JSON.parse(output.toString());
}

// Long streets that cross, a roundabout on one of them, a closed street, and one that is joined to no other.
const STREETS = `let streets = [const rel(tuple([Vmax: real, GeoData: line])) value (
  (50.0 ((0 100 400 100))) (30.0 ((0 300 400 310))) (70.0 ((100 0 100 400))) (30.0 ((300 0 300 200) (300 200 320 400)))
  (30.0 ((400 100 430 80) (430 80 430 120) (430 120 400 100))) (0.0 ((0 0 400 400))) (50.0 ((900 900 950 900))))]`;
const ALL_TRIPS = "projectextend[Moid, Licence, Type, Model; Digest: md5(.Trip getValueNL)] sortby[Moid] consume";

const generate = (home, options, script, settings, query) =>
  terzo(
    home,
    options,
    "create database b",
    "open database b",
    ...settings,
    `@@examples/berlinmod/${script}.sec`,
    query,
  );
const small = (seed) => [STREETS, "let SCALEFACTOR = 0.003", `let SEED = ${seed}`];
const ask = (query) => terzo("one", [], "open database b", `query ${query}`);

let sequential;
beforeAll(() => {
  sequential = generate("one", ["--threads", "1"], "generate", small(5), `query dataScar feed ${ALL_TRIPS}`);
});

test.each([
  ["3 threads", ["--threads", "3"], "generate", "dataScar feed"],
  ["2 servers", ["--servers", "2"], "generate-parallel", "dataScar_List collect[]"],
])("a seed gives the same trips on %s", (home, options, script, cars) => {
  expect(sequential).toHaveLength(110);
  expect(generate(home, options, script, small(5), `query ${cars} ${ALL_TRIPS}`)).toEqual(sequential);
});

test("another seed gives other trips", () => {
  const other = generate("other", [], "generate", small(6), `query dataScar feed ${ALL_TRIPS}`);
  expect(other.filter(({ Digest }, i) => Digest !== sequential[i].Digest).length).toBeGreaterThan(100);
});

test("the sections are those of the connected, open streets", () => {
  const lengthOf = (lines, attribute) => `${lines} extend[Metres: size(.${attribute})] sum[Metres]`;
  const missing = ask(`(${lengthOf("streets feed head[5]", "GeoData")}) - (${lengthOf("sections feed", "Way")})`);
  expect(missing).toBeCloseTo(0, 6);
});

test("a commuter gets to work at another time on each working day, and is back in the end", () => {
  const commuters = ask(`vehicles feed filter[.Home # .Work] dataScar feed {d} hashjoin[Moid, Moid_d]
    extendstream[Day: intstream(0, 1)] projectextend[Moid; Arrives:
      instant2real(inst(initial((.Trip_d atperiods theRange(timeOf(3 * .Day, 5.0), timeOf(3 * .Day, 11.0), TRUE, TRUE))
        at placeOf(.Work)))) - .Day,
      Spans: no_components(deftime(.Trip_d)), Astray: distance(val(final(.Trip_d)), placeOf(.Home))]
    groupby[Moid; Varies: (group feed max[Arrives]) > ((group feed min[Arrives]) + 0.00001),
      Spans: group feed max[Spans], Astray: group feed max[Astray]] consume`);
  expect(commuters.filter(({ Varies }) => Varies).length).toBeGreaterThan(0.9 * commuters.length);
  expect(commuters.filter(({ Spans, Astray }) => Spans !== 1 || Astray > 1e-6)).toEqual([]);
});

test("without streets it makes a town", () => {
  const query = "query dataScar feed extend[Metres: length(.Trip)] avg[Metres]";
  expect(generate("town", [], "generate", ["let SCALEFACTOR = 0.0001"], query)).toBeGreaterThan(10000);
});

test("streets that nobody may use are refused", () => {
  const closed = "let streets = [const rel(tuple([Vmax: real, GeoData: line])) value ((0.0 ((0 0 9 9))))]";
  expect(() => generate("closed", [], "generate", [closed], "query 1")).toThrow(/positive_Vmax/);
});
