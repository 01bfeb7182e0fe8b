import { afterAll, beforeAll, expect, test } from "vitest";
import { Master } from "../support/cluster.js";
import { createTables, explainAndCompare, openDuckDb } from "./oracle.js";

const TABLES = {
  town: [20, { Id: "n", Name: "'town ' || n" }],
  shop: [3000, { Id: "n", Town: "nullif(n % 21, 0)", Name: "'shop ' || n" }],
  bill: [20_000, { Id: "n", Shop: "n * 7 % 3100", Total: "n % 90" }],
  sale: [150_000, { Bill: "n // 7", Item: "n * 13 % 50021", Price: "n % 50", Note: "cast('note ' || n as text)" }],
  item: [50_000, { Id: "n", Kind: "n % 1000", Code: "n * 3 % 50021" }],
  visit: [120_000, { Id: "n", Item: "case when n % 5 < 3 then 7 when n % 5 = 3 then null else n % 50021 end" }],
  tens: [9000, { Id: "n * 30", Kind: "n % 100" }],
};

let master;
let duckdb;
const run = (command) => master.run(command);

beforeAll(async () => {
  [master, duckdb] = await Promise.all([Master.start({ servers: 3 }), openDuckDb()]);
  await createTables(TABLES, run, duckdb);
  const spread = async (name, key, rest = "") =>
    master.run(
      `let spreading = ${name} feed spread[; ${key}, TRUE;] ${rest}`,
      `delete ${name}`,
      `changename spreading to ${name}`,
    );
  await spread("shop", "Id");
  for (const [name, key] of Object.entries({ bill: "Id", sale: "Bill", item: "Id", visit: "Id", tens: "Id" }))
    await spread(name, key, "hadoopMap[DLO; . consume]");
});
afterAll(async () => {
  duckdb.close();
  await master.remove();
});

const MB = 2 ** 20;

/** The limit for broadcasts, the query, its steps joined by " < ", and the jobs of its plan. */
test.each([
  [MB, "select id from bill where total = 7", /^collect < filter < scan bill$/, "Map"],
  [MB, "select sum(price), avg(price) from sale", /^aggregate < collect < partial aggregate/, "Map"],
  [MB, "select price, count(*) from sale group by price", /^hash grouping < collect < partial hash grouping/, "Map"],
  [
    0,
    "select price, min(note) from sale group by price",
    /grouping < shuffle by Price < partial hash grouping/,
    "Map Reduce",
  ],
  [MB, "select bill, sum(price) from sale where bill < 99 group by bill", /^collect < \w+ grouping < filter/, "Map"],
  [
    0,
    "select total, stddev(shop) from bill group by total",
    /^collect < hash grouping < shuffle by Total < partial hash grouping < scan/,
    "Map Reduce",
  ],
  [
    0,
    "select total, count(distinct shop % 3), variance(id) from bill group by total",
    /^collect < hash grouping < shuffle by Total < partial hash grouping/,
    "Map Reduce",
  ],
  [0, "select distinct town from shop", /^collect < distinct < shuffle by Town < partial distinct/, "Map Reduce"],
  [MB, "select id, total from bill order by total desc, id limit 5", /^top-k < collect < top-k per server/, "Map"],
  [0, "select sum(total + price) from bill join sale on id = bill", /co-partitioned \w+ join/, "Map"],
  [
    MB,
    "select t.name, s.name from town t join shop s on t.id = town",
    /^collect < broadcast hash join < broadcast < scan town/,
    "Map",
  ],
  [MB, "select sum(total) from bill join shop s on shop = s.id where town = 3", /broadcast hash join/, "Map Map"],
  [
    0,
    "select sum(total) from bill join shop s on shop = s.id",
    /shuffle hash join < shuffle by Shop < scan bill < scan shop/,
    "Map Reduce Map2",
  ],
  [
    0,
    "select sum(kind) from bill join item on shop = code",
    /shuffle hash join < shuffle by .* < shuffle by/,
    "Map Map Reduce2",
  ],
  [0, "select count(*) from town t join shop s on t.id = s.id", /join < spread by Id/, "Map2"],
  [
    0,
    "select max(note) from sale join item on item = id where kind = 3",
    /shuffle by Item < Bloom filter < scan sale/,
    "Map Map Map Reduce Map2",
  ],
  [
    MB,
    "select id from shop where town = 3 and not exists (select 1 from sale where item = id)",
    /shuffle by Item < key filter/,
    "Map Map Reduce Map2",
  ],
  [0, "select max(note) from sale join item on item = id", /^(?!.*Bloom)/, "Map Reduce"],
  [MB, "select count(*) from shop s join town t on s.town < t.id", /broadcast nested-loop join/, "Map"],
  [
    0,
    "select count(*) from shop s join bill b on s.town > b.total and b.id < 500",
    /partition-by-partition nested-loop join/,
    "Map Map",
  ],
  [MB, "select s.id, b.id from shop s left join bill b on s.id = shop and total = 1", /left join/, "Map Map"],
  [
    MB,
    "select s.id, b.id from shop s full join bill b on town = shop and total = 1 where s.id is null or s.id < 99",
    /shuffle hash full join/,
    "Map Map Reduce2",
  ],
  [0, "select id from shop where id not in (select shop from bill where total < 80)", /mark join/, "Map Map"],
  [
    0,
    "select count(distinct shop), sum(distinct total), avg(total) from bill",
    /^side by side < .* shuffle by Shop .* shuffle by Total .* partial aggregate < scan/,
    "Map Reduce Map Reduce Map",
  ],
  [0, "select distinct town, name from shop", /shuffle by Town, Name/, "Map Reduce"],
  [
    0,
    "select sum(total) from bill b join sale on shop = item and total = price",
    /shuffle by Shop, Total .* shuffle by Item, Price/,
    /Reduce2$/,
  ],
  [0, "select sum(kind + total) from tens t join bill on t.id = shop", /shuffle by Id.* shuffle by Shop/, /Reduce2$/],
  ...["join", "left join"].map((kind) => [
    0,
    `select kind, count(*), sum(v.id) from visit v ${kind} item i on item = i.id group by kind`,
    /by Item \(hot keys dealt to all\).* by Id\w* \(hot keys copied to all\)/,
    /Reduce2/,
  ]),
  [0, "select count(*), count(kind) from visit full join item i on item = i.id", /^(?!.*hot keys)/, /Reduce/],
  [0, "select id from shop union select id from bill where total = 1", /^collect < distinct < union/, "Map"],
  [
    0,
    "select town from shop except select total from bill where total > 9",
    /shuffle by Town\w* < partial hash grouping < union/,
    "Map Reduce",
  ],
])("with a limit of %i bytes: %s", async (limit, sql, shape, jobs) => {
  await run(`query sqlbroadcastlimit(${limit})`);
  const { steps, plan } = await explainAndCompare(sql, run, duckdb);
  expect(steps.join(" < ")).toMatch(shape);
  expect(plan.match(/(?<=hadoop)\w+/g).join(" ")).toMatch(typeof jobs === "string" ? new RegExp(`^${jobs}$`) : jobs);
});

