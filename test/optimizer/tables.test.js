import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { Cancelled } from "../../core/host.ts";
import { explanation, openSqlSession, rowsIn } from "./oracle.js";

let session;
let checksLeft = Infinity;
beforeAll(async () => {
  session = await openSqlSession({
    checkCancelled() {
      if (--checksLeft < 0) throw new Cancelled();
    },
  });
});
afterAll(() => session.close());

const run = (script) => session.run(`${script};`);
const rows = async (sql) => rowsIn((await session.command(sql)).list);
const column = async (sql) => (await rows(sql)).flat();
const fails = (command, message) => expect(session.command(command)).rejects.toThrow(message);
const steps = async (sql) => explanation((await session.command(`explain ${sql}`)).plain).steps.join("; ");
const objects = async () => (await session.command("list objects")).plain.map(({ Name }) => Name);

let databases = 0;
/** In a database of its own. */
const scenario = (name, body) =>
  test(name, async () => {
    await run(`close database;\ncreate database d${++databases};\nopen database d${databases}`);
    await body();
  });

const MANY = "generate_series(1, 20000) as g(n)";

describe("names", () => {
  scenario("a table may be named like an operator or a type, and a column too", async () => {
    await run(`create table region (count int primary key, "two words" text);
      create table points as select 1 as sum;
      create table "my table" (a int);
      insert into region values (1, 'x');
      alter table points rename to feed`);
    expect(await rows('select r.count, "two words", sum from REGION r, public.feed')).toEqual([[1, "x", 1]]);
    expect(await session.plain("region_ feed extract[Two_words]")).toBe("x");
    expect(await rows("show tables")).toEqual([
      ["feed", "table", "feed_"],
      ["my table", "table", "my_table"],
      ["region", "table", "region_"],
    ]);
    await fails("create table Region (a int)", "Region exists already");
    await run("changename region_ to areas");
    expect(await column("select count from areas")).toEqual([1]);
  });

  scenario("the commands of the executable language keep their meaning", async () => {
    await run(`create table : int;
      update table := 3;
      let truncate = 1;
      let view = table + truncate;
      begin transaction;
      delete truncate;
      abort transaction;
      delete table`);
    expect(await objects()).toEqual(["truncate", "view"]);
    await fails("commit transaction", "no transaction is running");
    expect((await session.command("explain analyze query view")).plain).toContain("total:");
  });

  scenario("a column has any attribute type", async () => {
    await run(`create table t (p point default '(1 2)', trip mpoint, v vector(int), big longint, s string);
      insert into t (v, big) values ('(1 2)', 9007199254740993)`);
    expect(await session.query("t")).toMatchObject({
      type: "(rel (tuple ((P point) (Trip mpoint) (V (vector int)) (Big longint) (S string))))",
    });
    expect(await rows("select getx(p), big::text from t")).toEqual([[1, "9007199254740993"]]);
  });
});

