// Joins on nearness against PostGIS, which is given no index and so tries all pairs.
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, describe, expect, test } from "vitest";
import { JOINS, SCENES, sceneQuery, writeScene } from "../algebras/proximity/scenes.js";
import { seeds, terzoInProcess, terzoOnServers, useJudge } from "./judge.js";

const judge = useJudge({ postgis: true });
const folder = mkdtempSync(join(tmpdir(), "terzo-scenes-"));
afterAll(() => rmSync(folder, { recursive: true }));

const valuesIn = (file) =>
  readFileSync(file, "utf8")
    .trim()
    .split("\n")
    .slice(1)
    .map(
      (line) =>
        `(${line.split(/,(?=(?:[^"]*"[^"]*")*[^"]*$)/).map((field) => (field ? `'${field.replaceAll('"', "")}'` : "null"))})`,
    );

/** A trip is a line whose measure is the time. */
async function createInPostgres(name, [rows, fixes]) {
  await judge.postgres(`drop table if exists ${name}`);
  await judge.postgres(`create table ${name} as
    select id::int, kind::int, t::timestamp, r::float8, pos::geometry, way::geometry, area::geometry, area::geometry as shape, trip
    from (values ${valuesIn(rows)}) own (id, kind, t, r, pos, way, area) left join (
      select id, st_makeline(st_pointm(x::float8, y::float8, extract(epoch from t::timestamp)::float8) order by t) as trip
      from (values ${valuesIn(fixes)}) fixes (id, t, x, y) where id::int % 23 <> 0 group by id) trips using (id)`);
}

/** Each is one condition for both, or Terzo's and then that of PostGIS. */
function conditionsFor({ reach, isGeographic }) {
  const window = "b.t between a.t - interval '1 minute' and a.t + interval '2 minutes'";
  const within = (a, b, distance) => `st_dwithin(${a}::geography, ${b}::geography, ${distance})`;
  if (isGeographic) {
    return [
      `${within("a.pos", "b.pos", reach)} and ${window}`,
      [`dwithin(a.pos, b.pos, a.r, wgs84())`, within("a.pos", "b.pos", "a.r")],
      [`dwithin(a.pos, b.way, ${reach}, wgs84())`, within("a.pos", "b.way", reach)],
      [`dwithin(a.area, b.pos, ${reach}, wgs84())`, within("a.area", "b.pos", reach)],
      "st_intersects(a.pos::geography, b.shape::geography)",
    ];
  }
  // Off the whole numbers, since PostGIS rounds what lies exactly at the limit of a trip either way.
  const limit = reach + 0.001;
  return [
    `st_dwithin(a.pos, b.pos, ${reach}) and ${window}`,
    "st_contains(b.shape, a.pos)",
    "st_touches(a.shape, b.shape)",
    [`dwithin(a.way, b.area, b.r)`, "st_dwithin(a.way, b.area, b.r)"],
    ["inside(a.pos, b.area)", "st_coveredby(a.pos, b.area)"],
    ["passes(a.trip, b.area)", "st_dwithin(st_force2d(a.trip), b.area, 0)"],
    [`dwithin(a.pos, b.trip, ${limit})`, `st_dwithin(a.pos, st_force2d(b.trip), ${limit})`],
    [`everNearerThan(a.trip, b.trip, ${limit})`, `st_distancecpa(a.trip, b.trip) < ${limit}`],
  ];
}

function nearest({ isGeographic }) {
  const [a, b] = ["a.pos", "b.pos"].map((place) => (isGeographic ? `${place}::geography` : place));
  return `select a.id, n.id from a, lateral (
    select b.id from b where b.kind <> a.kind order by st_distance(${a}, ${b}), b.id limit 3) n`;
}

function compare(terzo, offset, store) {
  let hasTables = false;
  const cases = Object.keys(SCENES).flatMap((name) => seeds(1).map((seed) => [name, seed]));
  test.each(store ? cases.filter((_, at) => at % 2 === 0) : cases)("%s, seed %i", async (name, seed) => {
    const scene = SCENES[name];
    for (const [side, table] of ["a", "b"].entries()) {
      const files = writeScene(folder, table, scene, 60 + 30 * side, 4 * seed + offset + side);
      await createInPostgres(table, files);
      if (hasTables) await terzo(`delete ${table}`);
      await terzo(`let_ ${store ? "whole" : table} = ${sceneQuery(files)}`);
      if (store) await terzo(`let ${table} = whole ${store}`);
    }
    hasTables = true;
    if (store) await terzo("query sqlbroadcastlimit(0)");
    // PostgreSQL has no full join on such conditions.
    const kinds = Object.keys(JOINS).filter((kind) => kind !== "full" && kind !== "inner");
    const pairs = conditionsFor(scene).flatMap((condition, at) => {
      const [ours, theirs = ours] = [condition].flat();
      const chosen = store ? ["inner"] : ["inner", kinds[(at + seed) % kinds.length]];
      return chosen.map((kind) => [JOINS[kind](ours), JOINS[kind](theirs)]);
    });
    const found = [];
    for (const [ours, theirs = ours] of [...pairs, [nearest(scene)]]) {
      expect(await terzo(`explain ${ours}`)).toMatch(/(temporary index|nearest-neighbour)( \w+)? join/);
      found.push(await judge.disagreement(() => terzo(ours), theirs));
    }
    expect(found.filter(Boolean)).toEqual([]);
    expect(judge.counts.failed).toBe(0);
  });
}

describe("relations", () => compare(terzoInProcess(), 0));
describe("flists", () => compare(terzoOnServers(), 2, "feed spread[; Id, TRUE;]"));
