import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { int } from "../../algebras/standard/index.ts";
import { aggregate, algebra, scalar, UserError } from "../../core/index.ts";
import { translateSql } from "../../optimizer/command.ts";
import { heading, sessionWith } from "../support/plug-ins.js";
import { workFolder } from "../support/terzo.js";
import { createTables, explainAndCompare, openDuckDb, openSqlSession } from "./oracle.js";

const plugIn = algebra({
  name: "TestAlgebra",
  operators: [
    scalar({
      name: "timesTen",
      help: "Ten times.",
      example: ["timesTen(1)", "10"],
      args: [int],
      result: int,
      run: (n) => 10 * n,
    }),
    aggregate({
      name: "multiply",
      help: "The product.",
      example: ["intstream(1, 3) transformstream multiply[Elem]", "6"],
      of: int,
      result: int,
      start: () => 1,
      step: (product, n) => product * n,
      finish: (product) => product,
    }),
  ],
});

let session;
let duckdb;
const run = async (command) => (await session.command(command))?.list;
const rows = async (sql) => (await session.command(sql)).plain;

beforeAll(async () => {
  [session, duckdb] = await Promise.all([openSqlSession({ algebras: [plugIn] }), openDuckDb()]);
  const tables = {
    t: [6, { Id: "n", Grp: "nullif(n % 3, 0)", Name: "'n' || n" }],
    u: [4, { Id: "n + 4", Size: "n / 2" }],
  };
  await createTables(tables, run, duckdb);
});
afterAll(async () => {
  duckdb.close();
  await session.close();
});

test.each([
  "select 0.06 + 0.01 = 0.07, 0.1 * 3 = 0.3, -0.5 - 1, 7 / 2, -7 % 3, 5.5 % 2, 2 ^ 10, 1e2, 9007199254740991",
  "select cast('12' as int), cast(2.5 as int), cast(size as int), cast(id as text), cast('t' as boolean), cast(1.234 as decimal(5, 2)) from u",
  "select round(size, 0), round(id, -1), ceil(size), floor(size), trunc(-size), sign(id - 6), sqrt(id), ln(id), log(id), exp(size) from u",
  "select date '2024-01-31' + interval '1' month, timestamp '2024-01-01 10:30:00' - interval '1 day 02:00:00', date '2024-02-28' + 2",
  "select extract(epoch from timestamp '1970-01-02'), year(date '1999-05-01'), cast(timestamp '2024-01-01 10:30:00' as date)",
  "select date '2024-03-01' - date '2024-02-01' > 28, date '2024-03-01' > '2024-02-01'",
  "select 'a%' like 'a!%' escape '!', 'ab' like 'a!%' escape '!', 'a\\b' like 'a\\b', 'é😀x' like '__x', 'aXb' like 'a%%b%'",
  "select substring('héllo' from 2), substr('hello', 2, 2), replace('aba', 'a', 'cc'), ltrim('  a '), rtrim('xax', 'x'), strpos('abc', 'c')",
  "select * from t join u using (id)",
  "select id, t.id, u.id from t natural full join u",
  "select * from t right join u using (id)",
  "select t.*, v.x from t, lateral (select id + grp as x) v",
  "select * from t left join lateral (select size from u where u.id > t.id order by size limit 1) v on true",
  "select * from t where (id, grp) in ((1, 1), (2, 1)) or (id, grp) > (4, 1)",
  "select * from t where (id, grp) not in (select id, id - 3 from u)",
  "select case grp when 1 then 'one' when 2 then 'two' end, (grp between 2 and 1) is unknown from t",
  "select grp + 1 as g, count(*) from t group by g having count(*) > 1 order by g desc nulls first",
  "select grp, count(distinct id % 2), count(distinct name), var_pop(id), stddev(id), bool_or(id > 4) from t group by 1",
  "select distinct on (grp) grp, id from t order by grp, id desc",
  "select name from t order by -id limit 2",
  "select * from (values (1, 'a'), (2.5, null)) v (x, y) order by x fetch first 1 row only",
  "select id, (select max(x) from (values (id), (grp * 3)) v (x)) from t",
  "select id, id from t union all select null, 1 order by 1, 2 limit 3",
  "select count(*) from t, u",
])("%s", (sql) => explainAndCompare(sql, run, duckdb).then(({ plan }) => expect(plan).toMatch(/consume$/)));

