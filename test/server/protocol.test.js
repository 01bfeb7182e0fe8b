import { readdirSync } from "node:fs";
import { join } from "node:path";
import { expect, describe as group, test } from "vitest";
import { effort } from "../support/effort.js";
import { ENDLESS, until, untilSessions, useServer } from "../support/server.js";
import {
  bind,
  cellsOf,
  describe,
  execute,
  FLUSH,
  int16,
  int32,
  message,
  parse,
  query,
  SYNC,
  startup,
  told,
  WireClient,
} from "../support/wire-client.js";

const server = useServer(() => ["--threads", "2"]);
const spooled = () => readdirSync(join(server.home, "spool"), { recursive: true }).filter((name) => name.includes("/"));

group("results", () => {
  test("columns of SQL have PostgreSQL's names and types", async () => {
    const db = await server.connect();
    await db.query(`create table named (UserId int, "Mixed" text, born date)`);
    const { fields } = await db.query(
      `select *, 1 + 1, 1::float8, userid as "As Is", userid as Lower, coalesce(1, 2) from named`,
    );
    expect(fields.map(({ name, dataTypeID }) => `${name}:${dataTypeID}`)).toEqual([
      "userid:20",
      "Mixed:25",
      "born:1082",
      "?column?:20",
      "float8:701",
      "As Is:20",
      "lower:20",
      "coalesce:20",
    ]);
  });

  test("values arrive as PostgreSQL writes them", async () => {
    const wire = await WireClient.to(server);
    const values = `-12, 9007199254740993, 1e15::float8, 0.00001::float8, true, 'é', null, date '0044-03-15 BC',
      timestamp '2024-02-29 13:05:09.250', timestamptz '2024-01-01 12:00+02', interval '1 day 2 hours',
      'POINT(1 2)'::geography`;
    expect((await wire.story(query(`select ${values}`)))[1].slice(2).split("|")).toEqual([
      ...["-12", "9007199254740993", "1e+15", "1e-05", "t", "é", "null", "0044-03-15 BC", "2024-02-29 13:05:09.25"],
      ...["2024-01-01 10:00:00+00", "1 day 02:00:00", "0101000020E6100000000000000000F03F0000000000000040"],
    ]);
  });

  test("any result of the executable language is a table", async () => {
    const wire = await WireClient.to(server);
    expect(
      await wire.story(
        query(
          `query 1 + 2; query intstream(1, 2) namedtransformstream[No] consume; query [const rect value (0 1 0 1)]`,
        ),
      ),
    ).toEqual([
      ...["T value:20", "D 3", "C SELECT 1", "T No:20", "D 1", "D 2", "C SELECT 2"],
      ...["T value:25", "D (0.0 1.0 0.0 1.0)", "C SELECT 1", "Z I"],
    ]);
    expect(await wire.story(query("{ query 1 | query nothing | query intstream(7, 7) printstream count }"))).toEqual([
      ...["T value:20", "D 1", "C SELECT 1", "N there is no object nothing", "N 7"],
      ...["T value:20", "D 1", "C SELECT 1", expect.stringMatching(/^C /), "Z I"],
    ]);
    expect(await wire.story(query(" ; -- nothing"))).toEqual(["I", "Z I"]);
  });

  test("an error has its code, and its place in all that was sent", async () => {
    const db = await server.connect();
    expect(await db.failure("select '😀'; select nope")).toMatchObject({ code: "42703", position: "20" });
    expect(await db.failure("select * from nowhere")).toMatchObject({ code: "42P01" });
    expect(await db.failure("select from where")).toMatchObject({ code: "42601" });
    expect(await db.failure("query 1 + nope")).toMatchObject({ code: "42000", position: "11" });
  });
});

