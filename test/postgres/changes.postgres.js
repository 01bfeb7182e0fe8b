import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { openSqlSession } from "../optimizer/oracle.js";
import { ChangeMaker, SPREAD } from "../optimizer/random-changes.js";
import { seeds, terzoOnServers, useJudge } from "./judge.js";

const judge = useJudge();
const NO_ROWS = "((rel (tuple ())) ())";
const MORE = Number(process.env.CHANGE_ROUNDS ?? 1);

/** A failed command undoes only itself, for which PostgreSQL needs a savepoint. */
async function play(terzo, maker, steps) {
  const history = [];
  const agree = async (sql, isProbe) => {
    const isGuarded = maker.inTransaction && sql !== "begin";
    const { failed } = judge.counts;
    if (isGuarded) await judge.postgres("savepoint command");
    const difference = await judge.disagreement(async () => (await terzo(sql)) ?? NO_ROWS, sql.replace(SPREAD, ""));
    if (!isProbe) history.push(`${sql};`);
    if (difference) expect.fail(`${difference}\nafter:\n${history.join("\n")}`);
    if (isGuarded && judge.counts.failed > failed) await judge.postgres("rollback to command");
    return judge.counts.failed === failed;
  };
  try {
    for (const sql of maker.start()) expect(await agree(sql), sql).toBe(true);
    let done = 0;
    for (let step = 1; step <= steps; step++) {
      done += await agree(maker.next());
      for (const sql of maker.probes().slice(0, step % 4 === 0 ? undefined : 1)) await agree(sql, true);
    }
    expect(done).toBeGreaterThan(steps / 2);
  } finally {
    await judge.both(terzo, "rollback");
  }
}

describe("on relations", () => {
  let session;
  beforeAll(async () => {
    session = await openSqlSession();
  });
  afterAll(() => session?.close());
  const terzo = async (sql) => (await session.command(sql))?.list;

  test.each(seeds(3 * MORE))("random changes and rollbacks, seed %i", (seed) => play(terzo, new ChangeMaker(seed), 80));

  test.each(seeds(MORE))("the same where indexes pay, seed %i", (seed) =>
    play(terzo, new ChangeMaker(seed, { keys: 16_000 }), 16),
  );

  test("statements have PostgreSQL's tags, and errors its codes", async () => {
    const statements = `drop table if exists c cascade
      create table c (k int primary key, s varchar(2) not null default 'a', n numeric(4, 1) check (n > 0), d date)
      create table c (k int)
      create table if not exists c (k int)
      create table d (k int, k int)
      create table d (a int primary key, b int primary key)
      create table d (a int, unique (b))
      insert into c values (1), (2), (3)
      insert into c values (1)
      insert into c values (null)
      insert into c values (4, 'abc')
      insert into c values (4, 'a', -1)
      insert into c values (4, 'a', 1, 7)
      insert into c values (4, 'a', 1, null, 5)
      insert into c (k, k) values (4, 4)
      insert into c (nothing) values (4)
      insert into nowhere values (4)
      insert into c values (4), (4) on conflict (k) do update set n = 1
      insert into c values (4) on conflict (s) do nothing
      insert into c values (3), (4) on conflict do nothing
      insert into c values (4), (5) on conflict (k) do update set n = 1
      insert into
      update c set n = 2 where k < 3
      update c set n = 2 where nothing
      delete from c where k = 5 returning *
      create table d as select * from c
      create view v as select k from d
      drop table d
      drop table v
      alter table d drop column k
      alter table d add primary key (s)
      alter table d alter d set not null
      alter table d rename s to t
      alter table c alter k drop not null
      alter table c drop constraint nothing
      create unique index i on d (k)
      create index i on c (k)
      alter index i rename to j
      drop index c_pkey
      drop index j
      drop view v
      start transaction
      truncate c, d
      rollback
      drop table c, d`.split(/\n\s*/);
    for (const sql of statements) {
      const failed = ({ code }) => ({ code });
      const ours = await session.session
        .run(sql)
        .then(({ command, rows }) => [command.split(" ")[0], rows ?? null], failed);
      const theirs = await judge.query(sql).then(({ command, rowCount }) => [command, rowCount], failed);
      expect.soft(ours, sql).toEqual(theirs);
    }
  });

  test("values are stored as their column's type says", async () => {
    const columns = {
      int: ["1.5", "2.5", "'7'", "2.5::float8", "true", "'x'", "'7'::text"],
      "numeric(5, 2)": ["1.005", "999.995", "7", "'1.239'"],
      "varchar(3)": ["'abc  '", "'abcd'", "12", "'éééé'", "'ééé'"],
      "char(3)": ["'a '", "'abcd'"],
      text: ["1.50", "true", "date '2020-02-03'"],
      boolean: ["'yes'", "1", "1 < 2"],
      date: ["'2020-02-03 10:00'", "timestamp '2020-02-03 23:00'", "'2020-02-30'"],
      "timestamp(0)": ["'2020-02-03 10:00:00.6'", "date '2020-02-03'"],
      timestamptz: ["'2020-02-03 10:00+02'"],
      interval: ["'1 day 2 hours'", "3"],
    };
    for (const [type, values] of Object.entries(columns)) {
      await judge.both(terzo, "drop table if exists typed");
      await judge.both(terzo, `create table typed (c ${type})`);
      const inserts = values.flatMap((value) => [`values (${value})`, `select ${value}`]);
      const statements = inserts.map((rows) => `insert into typed ${rows} returning c, c::text`);
      await judge.expectAgreement(terzo, [...statements, "select c, c::text from typed"], { share: 0.2 });
    }
  });
});

describe("on flists", () => {
  const terzo = terzoOnServers();

  test.each(seeds(2 * MORE))("random changes and rollbacks, seed %i", (seed) =>
    play(terzo, new ChangeMaker(100 + seed, { spread: true }), 40),
  );
});