describe("names", () => {
  test("match in any letter case, and by preference as written", async () => {
    await session.run("let Mixed = [const rel(tuple([Ab: int, AB: int])) value ((1 2))];\nlet MIXED = t;");
    expect(await rows("SELECT AB, Ab FROM Mixed")).toEqual([{ AB: 2, Ab: 1 }]);
    expect(await rows("select T.NAME from T where iD = 1")).toEqual([{ Name: "n1" }]);
    await expect(rows("select * from mixed")).rejects.toThrow("the relation mixed is ambiguous");
  });

  test("of the result are legal attribute names", async () => {
    const [row] = await rows(
      `select 1 as total, 2 as TotalSum, 3 as "größe in %", 4 as "7up", 5 as total, count(*), 6, 7 as "TUPLE"`,
    );
    expect(Object.keys(row)).toEqual([
      "Total",
      "TotalSum",
      "Gro_e_in_",
      "C7up",
      "Total_2",
      "Count",
      "Column",
      "TUPLE_2",
    ]);
  });

  test("of attributes may be those of objects", async () => {
    await session.run("let hiding = select id as Shadow, name from t;\nlet Shadow = 5;\nlet Sum = 1;");
    expect(await rows("select sum(shadow) from hiding where shadow < 3")).toEqual([{ Sum: 3 }]);
    expect(await rows("select id from t where id = shadow")).toEqual([{ Id: 5 }]);
  });

  test("that objects hide are kept apart in the expression of a derived object", async () => {
    await session.run("let desc = 1;\nderive latest = select id as Shadow from t order by id desc limit 1;");
    const derived = await session.plain('SEC_DERIVED_OBJ feed filter[.Name = "latest"] extract[Value]');
    expect((await session.command(`(query ${derived})`)).plain).toEqual(await session.plain("latest"));
    await session.run("delete latest;\ndelete desc;");
  });

  test("of later aggregates mean a plug-in's aggregate, and are not hidden by objects", async () => {
    const fold = { of: [int, int], result: int, start: () => 0, step: (n, a, b) => n + a * b, finish: (n) => n };
    const sql = "select corr(n + 1, n) as c from (values (1), (2)) v(n)";
    const mine = await sessionWith(
      { operators: [aggregate({ ...heading("corr"), ...fold })] },
      { translate: translateSql },
    );
    expect((await mine.command(sql)).plain).toEqual([{ C: 8 }]);
    await session.run("let corr = 1;");
    expect((await rows(sql))[0].C).toBeCloseTo(1);
    await session.run("delete corr;");
  });

  test("of SQL's keywords stay free for objects", async () => {
    await session.run("let values = 3;\nlet next = values + 1;");
    expect(await session.plain("next")).toBe(4);
  });
});

test("operators and aggregates of any algebra, and stored functions, are functions", async () => {
  await session.command("let twice = fun(x: real) x * 2");
  expect(await rows("select timesten(id) a, twice(id) b, ldistance(name, 'n22') c from t where id = 2")).toEqual([
    { A: 20, B: 4, C: 1 },
  ]);
  expect(await rows("select distance(makepoint(0, 0), cast('(3 4)' as point)) d")).toEqual([{ D: 5 }]);
  expect(await rows("select multiply(id) p from t group by grp order by p")).toEqual([{ P: 4 }, { P: 10 }, { P: 18 }]);
  const perRow = await rows(
    "select (select multiply(u.id) from u where u.id = t.id) p from t where id in (4, 5) order by id",
  );
  expect(perRow).toEqual([{ P: 1 }, { P: 5 }]);
});

test("a volatile function is called once for each row", async () => {
  await session.query("seqinit(0)");
  expect(await rows("select n from (select seqnext() n from t) v where n > 3 and n < 5")).toEqual([{ N: 4 }]);
});

