import { cpSync, mkdirSync, readdirSync, readFileSync, statSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { builtInAlgebras } from "../../api/built-in-algebras.ts";
import { useServer } from "../support/server.js";

const READER = { user: "reader", password: "pässword\u00a0one" };
const SECRET = "not for clients";

const server = useServer(
  async ({ folder, files }) => {
    for (const place of [join(folder, "outside"), join(files, "inside")])
      cpSync("examples/files", place, { recursive: true });
    mkdirSync(join(files, "links"));
    for (const name of [...readdirSync("examples/files"), "new"])
      symlinkSync(join(folder, "outside", name), join(files, "links", name));
    symlinkSync(join(folder, "outside"), join(files, "door"));
    writeFileSync(join(folder, "outside", "part_0"), SECRET);
    await server.terzo(["user", "add", READER.user, "--read-only"], { input: `${READER.password}\n` });
    return ["--files", files, "--servers", "1", "--threads", "2"];
  },
  { A_SECRET: SECRET },
);

const reader = () => server.connect({ ...READER, password: "pässword one" });

/** Every file below the folder, with what would show a change. */
const stateOf = (folder) =>
  readdirSync(folder, { recursive: true }).map((name) => {
    const status = statSync(join(folder, name), { throwIfNoEntry: false });
    return [name, status?.size, status?.mtimeMs];
  });

const operators = builtInAlgebras.flatMap((algebra) =>
  (algebra.operators ?? []).map((each) => ({ ...each, algebra: algebra.name })),
);
const FILE = /'(?:examples\/files\/([\w.]+)|\/dev\/null|\.)'/;
const withFiles = operators.filter(
  ({ example, algebra }) => FILE.test(example[0]) && (algebra === "ImExAlgebra" || !example[0].includes("'.'")),
);
/** Its example, on the file of that name in another folder. */
const exampleIn = ({ example }, folder) =>
  `query ${example[0].replace(FILE, (_, name = "new") => `'${folder}/${name}'`)}`;

describe("logging in", () => {
  test("a wrong password and an unknown user get the same answer", async () => {
    for (const user of ["terzo", "reader", "nobody"]) {
      const message = `password authentication failed for user "${user}"`;
      await expect(server.connect({ user, password: "wrong" })).rejects.toMatchObject({ code: "28P01", message });
    }
  });

  test("no password is stored, and the running server sees a user come and go", async () => {
    await server.terzo(["user", "add", "anna"], { input: "annas-password" });
    const path = join(server.home, "users.json");
    expect(readFileSync(path, "utf8")).not.toContain("annas-password");
    expect(statSync(path).mode & 0o077).toBe(0);
    const anna = { user: "anna", password: "annas-password", database: "anna" };
    expect(await (await server.connect(anna)).rows("select current_user, current_database()")).toEqual([
      ["anna", "terzo"],
    ]);
    expect((await server.terzo(["user", "list"])).stdout).toBe("reader\tread-only\nanna\n");
    await server.terzo(["user", "remove", "anna"]);
    await expect(server.connect(anna)).rejects.toMatchObject({ code: "28P01" });
  });

  test("another process is told that the server holds the database, and how to connect", async () => {
    const { stderr } = await server.terzo(["run", "-e", "open database terzo"]);
    expect(stderr).toMatch(/database TERZO is held by a server/);
    expect(stderr).toContain(`psql postgres://127.0.0.1:${server.port}/terzo`);
  });
});

describe("files", () => {
  test("the walk below misses no operator that reads or writes files", () => {
    const walked = withFiles.map(({ name }) => name);
    const expected = operators.filter(({ endings, algebra }) => endings || algebra === "ImExAlgebra");
    expect(expected.map(({ name }) => name).filter((name) => !walked.includes(name))).toEqual(["validateAttr"]);
  });

  test.each(withFiles.map((operator) => [operator.name, operator]))(
    "%s stays in the folder",
    async (name, operator) => {
      const db = await server.connect();
      const outside = join(server.folder, "outside");
      const before = stateOf(outside);
      await db.query(exampleIn(operator, "inside"));
      for (const folder of [outside, "../outside", "inside/../../outside", "door", "links"]) {
        const command = exampleIn(operator, folder);
        // These report every failure as FALSE.
        if (/^save/.test(name)) expect(await db.value(command)).toBe(false);
        else
          expect(await db.failure(command)).toMatchObject({
            message: expect.stringMatching(/outside the server's folder/),
          });
      }
      expect(stateOf(outside)).toEqual(before);
    },
  );

  test.each([
    "save database to '../outside/dump'",
    "save database to '.'",
    "save SEC2COMMANDS to 'door/dump'",
    "restore x from '../outside/towns.csv'",
    "restore database other from 'links/towns.csv'",
    "select * from '../outside/towns.csv'",
    "select * from readcsv('../out*/towns.csv')",
    "select * from readcsv('{..,inside}/outside/*.csv')",
    "select * from readcsv('door/*.csv')",
    "copy (select 1) to '../outside/new.csv'",
    "(query <file>../outside/part_0</file--->)",
    "query [const text value <file>door/part_0</file--->]",
    `query spreadFiles("../outside/part", '')`,
    "query intstream(1, 200000) transformstream filter[isFile('../outside/part_' + num2string(.Elem))] count",
  ])("%s is refused", async (command) => {
    const db = await server.connect();
    expect((await db.failure(command)).message).toMatch(/outside the server's folder|not a plain file name/);
  });

  test("a dump cannot name a file outside, and a data server's task cannot either", async () => {
    const db = await server.connect();
    writeFileSync(join(server.files, "object"), "(OBJECT x () text <file>../outside/part_0</file--->)");
    expect((await db.failure("restore x from 'object'")).message).toMatch(/outside the server's folder/);
    await db.query("let one = intstream(1, 1) transformstream spread[; Elem, TRUE;]");
    const job = (path) => `query one hadoopMap[DLF; . extend[Found: isFile('${path}')]] collect[] extract[Found]`;
    expect(await db.value(job("inside/towns.csv"))).toBe(true);
    for (const command of [
      job(join(server.folder, "outside/part_0")),
      "query one hadoopMap[DLF; . csvexport['door/new', FALSE]] collect[] count",
      `query spreadFiles("part", '${server.folder}/outside')`,
    ])
      expect((await db.failure(command)).message).toMatch(/outside the server's folder/);
  });

  test("a pattern finds the files inside, and follows no link", async () => {
    expect((await (await server.connect()).failure("select * from 'links/*.csv'")).message).toMatch(/no file matches/);
    expect(Number(await (await server.connect()).value("select count(*) from 'ins*/town?.csv'"))).toBeGreaterThan(0);
  });

  test("a client reads no variable of the environment, and runs no script or program", async () => {
    const db = await server.connect();
    for (const command of ["save database to '$(A_SECRET)'", "@inside/towns.csv", "copy (select 1) to program 'true'"])
      expect((await db.failure(command)).message).not.toContain(SECRET);
    expect(readdirSync(server.files)).not.toContain(SECRET);
  });
});

describe("a read-only user", () => {
  const stored = () =>
    ["databases", "psfs/files"].map((part) =>
      statSync(join(server.home, part), { throwIfNoEntry: false }) ? stateOf(join(server.home, part)) : [],
    );

  test("can call no operator with effects, unless they end with the session", async () => {
    const db = await reader();
    const before = [stored(), stateOf(join(server.files, "inside"))];
    const harmless = [];
    for (const operator of operators.filter(({ effects }) => effects)) {
      const outcome = await db.query(exampleIn(operator, "inside")).catch((error) => error);
      if (operator.reach) harmless.push(operator.name);
      expect([operator.name, outcome.code]).toEqual([operator.name, operator.reach ? undefined : "25006"]);
    }
    expect(harmless.filter((name) => !/^(rng_|sim_)/.test(name)).sort()).toEqual([
      "echo",
      "printstream",
      "randseed",
      "seqinit",
      "sqlbroadcastlimit",
    ]);
    expect([stored(), stateOf(join(server.files, "inside"))]).toEqual(before);
  });

  test("changes nothing by a command, a stored function or a job", async () => {
    const [owner, db] = [await server.connect(), await reader()];
    await owner.query(`create table t (id int); let number = 1; type pair = tuple([A: int]); save number to 'number';
      let adding = fun(n: int) t inserttuple[n] count; let spreadOut = intstream(1, 3) transformstream spread[; Elem, TRUE;];
      let putOff = spreadOut hadoopMap[DLF, FALSE; . csvexport['written', FALSE]]`);
    const before = stored();
    for (const command of [
      ...[
        "insert into t values (1)",
        "update t set id = 1",
        "delete from t",
        "truncate t",
        "drop table t",
        "copy t from stdin",
      ],
      ...[
        "create table u (id int)",
        "create index on t (id)",
        "alter table t add more int",
        "create view v as select 1",
      ],
      ...["let x = 1", "let_ number = 2", "derive x = 1", "update number := 2", "create x : int", "delete number"],
      ...["kill number", "changename number to x", "type x = int", "delete type pair", "restore x from 'number'"],
      ...["create database x", "delete database x", "restore database x from 'number'", "save database to 'written'"],
      ...["copy t to 'written.csv'", "query adding(1)", "select adding(1)", "explain analyze insert into t values (1)"],
      ...[
        "if TRUE then let x = 1 endif",
        "begin read write; let x = 1",
        "query putOff hadoopReduce[Elem, DLF; . head[1]] collect[] count",
      ],
      `query spreadOut hadoopMap[DLO; . fconsume["f", '';;]]`,
    ]) {
      expect([command, (await db.failure(command)).message]).toEqual([command, expect.stringMatching(/read-only/)]);
      await db.query("rollback");
    }
    expect(stored()).toEqual(before);
    expect(readdirSync(server.files).join()).not.toContain("written");
    expect(await db.value("query spreadOut hadoopMap[DLF; . filter[.Elem > 1]] collect[] count")).toBe("2");
  });

  test("cannot hold up writers, or see what others run", async () => {
    const [owner, db] = [await server.connect(), await reader()];
    expect(await db.failure("begin isolation level serializable")).toMatchObject({ code: "0A000" });
    await db.query("rollback");
    await owner.query("select 'private'");
    await (await server.connect()).query("select 'also private'");
    expect(await owner.rows("select cmdstr from sec2commands")).toEqual([]);
    expect(await db.rows("select distinct query from pg_stat_activity where usename = 'terzo'")).toEqual([[null]]);
  });
});
