import { execFileSync } from "node:child_process";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { expect, onTestFinished, test } from "vitest";
import { TestServer, until, untilSessions } from "../support/server.js";
import { bind, execute, message, parse, query, told, WireClient } from "../support/wire-client.js";

function newServer() {
  const server = new TestServer();
  onTestFinished(() => server.remove());
  return server;
}

const filesIn = (folder) =>
  readdirSync(folder, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());

test.each([
  [[], {}, /no user[\s\S]*terzo user add NAME/],
  [["--host", "0.0.0.0"], { TERZO_PASSWORD: "x" }, /needs --tls-cert and --tls-key/],
  [["--files", "."], { TERZO_PASSWORD: "x" }, /would give clients the home/],
  [["--files", "missing"], { TERZO_PASSWORD: "x" }, /cannot use missing/],
  [["--algebra", "./missing.js"], { TERZO_PASSWORD: "x" }, /missing\.js/],
])("listen %j refuses to start", async (args, env, reason) => {
  const outcome = await newServer().terzo(["listen", "--port", "0", ...args], { env });
  expect(outcome).toEqual({ status: 2, stdout: "", stderr: expect.stringMatching(reason) });
});

test("with a certificate, a client can verify the server; without --files, no file can be named", async () => {
  const server = newServer();
  const [cert, key] = ["cert.pem", "key.pem"].map((name) => join(server.folder, name));
  const request = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -subj /CN=localhost -days 1";
  execFileSync("openssl", [...request.split(" "), "-out", cert, "-keyout", key], { stdio: "ignore" });
  await server.start(["--tls-cert", cert, "--tls-key", key]);
  const db = await server.connect({ ssl: { ca: readFileSync(cert), servername: "localhost" } });
  expect(db.connection.stream.authorized).toBe(true);
  expect((await db.rows("select * from generate_series(1, 100000)")).length).toBe(100_000);
  expect(await db.failure("query isFile('files')")).toMatchObject({ code: "42501" });
  await expect(server.connect({ ssl: true })).rejects.toThrow(/self.signed/);
  await untilSessions(db, "true", 0);
});

test("clients that dawdle are cut off, and so are those too many", async () => {
  const server = await newServer().start("--idle-timeout 0.5 --login-timeout 0.5 --max-connections 4".split(" "));
  const [db, idler, reader] = [await server.connect(), await server.connect(), await server.connect()];
  const deaf = await WireClient.to(server);
  await expect(server.connect()).rejects.toMatchObject({ code: "53300" });
  expect((await (await WireClient.open(server)).through()).map(told)).toEqual(["E 57014"]);

  await reader.query("begin; select 1");
  await idler.query("begin; let idle = 1");
  await db.query("let idle = 2");
  expect(await idler.lost).toMatchObject({ code: "25P03" });

  deaf.socket.pause();
  deaf.send(query("select n, 'padding to make the row a long one' from generate_series(1, 1000000) as n"));
  await untilSessions(db, "true", 1);
  await until(() => filesIn(join(server.home, "spool")).length === 1);
  await reader.query("commit");
});

test("a thread that ends takes only its own session with it", async () => {
  const server = await newServer().start(["--algebra", resolve("test/server/fixtures/ending.js")]);
  const db = await server.connect();
  for (let round = 0; round < 4; round++) {
    const victim = await server.connect();
    await victim.query("begin; let lost = 1");
    expect(await victim.failure("query endThread(TRUE)")).toMatchObject({ code: "58000" });
    await db.query("let lost = 2; delete lost");
  }
});

test("sessions share the helpers, a small budget and the data servers, and unused pieces go", async () => {
  const server = await newServer().start("--servers 2 --threads 3 --memory 32M".split(" "));
  const db = await server.connect();
  const numbers = (count) => `intstream(1, ${count}) namedtransformstream[No] extend[K: .No mod 1000]`;
  await db.query(`let big = ${numbers(400_000)} consume; let far = ${numbers(100_000)} spread[; K, TRUE;]`);
  const pieces = () => filesIn(join(server.home, "servers")).filter(({ parentPath }) => parentPath.endsWith("kept"));
  const kept = pieces().length;
  const work = async (_, i) => {
    const own = await server.connect();
    for (let round = 0; round < 2; round++) {
      expect(await own.value("select count(*) from (select distinct no * 7 from big) as d")).toBe("400000");
      await own.query(`let_ mine${i} = far hadoopMap[DLF; . filter[.K < ${10 + i}]]`);
      expect(await own.value(`select count(*) from mine${i} m join big b on m.no = b.no`)).toBe(String(100 * (10 + i)));
    }
    await own.query(`delete mine${i}`);
  };
  await Promise.all(Array.from({ length: 4 }, work));
  await until(() => pieces().length === kept);
  expect(await db.value("select count(*) from far")).toBe("100000");
  expect(await server.stop()).toMatchObject({ status: 0, stderr: "" });
});

test.runIf(existsSync("/proc/self/fd"))("memory, files and descriptors level off over 10,000 connections", async () => {
  // With the usual heaps, V8 lets garbage pile up for longer than this takes, and that would look like a leak.
  const server = await newServer().start(["--threads", "2"], { NODE_OPTIONS: "--max-old-space-size=48" });
  const db = await server.connect();
  await db.query("create table visits as select n as id, 0 as visits from generate_series(0, 99) as n");
  const endings = [
    (wire) => wire.send(message("X")),
    (wire) => wire.socket.destroy(),
    (wire) => wire.send(Buffer.from("nonsense")),
    (wire) => wire.socket.end(Buffer.concat([parse("select * from visits"), bind(), execute("", 1)])),
  ];
  async function visit(number) {
    const wire = await WireClient.to(server);
    const write = `update visits set visits = visits + 1 where id = ${number % 100}`;
    const text = number % 50 === 0 ? write : number % 50 === 1 ? `begin; ${write}` : "query 1";
    expect((await wire.story(query(text))).join()).not.toMatch(/(^|,)E /);
    endings[number % endings.length](wire);
    await wire.closed;
  }
  const held = [];
  for (let next = 0; held.length < 10; ) {
    const end = next + 1000;
    const visitor = async () => {
      while (next < end) await visit(next++);
    };
    await Promise.all(Array.from({ length: 32 }, visitor));
    await untilSessions(db, "true", 0);
    await sleep(50);
    const status = readFileSync(`/proc/${server.child.pid}/status`, "utf8");
    const [megabytes, threads] = [/VmRSS:\s*(\d+)/.exec(status)[1] >> 10, Number(/Threads:\s*(\d+)/.exec(status)[1])];
    const descriptors = readdirSync(`/proc/${server.child.pid}/fd`).length;
    held.push({ megabytes, threads, descriptors, files: filesIn(server.home).length });
    if (process.env.SHOW_LEVELS) process.stderr.write(`${next} ${JSON.stringify(held.at(-1))}\n`);
  }
  // A busy machine makes the server start more lanes, each with its own heap and descriptors.
  const [early, last] = [held[4], held[9]];
  const lanes = Math.max(last.threads - early.threads, 0);
  expect(last.files).toBe(early.files);
  expect(last.descriptors).toBeLessThanOrEqual(early.descriptors + 2 + 8 * lanes);
  expect(last.megabytes).toBeLessThan(early.megabytes + 60 + 70 * lanes);
  expect(await db.value("select sum(visits) from visits")).toBe("200");
});
