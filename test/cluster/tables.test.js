import { existsSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { afterAll, beforeAll, expect, test } from "vitest";
import { readList } from "../../core/index.ts";
import { explanation, rowsIn } from "../optimizer/oracle.js";
import { eventually, Master } from "../support/cluster.js";
import { IS_SWEEP } from "../support/effort.js";

const OPTIONS = { servers: 2, flags: ["--algebra", fileURLToPath(new URL("fixtures/faults.mjs", import.meta.url))] };
const ROWS = "select n as k, n % 5000 as v from generate_series(1, 20000) as g(n)";

let master;
beforeAll(async () => {
  master = await Master.start(OPTIONS);
  await master.run(
    `create table t with (spread = 'k') as ${ROWS}`,
    "alter table t add primary key (k)",
    "create index by_v on t (v)",
  );
});
afterAll(() => master.remove());

const rows = async (sql) => rowsIn(await master.run(sql));
const explained = (sql) => master.run(`explain ${sql}`);
const kept = () =>
  master
    .pieces()
    .filter((path) => path.includes("/kept/"))
    .sort();
const contents = (table = "t") =>
  rows(`select count(*), sum(k), sum(v), (select sum(k) from ${table} where v = 7) from ${table}`);

async function expectUnchanged(action, table) {
  const [before, pieces] = [await contents(table), kept()];
  await action();
  expect(await contents(table)).toEqual(before);
  await eventually(() => kept().join() === pieces.join());
}

test("changes keep rows on their key's server, and indexes in use", async () => {
  await master.run("insert into t values (0, 7)", "update t set k = -k where k = 7", "delete from t where k = 5007");
  expect(await rows("select k from t where v = 7 order by k")).toEqual([[-7], [0], [10007], [15007]]);
  expect(await explained("select k from t where v = 7")).toContain("index search by_v");
  expect(await explained("select count(*) from t a join t b using (k)")).toContain("co-partitioned");
  const misplaced = "t hadoopMap[DLF; . feed projectextend[; H: hashvalue(.K, 2)] sort rdup] collect[] count";
  expect(await master.number(misplaced)).toBe(2);
});

test.runIf(IS_SWEEP)("what a change returns is what it has stored, also where that is random", async () => {
  const returned = await rows(
    "update t set v = 100 + random() * 1000 where k < 20 and random() < 0.5 and v <> 7 returning k, v",
  );
  expect(await rows("select k, v from t where k < 20 and v >= 100 order by k")).toEqual(
    returned.sort(([a], [b]) => a - b),
  );
});

test("a failed or undone change leaves rows, indexes and pieces as they were", () =>
  expectUnchanged(async () => {
    expect(await master.error("insert into t values (30000, 7), (2, 7)")).toContain("duplicate key (k) = (2)");
    expect(await master.error("update t set v = k * 9007199254740991")).toContain("on data server");
    expect(await master.error("update t := t hadoopMap[; . feed . feed concat consume]")).toContain("duplicate key");
    await master.run("begin", "delete from t where v = 7", "truncate t", "rollback");
  }));

test.runIf(IS_SWEEP)("an flist that a script has made can be changed if it has its key", async () => {
  const numbers = "intstream(1, 6) namedtransformstream[N] extend[M: 1]";
  await master.run(`let files = ${numbers} spread[; N, 3, TRUE;]`, `let keyless = ${numbers} spread[; N;]`);
  await master.run("insert into files values (7, 1)", "delete from files where n < 3");
  expect(await master.number("files collect[] sum[N]")).toBe(25);
  expect(await master.error("delete from keyless")).toContain("has lost the key");
});

test.runIf(IS_SWEEP)("explain prints a plan that makes the change", async () => {
  await master.run("create table few (k int primary key, v int) with (spread = 'k')", "update t set v = 1 where k = 1");
  for (const [change, after] of [
    ["insert into few values (1, 1), (2, 2)", [1, 2]],
    ["insert into few values (2, 5), (3, 3) on conflict (k) do update set v = excluded.v", [1, 5, 3]],
    ["update few set v = -t.v from t where t.k = few.v and few.k = 1 returning few.k", [-1, 5, 3]],
    ["delete from few where k = 2", [-1, 3]],
  ]) {
    await master.run(explanation(readList(await explained(change))[1].value).plan);
    expect((await rows("select v from few order by k")).flat()).toEqual(after);
  }
});

test.runIf(IS_SWEEP)("a dump has its definition, which holds once it is filled again", async () => {
  await master.run("save database to 'dump'", "close database", "restore database e from 'dump'");
  expect(await master.error("insert into t values (1, 1)")).toContain("t has no value yet");
  await master.run("truncate t", "insert into t values (1, 1)");
  expect(await master.error("insert into t values (1, 1)")).toContain("duplicate key");
  await master.run("close database", "delete database e", "open database d");
});

test.runIf(IS_SWEEP)("a change is made once though a server is killed in it", async () => {
  const [order, [[, , before]]] = [join(master.folder, "order"), await contents()];
  writeFileSync(order, JSON.stringify({ signal: "SIGKILL" }));
  await master.run(`update t set v = v + 1 where strike(k, '${order}'::text)`);
  const [[count, , after]] = await contents();
  expect([existsSync(order), after]).toEqual([false, before + count]);
});

test.runIf(IS_SWEEP).each(["t", "local"])(
  "a master that is killed in a change of %s leaves it as it was",
  async (table) => {
    await master.run(`create table if not exists local as ${ROWS}`, "create index if not exists local_v on local (v)");
    await expectUnchanged(async () => {
      const order = join(master.folder, "order");
      await master.run("begin", `delete from ${table} where v = 7`);
      writeFileSync(order, JSON.stringify({ signal: "SIGKILL", pid: master.child.pid }));
      master.child.stdin.write(`update ${table} set v = 7 where strike(k, '${order}'::text);\n`);
      await master.ended;
      master = await Master.start({ ...OPTIONS, folder: master.folder });
    }, table);
    expect(await explained(`select k from ${table} where v = 7`)).toContain("index search");
  },
);