describe("constraints", () => {
  const TABLE = `create table t (k int primary key, s varchar(3) not null, x real check (x > 0), unique (s, x));
    insert into t values (1, 'a', 1), (2, 'a', null), (3, 'a', null)`;

  async function expectAllToHold() {
    await fails(
      'query t inserttuple[1, "b", 1.0] count',
      "duplicate key (k) = (1) violates the unique constraint t_pkey",
    );
    await fails("query t feed t updatedirect[X: 1.0] count", "duplicate key (s, x) = (a, 1)");
    await fails('query t inserttuple[4, "long", 1.0] count', "too long for the column s");
    await fails("update t := t feed t feed concat consume", "duplicate key");
    await fails("update t := t feed projectextend[K, S; X: 0.0 - .K] consume", "check constraint t_x_check");
    await fails("insert into t (k) values (4)", "the column s of t is declared not null");
    await fails("delete t_pkey", "keeps a key of t unique");
    expect(await column("select k from t")).toEqual([1, 2, 3]);
  }

  scenario("hold in both languages, after reopening, and after a dump", async () => {
    await run(`${TABLE};\ncreate view v as select k from t where x is null;\ncreate index on t using hash (x)`);
    await expectAllToHold();
    await run(`close database;\nopen database d${databases}`);
    await expectAllToHold();
    const [before, dump] = [await objects(), join(session.home, "dump")];
    await run(`save database to '${dump}';\nclose database;\nrestore database copy from '${dump}'`);
    await expectAllToHold();
    expect([await objects(), await column("select * from v")]).toEqual([before, [2, 3]]);

    const text = readFileSync(dump, "utf8");
    await run("close database");
    for (const [from, to, message] of [
      ['(2 "a"', '(1 "a"', "duplicate key (k) = (1)"],
      ["(X real)", "(Y real)", "the definition of t does not fit its attributes"],
    ]) {
      writeFileSync(dump, text.replace(from, to));
      await fails(`restore database copy from '${dump}'`, message);
    }
    await run("open database copy");
    await expectAllToHold();
  });

  scenario("a key may have parts of any type, and NULL in one equals nothing", async () => {
    const row = "(9007199254740993, '2020-01-01', 0.0, 'é', true, '(1 2)')";
    await run(`create table t (l longint, d date, r real, s text, b bool, p point);
      create unique index on t (l desc, d, r desc, s, b, p);
      insert into t values ${row}, (1, null, 1, '', false, null), (1, null, 1, '', false, null);
      close database;
      open database d${databases}`);
    await fails(`insert into t values ${row.replace("0.0", "-(0.0::float8)")}`, "duplicate key");
    await run(`insert into t values ${row.replace("993", "992")}`);
  });

  scenario("are checked at the end of the statement, and follow renaming", async () => {
    await run(`${TABLE};\nupdate t set k = k + 1;\nalter table t rename x to y;\nalter table t rename to u`);
    await fails("update u set y = 0", "a row of u violates the check constraint t_x_check");
    await run("alter table u drop y;\nalter table u rename constraint t_pkey to key");
    expect(await objects()).toEqual(["key", "u"]);
    await fails("update u set k = 2", "violates the unique constraint key of u");
    await run("delete u");
    expect(await objects()).toEqual([]);
  });

  scenario("a check sees a stored function as it is now", async () => {
    await run("let fits = fun(n: int) n < 5;\ncreate table t (n int check (fits(n)));\ninsert into t values (4)");
    await run("update fits := fun(n: int) n < 3");
    await fails("insert into t values (4)", "check constraint");
  });
});

describe("indexes", () => {
  scenario("of each kind stay in use through changes in both languages", async () => {
    await run(`create table t as select n as k, n % 100 as a, n // 100 as b, 'w' || n as s, makepoint(n, n) as p from ${MANY};
      alter table t add primary key (k);
      create index by_ab on t (a, b desc);
      create index by_s on t using hash (s);
      create index by_p on t using rtree (p);
      update t set k = -k, a = 200, s = 'new', p = makepoint(0, 0) where k = 7;
      delete from t where k = 8;
      query t inserttuple[0, 200, 5, "new", makepoint(0.0, 0.0)] count`);
    for (const [condition, index, found] of [
      ["k between -9 and 0", "t_pkey", [-7, 0]],
      ["a = 200 and b <= 5", "by_ab", [-7, 0]],
      ["a in (7, 8) and b < 2", "by_ab", [107, 108]],
      ["a = 9 and b > 197", "by_ab", [19809, 19909]],
      ["s = 'new'", "by_s", [-7, 0]],
      ["p = '(0 0)'", "by_p", [-7, 0]],
    ]) {
      expect(await steps(`select k from t where ${condition}`)).toMatch(index);
      expect(await column(`select k from t where ${condition} order by k`)).toEqual(found);
    }
    expect(await session.plain("by_p t windowintersects[[const rect value (-1 8.5 -1 8.5)]] count")).toBe(8);
    expect(await steps("update t set a = 1 where k = 5")).toContain("index search t_pkey");
    expect(await steps("insert into t (k) values (5) on conflict (k) do update set a = 1")).toContain(
      "index join t_pkey",
    );
  });

  scenario("are right after a change of so many rows that they are not listed", async () => {
    await run(`create table t (a int, b int, c int, v int, primary key (a, b, c));
      insert into t select n % 7, n, 0, 0 from generate_series(1, 70000) as g(n);
      update t set v = b`);
    expect(await steps("select v from t where a = 1 and b = 8")).toContain("t_pkey");
    await fails("update t set v = 1, b = least(b, 69993)", "duplicate key (a, b, c) = (0, 69993, 0)");
    const upsert = "insert into t values (1, 8, 0, 1) on conflict (a, b, c) do update set v = t.v + excluded.v";
    await session.command(explanation((await session.command(`explain ${upsert}`)).plain).plan);
    expect(await column("select v from t where a = 1 and b = 8")).toEqual([9]);
  });

  scenario("that a script has made follow SQL's changes", async () => {
    await run(`let r = select n from ${MANY};\nlet r_n = r createbtree[N]`);
    for (const change of [
      "insert into r values (5)",
      "update r set n = 5 where n > 10000",
      "delete from r where n = 6",
    ]) {
      await run(change);
      expect(await steps("select * from r where n = 7")).toContain("r_n");
      expect([await session.plain("r_n r range[5, 6] count")]).toEqual(
        await column("select count(*) from r where n + 0 in (5, 6)"),
      );
    }
  });
});

