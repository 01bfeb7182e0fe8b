import { afterAll, expect, test } from "vitest";
import { openSqlSession } from "../../optimizer/oracle.js";

const session = await openSqlSession();
afterAll(() => session.close());

await session.run(`
let wells = intstream(1, 20000) namedtransformstream[No] extend[Pos: makepoint(.No mod 200, .No div 200)]
  extend[Pipe: ifthenelse(.No = 1, [const line value ()], makeline(.Pos, .Pos translate[0.5, 0.5])),
    Leg: the_unit(.Pos, .Pos translate[0.5, 0.0], theInstant(2024), theInstant(2025), TRUE, TRUE)] consume;
let farms = intstream(1, 300) namedtransformstream[Farm] extend[Land: circle(makepoint(.Farm mod 190, .Farm mod 90), 2.5, 6)] consume;
let plain = wells feed consume;
let byPos = wells creatertree[Pos];
let byPipe = wells creatertree[Pipe];
let byLeg = wells creatertree[Leg];
let field = circle(makepoint(50, 50), 3.5, 8);
let van = wells feed filter[.No between[700, 700]] makemvalue[Leg];`);

const planOf = async (sql) => (await session.command(`explain ${sql}`)).plain;

test.each([
  ["inside(Pos, field)", "Pos inside field", "byPos"],
  ["intersects(field, Pipe)", "Pipe intersects field", "byPipe"],
  ["passes(Leg, field)", "Leg passes field", "byLeg"],
  ["passes(van, Pos)", "van passes .Pos", "byPos"],
  ["inside(Pipe, field)", "Pipe inside field", undefined],
])("where %s finds what a scan finds", async (predicate, filter, index) => {
  const sql = `select count(*) as N from wells where ${predicate}`;
  const expected = await session.plain(`plain feed filter[${filter.replace(/^[A-Z]/, ".$&")}] count`);
  expect(expected).toBeGreaterThan(0);
  expect((await session.command(sql)).plain).toEqual([{ N: expected }]);
  expect(/by\w+(?=\s+windowintersectsS)/.exec(await planOf(sql))?.[0]).toBe(index);
});

test("a join on a spatial predicate builds a tree for the occasion", async () => {
  const sql = "select count(*) as N from plain, farms where inside(Pos, Land)";
  const expected = await session.plain("plain feed farms feed spatialjoin[Pos, Land] filter[.Pos inside .Land] count");
  expect(await planOf(sql)).toContain("nearjoin");
  expect((await session.command(sql)).plain).toEqual([{ N: expected }]);
});