group("the extended protocol", () => {
  test("parameters are values in both languages", async () => {
    const db = await server.connect();
    expect(await db.rows("select $1::int + 1, $2::text, 2 = any($3)", [1, "'; drop", [1, 2]])).toEqual([
      ["2", "'; drop", true],
    ]);
    expect(await db.value(`query $$1 + "!"`, ["hello"])).toBe("hello!");
    await db.query("create table moments (at timestamp)");
    await db.query("insert into moments values ($1)", [new Date(2024, 0, 2, 3, 4, 5, 6)]);
    expect(await db.value("select at from moments")).toEqual(new Date(2024, 0, 2, 3, 4, 5, 6));
  });

  test("a statement is described without being run", async () => {
    const wire = await WireClient.to(server);
    await wire.exchange(query("create table described (id int, name text)"));
    const story = (text) => wire.story(parse(text), describe("S"), SYNC);
    expect(await story("insert into described values ($1, $2) returning id")).toEqual([
      "1",
      "t 20 25",
      "T id:20",
      "Z I",
    ]);
    for (const text of ["delete from described", "drop table described", "let undone = 1"])
      expect(await story(text)).toEqual(["1", "t ", "n", "Z I"]);
    expect(await story("query described count")).toEqual(["1", "t ", "T value:20", "Z I"]);
    expect(await wire.story(query("select count(*) from described; query undone"))).toEqual([
      "T count:20",
      "D 0",
      "C SELECT 1",
      "E 42000",
      "Z I",
    ]);
  });

  test("a statement whose columns have changed since it was described fails", async () => {
    const wire = await WireClient.to(server);
    await wire.exchange(query("create table changing (id int)"));
    await wire.exchange(parse("select * from changing", "s"), describe("S", "s"), SYNC);
    await wire.exchange(query("alter table changing add name text"));
    expect(await wire.story(bind({ statement: "s" }), execute(), SYNC)).toEqual(["2", "E 0A000", "Z I"]);
  });

  test("binary values come back as they went", async () => {
    const wire = await WireClient.to(server);
    const sent = [
      [16, "01"],
      [20, "ffffffff00000001"],
      [701, "400921fb54442d18"],
      [25, "c3a9"],
      [1114, "0002b2843baa8a90"],
      [1186, "00000000000f42400000000200000000"],
      [16_000, "0101000000000000000000f03f0000000000000040"],
    ];
    const text = `select ${sent.map((_, i) => `$${i + 1}`)}`;
    const values = sent.map(([, hex]) => Buffer.from(hex, "hex"));
    values[4].writeBigInt64BE(762_527_109_250_000n);
    const oids = sent.map(([oid]) => oid);
    const answer = await wire.exchange(parse(text, "", oids), bind({ values, formats: [1] }), execute(), SYNC);
    expect(cellsOf(answer[2])).toEqual(values);
    expect(await wire.story(parse("select $1", "", [20]), bind({ values: [int16(1)] }), execute(), SYNC)).toEqual([
      "1",
      "2",
      "E 22P03",
      "Z I",
    ]);
  });

  test("a portal gives its rows in parts, from the snapshot of its start", async () => {
    const [wire, db] = [await WireClient.to(server), await server.connect()];
    await db.query("create table parts as select * from generate_series(1, 3) as n");
    wire.send(parse("select * from parts"), bind(), describe("P"), FLUSH);
    expect((await wire.through("T")).map(told)).toEqual(["1", "2", "T n:20"]);
    wire.send(execute("", 2), FLUSH);
    expect((await wire.through("s")).map(told)).toEqual(["D 1", "D 2", "s"]);
    await db.query("drop table parts");
    expect(await wire.story(execute("", 2), SYNC)).toEqual(["D 3", "C SELECT 1", "Z I"]);
    expect(await wire.story(execute(), SYNC)).toEqual(["E 34000", "Z I"]);
  });

  test("a large cursor waits in a file, which goes with it", async () => {
    const db = await server.connect();
    await db.query(
      "begin; declare c cursor for select n, n * 1000003, 'some padding for the row' from generate_series(1, 120000) as n",
    );
    expect(spooled()).toHaveLength(1);
    expect((await db.query("move 119998 in c")).rowCount).toBe(119_998);
    expect((await db.rows("fetch all from c")).map(([n]) => n)).toEqual(["119999", "120000"]);
    await db.query("commit");
    await until(() => spooled().length === 0);
  });
});