describe("a change that does not succeed", () => {
  const START = `create table t (k int primary key, v int check (v < 100), p point);
    create index on t (v, k);
    create index on t using rtree (p);
    insert into t select n, n, makepoint(n, n) from generate_series(1, 50) as g(n)`;
  const state = async () => [
    await objects(),
    await session.plain("t feed addid consume"),
    await session.plain("t_pkey rangeS[0, 999] consume"),
    await session.plain("t_v_k_idx keyrangeS[; ;] consume"),
    await session.plain("t_p_idx windowintersectsS[[const rect value (0 999 0 999)]] sort consume"),
  ];

  scenario("leaves table and indexes as they were, and its transaction running", async () => {
    await run(START);
    const committed = await state();
    await run("begin;\ninsert into t values (60, 1, '(1 1)')");
    const before = await state();
    for (const change of [
      "insert into t values (70, 1, '(2 2)'), (60, 1, null)",
      "update t set v = v * 2, p = '(3 3)'",
      "alter table t add w int default 1 unique",
      "create unique index on t (v)",
      "truncate t, nothing",
    ]) {
      await fails(change);
      expect(await state()).toEqual(before);
    }
    await run("drop table t;\nrollback");
    expect(await state()).toEqual(committed);
  });

  scenario("leaves them so wherever it is cancelled", async () => {
    await run(`${START};\nbegin;\ndelete from t where k = 9`);
    const before = await state();
    let cancelled = 0;
    for (let checks = 0; ; checks += 3) {
      checksLeft = checks;
      const error = await session.command("update t set k = k + 100, v = 0, p = '(0 0)' where k < 5").catch((e) => e);
      checksLeft = Infinity;
      if (!(error instanceof Cancelled)) break;
      cancelled++;
      expect(await state()).toEqual(before);
    }
    await run("commit");
    expect([cancelled > 3, await column("select count(*) from t where k > 100")]).toEqual([true, [4]]);
  });
});

describe("views", () => {
  scenario("keep their columns, and what they depend on", async () => {
    await run(`create table t (a int, b int);
      insert into t values (1, 2);
      create view v (x) as select * from t -- all
        where a > 0;
      create view w as select x + b as sum from v;
      alter table t add c int`);
    expect([await rows("select * from v"), await rows("table w")]).toEqual([[[1, 2]], [[3]]]);
    for (const change of [
      "alter table t drop b",
      "alter table t rename to u",
      "drop view v",
      "create or replace view v as select 1",
    ])
      await fails(change, /the view . depends on what would change/);
    await fails("insert into v values (1)", "v is a view");
    await run("create or replace view v as select 5 as x, 6 as b from t");
    expect(await rows("select * from w")).toEqual([[11]]);
    await run("drop table t cascade");
    expect(await objects()).toEqual([]);
  });
});

