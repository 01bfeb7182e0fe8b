import { afterAll, beforeAll, expect, test } from "vitest";
import { WGS84 } from "../../../algebras/geodesy/index.ts";
import { point } from "../../../algebras/spatial/index.ts";
import { bool, real } from "../../../algebras/standard/index.ts";
import { Random } from "../../../bench/random.ts";
import { algebra, scalar } from "../../../core/index.ts";
import { openSqlSession } from "../../optimizer/oracle.js";

let tested = 0;
const walkable = scalar({
  name: "walkable",
  help: "Whether the way along the axes is that short.",
  example: ["walkable(makepoint(0, 0), makepoint(1, 1), 2.0)", "TRUE"],
  proximity: { distance: 2 },
  args: [point, point, real],
  result: bool,
  run: (a, b, limit) => ++tested > 0 && Math.abs(a.x - b.x) + Math.abs(a.y - b.y) <= limit,
});

let session;
beforeAll(async () => {
  session = await openSqlSession({ algebras: [algebra({ name: "WalkAlgebra", operators: [walkable] })] });
  await session.command("let Row = intstream(1, 1000) ts[Id: ., Pos: makepoint(., 0)] consume");
});
afterAll(() => session.close());

const unit = (day, way) => `[const mpoint value ((("2024-05-0${day}" "2024-05-0${day + 1}" TRUE TRUE) (${way})))]`;
const EASTWARDS = unit(1, "179.99 0.0 -179.99 0.0");

test.each([
  ["dwithin(makepoint(0, 0), makepoint(3, 4), 5)", true],
  ["dwithin(makepoint(0, 0), makepoint(3, 4), 4.999)", false],
  ["dwithin(makepoint(0, 0), makepoint(0, 0), -1)", false],
  ["dwithin(makepoint(1, 1), rectangle2(0, 5, 0, 5), 0)", true],
  ["dwithin(makepoint(0, 0), [const line value ()], 9)", false],
  [`dwithin(${unit(1, "0.0 0.0 2.0 0.0")}, ${unit(1, "2.0 1.0 0.0 1.0")}, 1)`, true],
  [`everNearerThan(${unit(1, "0.0 0.0 2.0 0.0")}, ${unit(1, "2.0 1.0 0.0 1.0")}, 1.0)`, false],
  [`dwithin(${unit(1, "0.0 0.0 2.0 0.0")}, ${unit(3, "0.0 0.0 2.0 0.0")}, 9)`, false],
  // A thousandth of a degree north of the equator is 110.57 m.
  [`dwithin(${EASTWARDS}, makepoint(180, 0.001), 110.6, wgs84())`, true],
  [`dwithin(${EASTWARDS}, makepoint(180, 0.001), 110.5, wgs84())`, false],
  [`dwithin(${EASTWARDS}, makepoint(0, 0), 1000, wgs84())`, false],
  [`everNearerThan(${EASTWARDS}, ${unit(1, "-179.99 0.001 179.99 0.001")}, 110.6, wgs84())`, true],
  [`everNearerThan(${EASTWARDS}, ${unit(1, "-179.99 0.001 179.99 0.001")}, 110.5, wgs84())`, false],
])("%s is %s", async (expression, expected) => {
  expect(await session.plain(expression)).toBe(expected);
});

test("the estimate for near places never contradicts their distance", () => {
  const random = new Random(1);
  const around = (size) => size * (2 * random.fraction() - 1);
  for (let round = 0; round < 20_000; round++) {
    const [x, y] = [around(179), random.pick([around(89), 84.99 + around(0.02)])];
    const places = [x, y, x + around(0.01), y + around(0.01)];
    const factor = 1 + around(0.01);
    if (WGS84.isWithin(...places, factor * WGS84.distance(...places)) !== factor >= 1)
      expect.fail(`${places} ${factor}`);
  }
});

test.each([
  [12, 55],
  [179.97, -20],
  [0, 88],
])("long trips with stops and gaps near %d, %d meet where their least distance says so", async (x, y) => {
  const driven = "(n // 150 * 50 + least(n % 150, 50))";
  const east = `${x} + 0.04 * sin(${driven} * (0.011 + id * 0.0013)) + 0.00002 * sin(n * 1.7)`;
  const place = `makepoint(case when x > 180 then x - 360 else x end, ${y} + 0.02 * cos(driven * (0.007 + id * 0.0017)))`;
  const trips = `with trips as (
    select id, maketrip(timestamp '2024-05-01' + (10 * n + id) * interval '1 second', ${place}, interval '1 minute') as trip
    from (select id, n, ${driven} as driven, ${east} as x from generate_series(1, 9) i (id), generate_series(200, 2200) g (n)
      where (n + 37 * id) % 400 > 20) fixes group by id)`;
  const rows = async (sql) => (await session.command(`${trips} ${sql} order by 1, 2`)).plain.map(Object.values);
  const least = await rows(
    "select a.id, b.id, leastDistance(a.trip, b.trip, wgs84()) from trips a join trips b on a.id < b.id",
  );
  const sorted = least.map(([, , metres]) => metres).sort((a, b) => a - b);
  for (const limit of [sorted[5] * 0.9999, sorted[5] * 1.0001, sorted[25] * 1.0001]) {
    const near = `a.id < b.id and dwithin(a.trip, b.trip, ${limit}, wgs84())`;
    expect(await rows(`select a.id, b.id from trips a join trips b on ${near}`)).toEqual(
      least.filter(([, , metres]) => metres <= limit).map(([a, b]) => [a, b]),
    );
  }
});

test("a join on a geoid warns of coordinates that are out of range", async () => {
  const sql = "select count(*) as n from Row a join Row b on dwithin(a.pos, b.pos, 1, wgs84())";
  expect((await session.command(sql)).plain).toEqual([{ N: 180 }]);
  expect(session.warnings.join()).toMatch(/swap the two/);
});

test.each([
  "select count(*) from Row a join Row b on walkable(a.pos, b.pos, 1.0)",
  "query Row feed {a} Row feed {b} symmjoin[walkable(.Pos_a, ..Pos_b, 1.0)] count",
])("a plug-in's predicate is asked only about neighbours: %s", async (command) => {
  tested = 0;
  expect((await session.command(command)).value).toMatch(/\b2998\b/);
  expect(tested).toBe(2998);
});

test("a search for the nearest ends at the distance that a condition allows", async () => {
  tested = 0;
  const sql = `select count(*) from Row a, lateral (
    select 1 from Row b where walkable(a.pos, b.pos, 2.0) and b.id % 500 = a.id % 500 + 7 order by a.pos <-> b.pos limit 1) n`;
  expect((await session.command(sql)).value).toBe("((0))");
  expect(tested).toBeLessThan(10_000);
});

test.each([
  ["nearjoin[Id; Pos_b; 1; TRUE]", /expected a geometry in the plane or a trip, but Id is of type int/],
  ["nearjoin[Pos, Id; Pos_b; 1; TRUE]", /expected a time for both streams, or for neither/],
  ["nearjoin[Pos; Pos_b; ; TRUE]", /expected a distance/],
  ["nearjoin[Pos; Pos_b; Pos; TRUE]", /expected a number in Pos/],
  [
    "nearestjoin[Pos; Pos_b; 1, 2, 3; ; 0.0; TRUE]",
    /expected only the number of neighbours and their greatest distance/,
  ],
])("%s is refused", async (call, message) => {
  await expect(session.query(`Row feed Row feed {b} ${call} count`)).rejects.toThrow(message);
});
