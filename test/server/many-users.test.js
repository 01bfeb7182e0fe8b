import { readdirSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { expect, test } from "vitest";
import { effort, IS_SWEEP } from "../support/effort.js";
import { ENDLESS, until, untilSessions, useServer } from "../support/server.js";
import { query, WireClient } from "../support/wire-client.js";

const ARGS = ({ files }) => ["--threads", "2", "--files", files];
const server = useServer(ARGS);
const many = (count, make) => Promise.all(Array.from({ length: count }, (_, i) => make(i)));

test("a reader does not wait for a writer, and sees its changes once they are committed", async () => {
  const [writer, reader] = await many(2, () => server.connect());
  await writer.query("create table seen (id int)");
  await writer.query("begin; insert into seen values (1)");
  expect(await reader.value("select count(*) from seen")).toBe("0");
  await writer.query("commit");
  expect(await reader.value("select count(*) from seen")).toBe("1");
});

test("writers take turns in each database, and give up in time", async () => {
  const [first, second, third] = await many(3, () => server.connect());
  await third.query("create database apart; open database apart");
  await first.query("let counter = 0");
  await first.query("begin; update counter := counter + 1");
  await third.query("let elsewhere = 1");
  await second.query("set lock_timeout = 30");
  expect(await second.failure("delete counter")).toMatchObject({ code: "55P03" });
  await second.query("reset lock_timeout");
  const waiting = second.query("{ query 1 | update counter := counter + 10 }");
  await untilSessions(third, "wait_event_type = 'Lock'");
  await first.query("commit");
  await waiting;
  expect(await first.value("query counter")).toBe("11");
});

test("a session keeps its own state, whichever threads are busy", async () => {
  const [mine, ...others] = await many(4, () => server.connect());
  await mine.query("query seqinit(100)");
  for (let round = 0; round < 10; round++) {
    const busy = others.map((other) => other.value("query intstream(1, 20000) count"));
    expect(await mine.value("query seqnext()")).toBe(String(100 + round));
    await Promise.all(busy);
  }
});

test("short commands are answered while long ones run, even more of them than there are threads", async () => {
  const db = await server.connect();
  const long = await many(effort(3, 12), () => WireClient.to(server));
  for (const wire of long) wire.send(query(ENDLESS));
  await untilSessions(db, "state = 'active'", long.length);
  for (let round = 0; round < effort(2, 10); round++) {
    await db.query(`let_ meanwhile = ${round}`);
    expect(await db.value("query meanwhile")).toBe(String(round));
    await sleep(effort(0, 100));
  }
  for (const wire of long) wire.socket.destroy();
  await untilSessions(db, "state = 'active'", 0);
});

test("a long reader keeps the files of its snapshot, and they go after it", async () => {
  const [db, wire] = [await server.connect(), await WireClient.to(server)];
  await db.query("create database kept; open database kept");
  await db.query("let big = intstream(1, 100000) transformstream extend[R: randint(1000000000)] consume");
  const files = () => readdirSync(join(server.home, "databases/KEPT/data"));
  const before = files();
  await wire.exchange(query("open database kept"));
  wire.send(query(`query ("begun" echo["reading"]) + num2string((${ENDLESS.slice("query".length)}) + (big count))`));
  await wire.through("N");
  await db.query("delete big");
  await sleep(100);
  expect([before.length > 0, files()]).toEqual([true, before]);
  wire.socket.destroy();
  await until(() => files().length === 0);
});

test("transfers keep every sum right, and a server that is killed loses none that it has acknowledged", async () => {
  const [accounts, total] = [50, "50000"];
  const setup = await server.connect();
  await setup.query(`create table accounts (id int primary key, balance int); create table log (id int);
    insert into accounts select n, 1000 from generate_series(1, ${accounts}) as n`);
  let [state, next, sums] = [Number(process.env.CHAOS_SEED ?? 7), 0, 0];
  const below = (bound) => {
    state = (state * 48_271) % 0x7fffffff;
    return state % bound;
  };
  const acknowledged = [];
  async function transfer(db) {
    const [id, amount] = [next++, below(100)];
    await db.query("begin");
    await db.query("update accounts set balance = balance - $1 where id = $2", [amount, 1 + below(accounts)]);
    await db.query("update accounts set balance = balance + $1 where id = $2", [amount, 1 + below(accounts)]);
    await db.query("insert into log values ($1)", [id]);
    await db.query("commit");
    acknowledged.push(id);
  }
  async function sum(db) {
    expect(await db.value("select sum(balance) from accounts")).toBe(total);
    sums++;
    await sleep(5);
  }
  async function repeat(db, step) {
    try {
      for (;;) await step(db);
    } catch (error) {
      if (!/terminated|ECONNRESET|EPIPE|not queryable/.test(error.message)) throw error;
    }
  }
  for (let round = 0; round < (IS_SWEEP ? 3 : 1); round++) {
    const clients = await many((IS_SWEEP ? 64 : 8) + 3, () => server.connect());
    const saver = clients.pop();
    const work = Promise.all(clients.map((db, i) => repeat(db, i < 2 ? sum : transfer)));
    const wanted = acknowledged.length + effort(10, 70) + below(effort(10, 70));
    await Promise.race([work, until(() => acknowledged.length >= wanted)]);
    await saver.query("save database to 'backup'");
    await sleep(below(20));
    await server.stop("SIGKILL");
    await work;

    await server.start(ARGS(server));
    const db = await server.connect();
    await sum(db);
    expect((await db.rows("select id from log")).map(Number)).toEqual(expect.arrayContaining(acknowledged));
    await db.query("restore database restored from 'backup'");
    await sum(db);
  }
  expect(sums).toBeGreaterThan(2);
});

test("SIGTERM stops the running commands, tells the clients, and leaves nothing behind", async () => {
  const [db, writer, wire] = [await server.connect(), await server.connect(), await WireClient.to(server)];
  await writer.query("begin; let uncommitted = 1");
  wire.send(query(ENDLESS));
  await untilSessions(db, "state = 'active'");
  expect(await server.stop()).toMatchObject({ status: 0, stderr: "" });
  expect(await writer.lost).toMatchObject({ code: "57P01" });
  expect(readdirSync(join(server.home, "spool"))).toEqual([]);
  expect((await server.terzo(["run", "-e", "open database terzo", "-e", "query uncommitted"])).stderr).toMatch(
    /no object/,
  );
});
