// psql, psycopg and pandas must see the same in Terzo as in PostgreSQL.
import { execFile } from "node:child_process";
import { promisify } from "node:util";
import { afterAll, beforeAll, expect, test } from "vitest";
import { startPostgres } from "../../bench/postgres.ts";
import { useServer } from "../support/server.js";

const server = useServer();
let postgres;
beforeAll(async () => {
  postgres = await startPostgres({ tcp: true, postgis: true });
});
afterAll(() => postgres?.stop());

const urlOf = ({ user, password, host, port, database }) =>
  `postgresql://${user}:${encodeURIComponent(password)}@${host}:${port}/${database}`;

async function run(program, args, input = "") {
  const running = promisify(execFile)(program, args, { env: { PATH: process.env.PATH, LC_ALL: "C.UTF-8" } });
  running.child.stdin.end(input);
  return running;
}

const psql = (address, script) => run("psql", ["-X", urlOf(address)], script);
const onBoth = (use) => Promise.all([server.address, postgres.address].map(use));

test("psql shows the same tables, headings and tags", async () => {
  const script = String.raw`
    create table towns (Id integer primary key, "Name" text not null, founded date, area double precision);
    insert into towns values (1, 'Aue', '1173-05-07', 20.92), (2, 'Bonn', null, 1e-5) returning *;
    copy towns (id, "Name") from stdin;
3	Tab\tand \\N
\.
    \copy towns from stdin with csv header
id,name,founded,area
4,"",,1e20
\.
    update towns set area = 2 * area where id < 2;
    select * from towns order by id;
    select count(*), max(id), 1 + 1, 'a'::text, 1::bigint, case when true then 1 end, coalesce(null, 2), exists (select 1),
      (select min(id) from towns), greatest(1, 2), nullif(1, 2), extract(year from date '2024-01-01'), trim(' a '),
      interval '36 minutes', true, -min(id) as "Low" from towns;
    select * from (select id + 1, "Name", ID as Twice from towns where id = 1) as inner_query;
    values (1, 'a') union all select 2, 'b';
    copy (select * from towns order by id) to stdout with csv header force quote "Name";
    \copy (select * from towns order by id) to stdout with (delimiter '|', null 'none')
    begin;
    delete from towns;
    select nope;
    commit;
    \set FETCH_COUNT 3
    select id from towns order by id;
    \unset FETCH_COUNT
    drop table towns;
  `;
  const [own, expected] = await onBoth((address) => psql(address, script));
  expect(own.stdout).toBe(expected.stdout);
  expect(own.stderr).toMatch(/^ERROR: {2}there is no column nope\nLINE 1: select nope;\n {15}\^\n/);
});

test("psql lists databases, tables, views and indexes", async () => {
  const script = String.raw`\set QUIET on
    create table listed (id int primary key); create view seen as select 1;
    let scripted = intstream(1, 2) transformstream consume;
    \a \t \l \dt \dt scr* \dv \di \dn`;
  expect(await psql(server.address, `${script}\n`)).toEqual({
    stderr: "",
    stdout: [
      "terzo|terzo|UTF8|C|C||libc|",
      ...["public|listed|table|terzo", "public|scripted|table|terzo", "public|scripted|table|terzo"],
      ...["public|seen|view|terzo", "public|listed_pkey|index|terzo|listed", "public|terzo", ""],
    ].join("\n"),
  });
});

test("psycopg and pandas get the same values", async () => {
  const python = (address) => run(process.env.PYTHON ?? "python3", ["test/server/fixtures/drivers.py", urlOf(address)]);
  const [own, expected] = (await onBoth(python)).map(({ stdout }) => JSON.parse(stdout));
  expect(own).toEqual(expected);
  expect(expected.cancelled).toBe(true);
});