test("a subquery with several rows fails only where its value is needed", async () => {
  await expect(rows("select (select id from u) from t")).rejects.toThrow("gave 4 rows");
  expect(await rows("select case when id > 9 then (select id from u) else 0 end x from t limit 1")).toEqual([{ X: 0 }]);
});

test("long lists and long chains are planned", async () => {
  const numbers = Array.from({ length: 3000 }, (_, i) => i + 5);
  expect(await rows(`select id from t where id in (${numbers})`)).toHaveLength(2);
  expect(await rows(`select id from t where ${numbers.map((n) => `id = ${n}`).join(" or ")}`)).toHaveLength(2);
  expect(
    await rows(
      numbers
        .slice(0, 300)
        .map((n) => `select ${n}`)
        .join(" union all "),
    ),
  ).toHaveLength(300);
  await expect(rows(`select ${"1 + ".repeat(50_000)} id from t`)).rejects.toThrow(UserError);
});

test.each([
  ["select é from from", "syntax error", "from"],
  ["select 'é', nome from t", "there is no column nome", "nome"],
  ["let x = select * from tt", "there is no relation tt", "tt"],
  ["select id from t, u", "the column id is ambiguous", "id"],
  ["select x.id from t", "there is no table x in from", "x.id"],
  ["select * from t, t", "occurs twice", "t"],
  ["select name, count(*) from t group by grp", "the column Name must be in group by", "name"],
  ["select * from t where count(*) > 1", "an aggregate is not allowed in where", "count"],
  ["select sum(name) from t", "sum does not apply to string", "sum"],
  ["select upper(id) from t", "upper does not apply to int", "upper"],
  ["select * from t where id = name", "cannot mix int and string", "="],
  ["select * from t where id", "where needs a bool", "id"],
  ["select id from t union select id, size from u", "number of columns: 1 and 2", "id"],
  ["select date '2023-02-29'", "is not a value of type instant", "'2023-02-29'"],
  ["select interval '1 month'", "can only be added to a date", "'1 month'"],
  ["select sqr(id) from t", "there is no function sqr", "sqr"],
  ["select * from t limit -1", "limit needs a constant whole number", "-"],
  ["select id from t where rank() over (order by id) = 1", "a window function is not allowed in where", "rank"],
  ["select array[[1]]", "an array that is empty or of arrays is not supported", "array"],
  ["select cast(id as uuid) from t", "the type uuid is not supported", "cast"],
  ["select * into v from t", "select into is not supported", "v"],
  ["select 1; select 2", "one SQL statement", "select"],
])("%s is refused", async (sql, message, place) => {
  const error = await session.command(sql).catch((thrown) => thrown);
  expect(error).toBeInstanceOf(UserError);
  expect(error.message).toContain(message);
  expect(sql.slice(error.span.start, error.span.end)).toBe(place);
});

test("a script mixes both languages, and all that explain prints can be pasted", async () => {
  const folder = workFolder();
  const define = "let r = select * from (values (1), (2)) v (n);\n";
  const { stdout } = await folder.run(`${define}-- a comment\nexplain select sum(n) from r;`);
  const pasted = await folder.terzo("run", "--format", "csv", "-e", `open database d;\n${stdout}\nquery r count;`);
  expect(pasted).toMatchObject({ status: 0, stdout: expect.stringMatching(/^Sum\s+3\s.*2/s) });
});

test("the same text is planned anew once what it uses has changed", async () => {
  const sql = "select *, bump(1) b from changing";
  await session.run("let changing = select 1 x;\nlet bump = fun(n: int) n + 1;");
  for (const _ of [1, 2]) expect(await rows(sql)).toEqual([{ X: 1, B: 2 }]);
  await session.command("update bump := fun(n: int) n + 2");
  expect(await rows(sql)).toEqual([{ X: 1, B: 3 }]);
  await session.command("let_ changing = select 'a' y");
  expect(await rows(sql)).toEqual([{ Y: "a", B: 3 }]);
  await session.command("delete changing");
  await expect(rows(sql)).rejects.toThrow("there is no relation changing");
});

test("explain analyze counts the rows of each operator", async () => {
  expect(await rows("explain analyze select * from t where id > 2")).toMatch(/^ +4 +1 .*filter/m);
});
