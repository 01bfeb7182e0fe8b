import { afterAll, beforeAll, expect, test } from "vitest";
import { createTables, explainAndCompare, explanation, openDuckDb, openSqlSession } from "./oracle.js";

const TABLES = {
  few: [20, { K: "n * 37 % 101", Up: "n * 50" }],
  more: [2000, { K: "n * 37 % 2003", Up: "n * 50" }],
  many: [
    300_000,
    {
      Up: "n // 3",
      Tree: "n * 7919 % 300007",
      Hashed: "'k' || (n * 31 % 100003)",
      A: "n * 11 % 997",
      B: "n * 13 % 991",
      Plain: "n * 17 % 5003",
    },
  ],
};

let session;
let duckdb;
const run = async (command) => (await session.command(command))?.list;
const stepsOf = async (sql) => explanation((await session.command(`explain ${sql}`)).plain).steps;

beforeAll(async () => {
  [session, duckdb] = await Promise.all([openSqlSession(), openDuckDb()]);
  await createTables(TABLES, run, duckdb);
  for (const attribute of ["Tree", "A", "B"]) await run(`let by${attribute} = many createbtree[${attribute}]`);
  await run("let byHashed = many createhash[Hashed]");
});
afterAll(async () => {
  duckdb.close();
  await session.close();
});

test.each([
  ["index search byTree", "select * from many where tree = 7919"],
  ["index search byTree", "select * from many where tree > 100 and tree < 200 and plain > 9"],
  ["index search byTree", "select * from many where 50 >= tree"],
  ["index search byTree", "select * from many where tree in (1, 2, 2, 3, null)"],
  ["index search byHashed", "select * from many where hashed = 'k31'"],
  ["index intersection by", "select * from many where a = 11 and b = 13"],
  ["scan many", "select count(*) from many where tree > 1000"],
  ["scan many", "select count(*) from many where hashed > 'k99998'"],
  ["hash join", "select count(*) from more join many on k = plain"],
  ["merge join", "select count(*), sum(k) from more s join many m on s.up = m.up"],
  ["merge join", "select count(*), sum(plain) from few join many m on k = m.up"],
  ["merge semi join", "select k from more s where exists (select 1 from many m where m.up = s.up and plain > k)"],
  ["index join byTree", "select k, plain from few join many on k = tree"],
  ["index join byTree", "select x.up, y.up from many x join many y on x.plain = y.tree where x.tree < 9"],
  ["index join byHashed", "select k, plain from few join many on hashed = 'k' || k"],
  ["hybrid merge join byTree", "select k, plain from more s join many on s.up = tree"],
  ["nested-loop join", "select * from few a join few b on a.k < b.k"],
  ["hash full join", "select * from few a full join more b on a.k = b.k and a.up < b.up"],
  ["hash mark join", "select * from few where k not in (select nullif(k, 5) from few where k > 50)"],
  ["ordered grouping", "select up, sum(a) from many where up < 99 group by up"],
  ["top-k", "select tree from many order by tree desc limit 3 offset 2"],
])("%s: %s", async (step, sql) => {
  const { steps } = await explainAndCompare(sql, run, duckdb);
  expect(
    steps.filter((each) => each.startsWith(step)),
    steps.join(" < "),
  ).toHaveLength(1);
});

test.each([
  ["few join many on k = plain", /^query many.*few.*innerjoin/s],
  ["many join few on k = plain", /^query many.*few.*innerjoin/s],
  ["few left join many on k = plain", /^query many.*rightouterjoin/s],
  ["few where not exists (select 1 from many where k = plain)", /^query many.*rightantijoin/s],
])("the table is built on the smaller input of %s", async (from, shape) => {
  expect((await explainAndCompare(`select count(*) from ${from}`, run, duckdb)).plan).toMatch(shape);
});

test("an index that an update has left behind is not used, nor is a plan that was made with it", async () => {
  await session.run("let copy = many feed project[Up, Tree] consume;\nlet copyByTree = copy createbtree[Tree];");
  const sql = "select up from copy where tree = -1";
  const { plan, steps } = explanation((await session.command(`explain ${sql}`)).plain);
  expect(steps).toContain("index search copyByTree");

  await session.query("copy inserttuple[1, -1] copyByTree insertbtree[Tree] count");
  expect(await stepsOf(sql)).toContain("index search copyByTree");
  expect((await session.command(plan)).plain).toEqual([{ Up: 1 }]);

  await session.query("copy inserttuple[2, -1] count");
  expect(await stepsOf(sql)).toContain("scan copy");
  expect((await session.command(sql)).plain).toEqual([{ Up: 1 }, { Up: 2 }]);
  await expect(session.command(plan)).rejects.toThrow("needs Tree to be indexed as it is now");
});

test.each([
  ["select up, count(*) n from ordered group by up", "needs Up to be unique"],
  ["select up, avg(k) from ordered group by up", "needs Up to be ascending"],
])("the plan of %s fails once its relation is out of order", async (sql, message) => {
  await run("let_ ordered = few");
  const { plan } = explanation((await session.command(`explain ${sql}`)).plain);
  await session.query("ordered inserttuple[0, 50] count");
  await expect(session.command(plan)).rejects.toThrow(message);
  expect((await session.command(sql)).plain).toHaveLength(20);
});

test("an R-tree serves spatial predicates, and a join without one packs its own", async () => {
  await session.run(`
    let spots = intstream(0, 19999) namedtransformstream[No] extend[Pos: makepoint(.No mod 200, .No div 200)] consume;
    let zones = intstream(1, 30) namedtransformstream[Zone] extend[Area: rectangle2(.Zone + 0.0, .Zone + 1.5, 0.5, 2.5) rect2region] consume;
    let park = zones feed extract[Area];`);
  const [selection, join] = [
    "select no from spots where inside(pos, park)",
    "select no from zones, spots where inside(pos, area)",
  ];
  const counts = () => Promise.all([selection, join].map(async (sql) => (await session.command(sql)).plain.length));
  expect(await stepsOf(join)).toContain("temporary index join");
  expect(await counts()).toEqual([4, 120]);
  await run("let spotTree = spots creatertree[Pos]");
  expect(await stepsOf(selection)).toContain("index search spotTree");
  expect(await stepsOf(join)).toContain("index join spotTree");
  expect(await counts()).toEqual([4, 120]);
});
