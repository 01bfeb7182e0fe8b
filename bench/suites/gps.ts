import { spawnSync } from "node:child_process";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { type Answer, differenceBetween } from "../answers.ts";
import type { Bench } from "../bench.ts";
import { ALL_CORES } from "../cores.ts";
import { generateGps } from "../gps/generator.ts";
import { PostGis } from "../gps/postgis.ts";
import { FEW_VEHICLES, FROM_RAW_FILE, GAP_SECONDS, STOP, TRIP_WORKS, terzoTables, WORKS } from "../gps/works.ts";
import { type Comparison, median, type Row, type Suite, type Timing, type Timings } from "../suite.ts";
import { Terzo } from "../terzo.ts";
import { sum } from "../trace.ts";

/** MovingPandas measures a stop by a rectangle around it, and so may let it begin or end one fix apart. */
const STOP_SLACK = 0.02;

const filesOf = (bench: Bench, scale: number): string =>
  bench.cached(`gps${scale}`, (folder) => generateGps(folder, scale));

const chosen = ({ options: { only } }: Bench, works: object): string[] =>
  Object.keys(works).filter((name) => !only || only.includes(name));

function loadedTerzo(bench: Bench, scale: number): Terzo {
  const tables = terzoTables(filesOf(bench, scale));
  const load = (folder: string) => void Terzo.create(folder).run(tables);
  return new Terzo(bench.loaded(`gps${scale}`, tables, load, bench.options.fresh));
}

function inTerzo(bench: Bench, name: string, scale = bench.options.scale): Timing {
  const query = { query: `${TRIP_WORKS[name]?.terzo ?? WORKS[name].terzo(filesOf(bench, scale))};` };
  const terzo = name === FROM_RAW_FILE ? Terzo.create(bench.folder()) : loadedTerzo(bench, scale);
  bench.note(`${name} in Terzo`);
  if (name !== FROM_RAW_FILE) return terzo.time(query, bench.fewRuns).query;
  // Each is the first work of a new process, since a session remembers the types that it has found in a file.
  const runs = Array.from({ length: bench.fewRuns }, () => terzo.time(query, 0).query);
  return { ...runs[0], ms: median(runs.map(({ firstMs }) => Number(firstMs))) };
}

/** In each column, the differences between the rows with one key may add up to that share of the total. */
function differenceBeyond(slack: number, found: Answer = [], expected: Answer = []): string | undefined {
  const keys = [...new Set([...found, ...expected].map(([key]) => key))];
  const [ours, theirs] = [found, expected].map((rows) => new Map(rows.map((row) => [row[0], row])));
  for (let column = 1; column < (expected[0]?.length ?? 0); column++) {
    const [a, b] = [ours, theirs].map((rows) => keys.map((key) => Number(rows.get(key)?.[column] ?? 0)));
    const apart = sum(a.map((value, at) => Math.abs(value - b[at])));
    if (!(apart <= slack * sum(b))) return `the totals of ${sum(a)} and ${sum(b)} differ in ${apart}`;
  }
  return expected.length > 0 ? undefined : differenceBetween(found, expected);
}

function rowOf(work: string, own: Timing, theirs: Timing, factor?: number, slack = 1e-9): Row {
  const problem = own.problem ?? differenceBeyond(slack, own.answer, theirs.answer);
  return { work, value: own.ms, baseline: theirs.ms, problem, ...(factor && { atMost: 1 / factor }) };
}

async function againstPostGis(bench: Bench, names: readonly string[]): Promise<Comparison> {
  const postgis = await PostGis.start(bench, filesOf(bench, bench.options.scale));
  try {
    const rows: Row[] = [];
    for (const name of names) {
      const { title, factor, slack } = WORKS[name];
      rows.push(rowOf(title, inTerzo(bench, name), await postgis.time(name), factor, slack));
    }
    return { title: "GPS fixes, on all cores", subject: "Terzo", baseline: `PostGIS ${await postgis.version()}`, rows };
  } finally {
    await postgis.stop();
  }
}

function againstMovingPandas(bench: Bench, names: readonly string[]): Comparison {
  const file = join(filesOf(bench, bench.options.scale), "fixes.csv");
  const work = { file, names, vehicles: FEW_VEHICLES, stop: STOP, gapSeconds: GAP_SECONDS, cores: ALL_CORES };
  const program = fileURLToPath(new URL("../gps/moving_pandas.py", import.meta.url));
  bench.note(`${names.join(" and ")} in MovingPandas`);
  const { status, stdout, stderr, error } = spawnSync("python3", [program, JSON.stringify(work)], { encoding: "utf8" });
  if (status !== 0) throw new Error(`this needs a python3 with MovingPandas on the PATH: ${error ?? stderr}`);
  const { version, timings } = JSON.parse(stdout) as { version: string; timings: Timings };
  const rows = names.map((name) =>
    rowOf(TRIP_WORKS[name].title, inTerzo(bench, name), timings[name], 50, name === "stops" ? STOP_SLACK : 0),
  );
  return {
    title: `The trips of ${FEW_VEHICLES} vehicles`,
    subject: "Terzo",
    baseline: `MovingPandas ${version}`,
    rows,
  };
}

export const gps: Suite = {
  name: "gps",
  help: "Trips, stops and joins on GPS fixes, against PostGIS and MovingPandas",
  optional: true,
  async run(bench) {
    const [joins, trips] = [WORKS, TRIP_WORKS].map((works) => chosen(bench, works));
    return [
      ...(joins.length > 0 ? [await againstPostGis(bench, joins)] : []),
      ...(trips.length > 0 ? [againstMovingPandas(bench, trips)] : []),
    ];
  },
};

export const gpsGrowth: Suite = {
  name: "gps-growth",
  help: "The work of gps in Terzo alone, against the same on a tenth of the fixes",
  optional: true,
  async run(bench) {
    const rows = chosen(bench, WORKS).map((name) => {
      const [large, small] = [1, 10].map((divisor) => inTerzo(bench, name, bench.options.scale / divisor));
      return { work: WORKS[name].title, value: large.ms, baseline: small.ms, problem: large.problem ?? small.problem };
    });
    return [{ title: "GPS fixes in Terzo alone", subject: "All", baseline: "A tenth", rows }];
  },
};