group("transactions", () => {
  test("an error aborts the transaction, and lets the next writer go on at once", async () => {
    const [db, other] = [await server.connect(), await server.connect()];
    await db.query("create table aborted (id int primary key)");
    await db.query("begin; insert into aborted values (1)");
    expect(await db.failure("insert into aborted values (1)")).toMatchObject({ code: "23505" });
    expect(await db.failure("select 1")).toMatchObject({ code: "25P02" });
    await other.query("insert into aborted values (2)");
    expect((await db.query("commit")).command).toBe("ROLLBACK");
    expect(await db.rows("select * from aborted")).toEqual([["2"]]);
  });

  test("the commands of one message, or up to one Sync, stand or fall together", async () => {
    const wire = await WireClient.to(server);
    const run = (text) => Buffer.concat([parse(text), bind(), execute()]);
    await wire.exchange(query("create table together (id int)"));
    await wire.exchange(query("insert into together values (1); select nope"));
    expect(await wire.story(run("insert into together values (2)"), run("select nope"), run("select 1"), SYNC)).toEqual(
      ["1", "2", "C INSERT 0 1", "1", "2", "E 42703", "Z I"],
    );
    await wire.exchange(run("insert into together values (3)"), run("insert into together values (4)"), SYNC);
    expect(await wire.story(query("begin transaction; select * from together"))).toEqual([
      "C BEGIN",
      "T id:20",
      "D 3",
      "D 4",
      "C SELECT 2",
      "Z T",
    ]);
  });

  test("a transaction returns to a savepoint, also after an error", async () => {
    const db = await server.connect();
    const rows = (from) => `insert into marked select n, random() from generate_series(${from}, ${from + 19_999}) as n`;
    await db.query("create table marked (id int primary key, filler float8)");
    await db.query(`begin; savepoint start; ${rows(-20_000)}; rollback to start; ${rows(0)}; savepoint a`);
    await db.query(`truncate marked; savepoint b; ${rows(50_000)}; release b`);
    expect(await db.failure("rollback to b")).toMatchObject({ code: "3B001" });
    expect(await db.failure("select 1")).toMatchObject({ code: "25P02" });
    await db.query("rollback to a; insert into marked values (20000, 0); savepoint c");
    expect(await db.failure("insert into marked values (7, 0)")).toMatchObject({ code: "23505" });
    await db.query("rollback to c; commit");
    const seen = await (await server.connect()).rows("select count(filler), min(id), max(id) from marked");
    expect(seen).toEqual([["20001", "0", "20000"]]);
  });

  test("a disconnect rolls back", async () => {
    const [wire, db] = [await WireClient.to(server), await server.connect()];
    await wire.exchange(query("begin; let abandoned = 1"));
    wire.socket.destroy();
    await db.query("let abandoned = 2");
    expect(await db.value("query abandoned")).toBe("2");
  });

  test("a script makes, opens and deletes databases, but none that is in use", async () => {
    const db = await server.connect();
    await db.query("create database second; open database second; let x = 5");
    const other = await server.connect({ database: "second" });
    expect(await other.rows("select x, current_database()")).toEqual([["5", "second"]]);
    expect(await db.failure("close database; delete database second")).toMatchObject({ code: "55006" });
    await other.query("open database terzo");
    await db.query("delete database second; create database second; open database second");
    await other.query("open database second");
    expect(await other.failure("query x")).toMatchObject({ message: "there is no object x" });
    await expect(server.connect({ database: "third" })).rejects.toMatchObject({ code: "3D000" });
  });
});

group("copy", () => {
  const data = (text) => message("d", Buffer.from(text));

  test("text goes in and comes out the same, however it is cut", async () => {
    const wire = await WireClient.to(server);
    await wire.exchange(query("create table copied (id int, note text)"));
    const lines = ["1\ta\\tb\\\\c\\nd\n", "2\t\\N\n", "3\t\n", '4\t"é",\\\\N\n'];
    const pieces = [...Buffer.from(`${lines.join("")}\\.\n`)].map((byte) => data([byte]));
    expect(await wire.story(query("copy copied from stdin"), ...pieces, message("c"))).toEqual([
      "G",
      "C COPY 4",
      "Z I",
    ]);
    expect(await wire.story(query("copy copied to stdout"))).toEqual([
      "H",
      ...lines.map((line) => `d ${line}`),
      "c",
      "C COPY 4",
      "Z I",
    ]);
    const csv = await wire.story(query("copy (select note from copied) to stdout (format csv, header)"));
    expect(csv.slice(1, 6)).toEqual(["d note\n", 'd "a\tb\\c\nd"\n', "d \n", 'd ""\n', 'd """é"",\\N"\n']);
  });

  test("a copy that fails or is given up adds nothing", async () => {
    const wire = await WireClient.to(server);
    await wire.exchange(query("create table uncopied (id int)"));
    const start = [query("copy uncopied from stdin (format csv)"), data("1\n")];
    expect(await wire.story(...start, message("f", "no more"))).toEqual(["G", "E 57014", "Z I"]);
    const [, error] = await wire.exchange(...start, data("two\n"), message("c"));
    expect(error.body.toString()).toMatch(/stdin.*line 2/);
    expect(await wire.story(query("copy missing from stdin"), data("1\n"), message("c"))).toEqual(["E 42P01", "Z I"]);
    expect((await wire.story(query("select count(*) from uncopied")))[1]).toBe("D 0");
    expect(spooled()).toEqual([]);
  });
});