test.each([
  ["keys that are all multiples of the number of servers", "select count(distinct id + 0) from tens"],
  ["a hot key", "select sum(kind) from visit left join item i on item = i.id"],
])("the servers get equal shares of %s", async (_, sql) => {
  await master.run("query sqlbroadcastlimit(0)", sql);
  const reduces = `SEC2TASKS feed filter[.Stage = "reduce"] filter[.Job = SEC2JOBS feed max[Job]]`;
  const [least, most] = [await master.number(`${reduces} min[RowsIn]`), await master.number(`${reduces} max[RowsIn]`)];
  expect(await master.number(`${reduces} count`)).toBe(3);
  expect(most / least).toBeLessThan(1.15);
});

test("each server searches its own index, while that belongs to the flist", async () => {
  await master.run("let indexed = sale", "let byItem = indexed hadoopMap[; . createbtree[Item]]");
  await master.run("let partial = indexed hadoopMap[; . feed addtupleid head[5] createbtree[Bill]]");
  await duckdb.rows("create table indexed as from sale");
  const explained = (sql) => explainAndCompare(sql, run, duckdb);
  const { steps, plan } = await explained("select note, total from indexed join bill on bill = id where item = 130");
  expect(steps.join(" < ")).toMatch(/index search byItem/);
  expect((await explained("select note from indexed where bill = 130")).plan).not.toContain("partial");
  await master.run("let_ indexed = sale hadoopMap[; . feed consume]");
  expect((await explained("select note from indexed where item = 130")).plan).not.toContain("byItem");
  expect(await master.error(plan)).toMatch("needs Item to be indexed as it is now");
  await master.run("delete indexed", "delete byItem", "delete partial");
});

test("a plan that counts on a partitioning fails once the flist is spread otherwise", async () => {
  await master.run("let moved = shop");
  await duckdb.rows("create table moved as from shop");
  const { plan } = await explainAndCompare("select id, avg(town) from moved group by id", run, duckdb);
  await master.run("let_ moved = shop collect[] spread[; Town, TRUE;]");
  expect(await master.error(plan)).toMatch("needs Id to be partitioned");
});

test("no name of an object changes a plan, and what explain prints still runs", async () => {
  const sql = `select town, count(*) as n, max(b.total) as top from shop s join bill b on b.shop = s.id
    where town > 3 group by town order by town desc limit 5 offset 1`;
  await run("query sqlbroadcastlimit(0)");
  const before = await explainAndCompare(sql, run, duckdb);
  const names = "desc asc DLF t p part sent kept keys o Town Shop Id Total N Top Key State1".split(" ");
  const hiding = names.map((name) => `let ${name} = intstream(1, 2) consume`);
  await master.run(...hiding);
  const after = await explainAndCompare(sql, run, duckdb);
  await master.run(...names.map((name) => `delete ${name}`));
  expect(after.steps).toEqual(before.steps);
  expect(after.plan).toContain("`DLF`");
});

test("an unexecuted map is refused", async () => {
  await master.run("let later = shop hadoopMap[DLF, FALSE; . head[1]]");
  expect(await master.error("select * from later")).toMatch("the flist later has no data");
});