scenario("describe and the information schema tell what was declared", async () => {
  await run("create table t (k bigint primary key, n numeric(5, 2) default (1 + 2) * 3 not null, at timestamp(0))");
  expect(await rows("describe t")).toEqual([
    ["k", "bigint", "NO", "", "primary key t_pkey"],
    ["n", "numeric(5,2)", "NO", "(1 + 2) * 3", ""],
    ["at", "timestamp(0) without time zone", "YES", "", ""],
  ]);
  expect((await rows("describe select k, 'x' as s from t")).map((row) => row.slice(0, 2))).toEqual([
    ["k", "bigint"],
    ["s", "character varying"],
  ]);
  const keys = `select table_name, column_name, constraint_type
    from information_schema.key_column_usage natural join information_schema.table_constraints`;
  expect(await rows(keys)).toEqual([["t", "k", "PRIMARY KEY"]]);
});

scenario("explain changes nothing, and prints a plan that makes the change", async () => {
  await run("create table region (k int primary key, v int)");
  for (const [change, after] of [
    ["insert into region values (1, 1), (2, 2)", [1, 2]],
    ["insert into region values (2, 5), (3, 3) on conflict (k) do update set v = excluded.v", [1, 5, 3]],
    ["update region set v = -v where k > 1 returning k", [1, -5, -3]],
    ["delete from region using (values (2)) d(n) where k = n", [1, -3]],
  ]) {
    await session.command(explanation((await session.command(`explain ${change}`)).plain).plan);
    expect(await column("select v from region order by k")).toEqual(after);
  }
});

scenario("changes take parameters, and a default is computed for each row", async () => {
  await run("create table t (k int primary key, s text, d date, r real default random())");
  for (const k of [1, 2])
    await session.session.run("insert into t values ($1, $2, $3)", { params: [k, "'; --", "2020-02-03 10:00"] });
  expect(await session.session.run("update t set s = s || $2 where k = $1", { params: [2, "!"] })).toEqual({
    command: "UPDATE",
    rows: 1,
  });
  await session.session.run("insert into t (k) values ($1), ($1 + $2)", { params: [3, 1] });
  expect(await rows("select max(s), max(d), count(distinct r) from t")).toEqual([["'; --!", "2020-02-03", 4]]);
});

scenario("a parameter takes its column's type, and one too many is an error", async () => {
  await run("create table t (p point, n numeric(3, 1), s varchar(2))");
  const insert = (...params) => session.session.run("insert into t values ($1, $2, $3)", { params });
  await insert("(1 2)", 1.25, null);
  await insert(null, "7", 12);
  await expect(insert(null, 1, "a", 4)).rejects.toThrow("$4");
  expect(await rows("select getx(p), n, s from t")).toEqual([
    [1, 1.3, null],
    [null, 7, "12"],
  ]);
});

scenario("what is left out is refused by name", async () => {
  await run("create table t (a int)");
  for (const [statement, name] of Object.entries({
    "create table u (a serial)": "the type serial",
    "create table u (a int references t)": "a foreign key",
    "create table u (a int generated always as (1) stored)": "a generated column",
    "create temp table u (a int)": "a temporary table or view",
    "create table s.u (a int)": "a schema name other than public",
    "create materialized view m as select 1": "a materialized view",
    "create sequence s": "create sequence",
    "create index on t (abs(a))": "an index on an expression",
    "create index on t (a) where a > 0": "a partial index",
    "alter table t owner to me": "alter table ... change owner",
    "merge into t using t u on true when matched then delete": "merge",
    "with d as (delete from t returning a) select * from d": "a with table that changes data",
    "savepoint s": "a savepoint",
    "begin isolation level serializable": "the isolation level serializable",
  }))
    await fails(statement, `${name} is not supported`);
  await fails("insert into t values (1) returning count(*)", "an aggregate is not allowed in returning");
  await fails("create table u (a int) with (spread = 'a')", "there are no data servers");
});

scenario("a second writer waits for the first, and then sees its rows", async () => {
  await run("create table t (k int primary key, n int);\ninsert into t values (1, 0)");
  const other = await openSqlSession({ beside: session, database: `d${databases}` });
  await run("begin;\nupdate t set n = n + 1;\ninsert into t values (2, 0)");
  expect((await other.command("select sum(n) as n from t")).plain).toEqual([{ N: 0 }]);
  const update = other.command("update t set n = n + 10");
  const insert = other.command("insert into t values (2, 0)").catch(({ code }) => code);
  await run("commit");
  await update;
  expect([await insert, await column("select n from t order by k")]).toEqual(["23505", [11, 10]]);
  await other.close();
});