group("stopping a command", () => {
  test("a cancel request needs the session's key", async () => {
    const [wire, db] = [await WireClient.to(server), await server.connect()];
    const cancel = async (key) => {
      const request = await WireClient.open(server);
      request.send(message("", int32(80_877_102), key));
      await request.closed;
    };
    wire.send(query(ENDLESS));
    await untilSessions(db, "state = 'active' and query like '%intstream%'");
    await cancel(Buffer.concat([wire.key.subarray(0, 4), int32(~wire.key.readInt32BE(4))]));
    await untilSessions(db, "state = 'active'");
    await cancel(wire.key);
    expect((await wire.through()).map(told)).toEqual(["E 57014", "Z I"]);
    expect((await wire.story(query("select 1")))[1]).toBe("D 1");
  });

  test("so does a time limit, and a client that vanishes", async () => {
    const [wire, db] = [await WireClient.to(server), await server.connect({ statement_timeout: 50 })];
    expect(await db.failure(ENDLESS)).toMatchObject({ code: "57014", message: expect.stringMatching(/timeout/) });
    await db.query("set statement_timeout = 0");
    wire.send(query(ENDLESS));
    await untilSessions(db, "state = 'active'");
    wire.socket.destroy();
    await untilSessions(db, "state = 'active'", 0);
  });
});

test("settings are shown, changed and reported", async () => {
  const wire = await WireClient.to(server);
  expect(await wire.story(query("set application_name = 'mine'; show application_name"))).toEqual([
    "C SET",
    "T application_name:25",
    "D mine",
    "C SHOW",
    "S application_name=mine",
    "Z I",
  ]);
  expect(await wire.story(query("set client_encoding = latin1"))).toEqual(["E 22023", "Z I"]);
  expect(await wire.story(query("begin read only; let no = 1"))).toEqual(["C BEGIN", "E 25006", "Z E"]);
});

test("the catalog's tables can be queried like any other", async () => {
  const db = await server.connect();
  await db.query("create table listed (id int primary key, at date)");
  const columns = `select attname, format_type(atttypid, null), attnotnull from pg_catalog.pg_attribute a
    join pg_class c on c.oid = a.attrelid where c.oid = 'listed'::regclass order by attnum`;
  expect(await db.rows(columns)).toEqual([
    ["id", "bigint", true],
    ["at", "date", false],
  ]);
  expect(await db.value("select oid from pg_type where typname = 'geometry'")).toBe("16000");
});

test("a client of a later version is told which one this is", async () => {
  const wire = await WireClient.open(server);
  wire.send(startup("terzo", (3 << 16) + 2, "_pq_.new", "1"));
  expect((await wire.through("R")).map(told)).toEqual(["v", "R"]);
  wire.socket.destroy();
});

test("damaged messages end only their own connection", async () => {
  const db = await server.connect();
  await db.query("create table kept (id int); begin; insert into kept values (1)");
  const sound = [
    query("select 1; select 'two'"),
    parse("select $1::int, $2", "s", [20, 1007]),
    bind({
      statement: "s",
      values: [Buffer.alloc(8), Buffer.from("0000000100000000000000170000000100000001000000040000002a", "hex")],
      formats: [1],
    }),
    describe("P"),
    execute("", 1),
    message("C", Buffer.from("S"), "s"),
    SYNC,
    query("copy (select 1) to stdout"),
  ];
  let state = Number(process.env.FUZZ_SEED ?? 1);
  const below = (bound) => {
    state = (state * 48_271) % 0x7fffffff;
    return state % bound;
  };
  for (let round = 0; round < effort(100, 3000); round++) {
    const isEarly = round % 4 === 0;
    const wire = await (isEarly ? WireClient.open(server) : WireClient.to(server));
    const bytes = Buffer.concat(
      isEarly ? [startup(), message("p", "SCRAM-SHA-256", int32(9), Buffer.from("n,,n=,r=x")), ...sound] : sound,
    );
    for (let faults = 1 + below(3); faults > 0; faults--)
      bytes[below(isEarly ? 60 : bytes.length)] = [0, 255, below(256)][below(3)];
    wire.socket.end(Buffer.concat([bytes, message("X")]));
    expect((await wire.through("")).map(told)).not.toContain("E XX000");
    // An idle writer would be cut off.
    if (round % 50 === 0) await db.query("select 1");
  }
  await db.query("commit");
  expect(await db.rows("select * from kept")).toEqual([["1"]]);
  expect(server.output.stderr).toBe("");
});

test("a message past the limit is refused before it has arrived", async () => {
  const [wire, stranger] = [await WireClient.to(server), await WireClient.open(server)];
  expect(await wire.story(Buffer.from("Q"), int32(2 ** 27))).toEqual(["E 08P01"]);
  expect(await stranger.story(int32(20_000))).toEqual(["E 08P01"]);
});
