import { afterAll, beforeAll, expect, test } from "vitest";
import { createTables, explainAndCompare, openDuckDb, openSqlSession } from "./oracle.js";

const TABLES = {
  shop: [200, { Id: "n", Town: "n % 20", Name: "'shop ' || n", Rank: "nullif(n % 7, 0)" }],
  item: [2000, { Id: "n", Kind: "n % 100", Name: "'item ' || n", Note: "'note ' || n" }],
  sale: [40_000, { Day: "n // 10", Shop: "nullif(n * 7 % 201, 0)", Item: "n * 13 % 2000 + 1", Price: "n % 50" }],
};

let session;
let duckdb;
const run = async (command) => (await session.command(command))?.list;
const explain = (sql) => explainAndCompare(sql, run, duckdb);

beforeAll(async () => {
  [session, duckdb] = await Promise.all([openSqlSession(), openDuckDb()]);
  await createTables(TABLES, run, duckdb);
});
afterAll(async () => {
  duckdb.close();
  await session.close();
});

/** The rule, a query that needs it, and what its steps, joined by " < ", or its plan must then show. */
const CASES = [
  ["simplify-expressions", "select id from shop where not (town >= 1 + 2)", /\.Town < 3/],
  ["simplify-expressions", "select id from shop where town = 1 or town = 5", /sqlin\(\.Town, 1, 5\)/],
  [
    "split-conjunctions",
    "select * from shop s, item i where s.town = 1 and i.kind = 2",
    /filter < scan \w+ < filter < scan/,
  ],
  ["split-conjunctions", "select id from shop where town = 1 and 1 = 2", /^values$/],
  [
    "factor-disjunctions",
    "select s.id from shop s, sale a where (a.shop = s.id and price = 1) or (s.id = a.shop and town = 1)",
    /^hash join/,
  ],
  [
    "push-selections",
    "select * from (select id from shop union all select kind from item) t where id < 3",
    /^union < filter < scan shop < filter/,
  ],
  [
    "push-selections",
    "select * from (select rank from shop except select kind from item) t where rank = 3",
    /union < filter < scan shop < filter/,
  ],
  [
    "push-selections",
    "select * from (select town, count(*) from shop group by town) t where town = 3",
    /^hash grouping < filter/,
  ],
  [
    "push-join-conditions",
    "select s.id, i.id from shop s left join item i on s.id = i.id and kind = 3 and town = 3",
    /scan shop < filter < scan item/,
  ],
  [
    "push-projections",
    "select id from (select id, name from shop union all select id, note from item) t",
    /^(?!.*Name)query/s,
  ],
  [
    "push-projections",
    "select id from (select id, exists (select 1 from item where kind = town) from shop) t",
    /^scan shop$/,
  ],
  ["outer-to-inner-join", "select s.id from shop s left join sale a on a.shop = s.id where price > 48", /^hash join/],
  [
    "outer-to-inner-join",
    "select s.id, price from shop s full join sale a on a.shop = s.id where price > 48",
    /^hash (left )?join/,
  ],
  ["mark-to-semijoin", "select id from shop where id in (select shop from sale where price = 3)", /semi join/],
  ["mark-to-semijoin", "select id from shop where town > all (select kind from item where id < 9)", /anti join/],
  [
    "expand-quantifiers",
    "select id, rank < any (select rank from shop where id < 9) from shop",
    /mark join < .*mark join/,
  ],
  ["flatten-unions", "select 1 union all (select 2 union all select 3)", /^union < values < values < values$/],
  ["decorrelate", "select id, (select count(*) from sale where shop = id and day < 5) from shop", /^hash left join/],
  [
    "decorrelate",
    "select id, (select price from sale where shop = id order by day desc limit 1) from shop",
    /top-k per key/,
  ],
  [
    "decorrelate-through-domain",
    "select id, (select sum(kind + town) from item i where i.id < s.rank) from shop s",
    /^compute outer rows once/,
  ],
  ["inline-with-tables", "with t as (select * from shop) select name from t where id = 3", /^filter < scan shop$/],
  [
    "pull-up-extensions",
    "select x from (select s.id + a.price x, item from shop s join sale a on s.id = a.shop) t join item on item = id where kind = 1",
    /scan sale < filter < scan item|scan item < scan sale/,
  ],
  [
    "group-distinct-values",
    "select town, count(distinct rank), avg(id) from shop group by town",
    /^hash grouping < hash grouping/,
  ],
  [
    "filter-by-disjunctions",
    "select a.day from shop s join sale a on s.id = a.shop where (town = 1 and price = 2) or (town = 3 and price = 4)",
    /filter < scan \w+ < filter < scan/,
  ],
  [
    "propagate-constants",
    "select day from sale join item on item = kind where kind < 2",
    /filter < scan \w+ < filter < scan/,
  ],
  [
    "order-joins",
    "select day from sale, shop s, item i where shop = s.id and item = i.id and kind = 1",
    /^hash join < hash join < (?!.*scan shop.*scan item)/,
  ],
  [
    "disjunctive-join-to-union",
    "select s.id, i.id from shop s, item i where s.id = i.id or s.rank = i.kind",
    /^union < \w+ join .* hash join/,
  ],
  [
    "reduce-groups-by-semijoin",
    "select id from item where kind = 1 and 20 < (select avg(price) from sale where item = id)",
    /grouping < hash semi join/,
  ],
  [
    "group-before-join",
    "select name, note, sum(price), count(*) from sale join item on item = id group by name, note",
    /join < hash grouping < scan sale/,
  ],
  [
    "group-before-join",
    "select id, count(price) from shop left join sale on shop = id group by id",
    /left join < scan shop < hash grouping/,
  ],
  ["remove-grouping-by-key", "select id, name, count(rank), max(town) from shop group by id, name", /^scan shop$/],
  [
    "filter-after-merge-join",
    "select price from sale join item on day = id where kind = 1 and price < 9",
    /merge join/,
  ],
];

