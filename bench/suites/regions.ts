// Set operations on two generated regions of 100,000 corners each.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { type Postgres, startPostgres } from "../postgres.ts";
import { inRounds, millisecondsOf, type Row, type Suite, type Timing, versus } from "../suite.ts";
import { Terzo } from "../terzo.ts";

const CORNERS = 100_000;

/** Around a centre, with bays of all sizes down to that of an edge. */
function coast(corners: number, x: number, y: number, radius: number, phase: number): number[][] {
  const ring = Array.from({ length: corners }, (_, corner) => {
    const angle = (2 * Math.PI * corner) / corners;
    let reach = 1;
    for (let waves = 3; waves < corners / 2; waves = 2 * waves + 1) {
      reach += (0.4 * Math.sin(waves * (angle + phase))) / waves ** 0.9;
    }
    return [x + radius * reach * Math.cos(angle), y + radius * reach * Math.sin(angle)];
  });
  return [...ring, ring[0]];
}

const archipelago = (shift: number): number[][][][] =>
  Array.from({ length: CORNERS / 50 }, (_, i) => [
    coast(50, 30 * (i % 50) + shift, 30 * Math.floor(i / 50) + shift, 10, i + shift),
  ]);

/** The polygons of two regions. */
export const PAIRS: Readonly<Record<string, () => number[][][][][]>> = {
  "two coasts": () => [[[coast(CORNERS, 0, 0, 1000, 0)]], [[coast(CORNERS, 700, 200, 1000, 1)]]],
  "a coast and its shifted copy": () => [[[coast(CORNERS, 0, 0, 1000, 0)]], [[coast(CORNERS, 0.3, 0.2, 1000, 0)]]],
  "2,000 islands each": () => [archipelago(0), archipelago(7)],
};

async function inPostgis({ client }: Postgres, text: string, runs: number): Promise<Timing> {
  const ask = () => client.query({ text, rowMode: "array" });
  const [timing] = await inRounds(runs, [() => millisecondsOf(ask)]);
  return { ...timing, answer: (await ask()).rows };
}

export const regions: Suite = {
  name: "regions",
  help: "Union and intersection of regions with 100,000 corners, against PostGIS",
  optional: true,
  async run(bench) {
    const { runs } = bench.options;
    const postgres = await startPostgres({ postgis: true, settings: { default_toast_compression: "lz4" } });
    const rows: Row[] = [];
    try {
      await postgres.client.query("create table pair (a geometry, b geometry)");
      for (const [pair, make] of Object.entries(PAIRS)) {
        const texts = make().map((coordinates) => JSON.stringify({ type: "MultiPolygon", coordinates }));
        await postgres.client.query("truncate pair");
        await postgres.client.query("insert into pair values (st_geomfromgeojson($1), st_geomfromgeojson($2))", texts);
        const terzo = Terzo.create(bench.folder());
        const [a, b] = texts.map((text, i) => {
          const path = join(terzo.folder, `${i}.geojson`);
          writeFileSync(path, text);
          return `readgeojson('${path}')`;
        });
        terzo.run([`let pair = ${a} projectextend[; A: .Geometry] extend[B: ${b} extract[Geometry]] consume;`]);
        const queries = ["union", "intersection"].map((name) => [name, `select st_area(st_${name}(a, b)) from pair;`]);
        const own = terzo.time(
          {
            union: "query pair feed extend[C: area(.A union .B)] project[C] consume;",
            intersection: "query pair feed extend[C: area(intersection(.A, .B))] project[C] consume;",
            ...Object.fromEntries(queries.map(([name, sql]) => [`st_${name}`, sql])),
          },
          runs,
        );
        for (const [name, sql] of queries) {
          const theirs = await inPostgis(postgres, sql, runs);
          for (const work of [name, `st_${name}`])
            rows.push(versus(`${work}, ${pair}`, own[work], theirs, { atMost: 2 }));
        }
      }
    } finally {
      await postgres.stop();
    }
    return [{ title: "Set operations on large regions", subject: "Terzo", baseline: "PostGIS", rows }];
  },
};
