import { afterAll, beforeAll, expect, test } from "vitest";
import { Cancelled } from "../../core/host.ts";
import { openSqlSession, rowsIn } from "./oracle.js";

let session;
const rows = async (sql) => rowsIn((await session.command(sql)).list);
const times = (count, make) => Array.from({ length: count }, (_, i) => make(i));
const nested = (depth, innermost, wrap) => times(depth, Number).reduce(wrap, innermost);

beforeAll(async () => {
  session = await openSqlSession();
  await session.command("let r = select * from (values (1, 'a', true)) v (a, s, f)");
});
afterAll(() => session.close());

test.each([
  ["a sum", `select ${times(30_000, () => 1).join(" + ")} from r`],
  ["calls", `select ${nested(1001, "a", (x) => `abs(${x})`)} from r`],
  ["casts", `select a${"::int".repeat(1001)} from r`],
  ["subqueries", nested(600, "select 1", (x) => `select * from (${x}) t`)],
  ["joins", `select 1 from r ${times(1001, (i) => `cross join r r${i}`).join(" ")}`],
  ["tables", `select 1 from ${times(1100, (i) => `r r${i}`)}`],
  ["differences", times(1100, () => "select 1").join(" except ")],
])("%s past the nesting limit is refused", async (_, sql) => {
  await expect(rows(sql)).rejects.toThrow("nested more than 1000 levels deep");
  expect(await rows("select a from r")).toEqual([[1]]);
});

test("a flat list may be longer than that limit", async () => {
  expect(await rows(`select ${times(900, () => "a").join(" + ")} from r`)).toEqual([[900]]);
  expect(await rows(`select count(*) from (values ${times(3000, (i) => `(${i})`)}) v`)).toEqual([[3000]]);
  expect(await rows(`select a from r where ${times(1100, (i) => `a <> ${i + 2}`).join(" and ")}`)).toEqual([[1]]);
  expect(await rows(times(1100, (i) => `select ${i % 3}`).join(" union "))).toHaveLength(3);
});

test.each([
  ["f", (x) => `(${x} between false and true)`, true],
  ["f", (x) => `(true between symmetric ${x} and false)`, true],
  ["f", (x) => `(${x} in (f, not f))`, true],
  ["f", (x) => `((${x}, a) in ((true, 1), (false, 2)))`, true],
  ["f", (x) => `((${x}, a) >= (true, 1))`, true],
  ["a", (x) => `nullif(${x}, 0)`, 1],
  ["a", (x) => `coalesce(${x}, 0)`, 1],
  ["a", (x) => `case ${x} when 0 then 0 when 1 then 1 end`, 1],
  ["a", (x) => `least(greatest(${x}, 0), 2)`, 1],
  ["a", (x) => `sign(trunc(${x} * 1.5))`, 1],
  ["s", (x) => `left(right(${x}, 1), 1)`, "a"],
  ["a", (x) => `position('a' in left(s, ${x}))`, 1],
])("nesting around %s does not double: %s", async (innermost, wrap, value) => {
  expect(await rows(`select ${nested(40, innermost, wrap)} from r`)).toEqual([[value]]);
});

test.each([
  [
    "guards",
    `select ${nested(30, "(select max(x.a) from r x where x.a = r.a + 0)", (x, i) => `case when a + ${i} > 0 then ${x} end`)} from r`,
  ],
  ["projections", `${nested(40, "select a from r", (x) => `select a * a as a from (${x}) t`)} where a > 0`],
  ["quantifiers", nested(12, "select a from r", (x) => `select a from r where (a >= any (${x})) is not null`)],
  [
    "with tables",
    `with t0 as (select a from r), ${times(30, (i) => `t${i + 1} as (select x.a from t${i} x join t${i} y using (a))`)} select a from t30`,
  ],
])("nested %s do not double", async (_, sql) => expect(await rows(sql)).toEqual([[1]]));

test.each([
  ["aliases", `select a as a0, ${times(40, (i) => `a${i} + a${i} as a${i + 1}`)} from r`],
  [
    "correlated with tables",
    `select (with t0 as (select r.a), ${times(40, (i) => `t${i + 1} as (select x.a from t${i} x, t${i} y)`)} select a from t40) from r`,
  ],
])("%s that double the query are refused", (_, sql) =>
  expect(rows(sql)).rejects.toThrow("the query grows by more than"),
);

test("planning stops wherever it is cancelled", async () => {
  const sql = (n) =>
    `select ${times(50, () => "x.a").join(" + ")}, ${n} from r x, r y, r z where x.a = y.a and z.a = y.a`;
  let [checks, most] = [0, Infinity];
  const checkCancelled = () => {
    if (++checks > most) throw new Cancelled();
  };
  const other = await openSqlSession({ beside: session, checkCancelled });
  const plan = (limit) => {
    [checks, most] = [0, limit];
    return other.command(`explain ${sql(limit)}`);
  };
  await plan(1e9);
  for (const share of [0.05, 0.4, 0.9].map((each) => Math.floor(each * checks))) {
    await expect(plan(share)).rejects.toThrow(Cancelled);
    expect(checks).toBe(share + 1);
  }
  most = Infinity;
  await other.close();
});