test.each(CASES)("%s: %s", async (rule, sql, shape) => {
  const { rules, steps, plan } = await explain(sql);
  expect(rules).toContain(rule);
  expect(shape.source.includes("query") || shape.source.includes("\\.") ? plan : steps.join(" < ")).toMatch(shape);
});

test.each([
  ["outer-to-inner-join", "select s.id from shop s left join sale a on a.shop = s.id where price is null"],
  ["disjunctive-join-to-union", "select * from (values (1), (2)) a(x), (values (1, 2)) b(y, z) where x = y or x = z"],
  ["reduce-groups-by-semijoin", "select id from item where 20 < (select avg(price) from sale where item = id)"],
  ["group-before-join", "select town, sum(day) from sale join shop on shop = id where id = 7 group by town"],
  ["remove-grouping-by-key", "select day, count(*) from sale group by day"],
])("%s stays away from %s", async (rule, sql) => {
  expect((await explain(sql)).rules).not.toContain(rule);
});

test("a with table that is read twice is computed once", async () => {
  const { steps } = await explain(
    "with t as (select town, count(*) n from shop group by town) select * from t a, t b where a.town = b.n",
  );
  expect(steps.filter((step) => step === "scan shop")).toHaveLength(1);
  const { plain } = await session.command(
    "with t as (select random() r from shop) select count(*) n from t a join t b using (r)",
  );
  expect(plain[0].N).toBeGreaterThanOrEqual(200);
});

test("many tables are ordered greedily, without products", async () => {
  const aliases = Array.from({ length: 40 }, (_, i) => `t${i}`);
  const links = aliases.slice(1).map((alias, i) => `${alias}.id = t${i}.id + 1`);
  const from = aliases.map((_, i) => `shop t${(i * 7) % 40}`);
  const { rules, steps } = await explain(`select count(*) from ${from} where ${links.join(" and ")}`);
  expect(rules).toContain("order-joins-greedily");
  expect(steps).not.toContain("nested-loop join");
});

test.each([
  ["select * from sale where price between 10 and 19", 8000],
  ["select * from sale where shop is null", 199],
  ["select * from sale join item on item = id where kind = 7", 400],
  ["select shop, price from sale where day < 10 group by shop, price", 99],
  ["select * from shop where id in (select shop from sale)", 200],
])("the estimate for %s is near %i", async (sql, actual) => {
  const { rows } = await explain(sql);
  expect(Math.abs(Math.log(rows / actual))).toBeLessThan(Math.log(1.3));
});
