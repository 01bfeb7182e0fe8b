import { mkdtempSync, readdirSync, readFileSync, rmSync, truncateSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterEach, beforeEach, describe, expect, test } from "vitest";
import { MemorySink, memorySource, readValue, writeValue } from "../../../core/host.ts";
import { algebra } from "../../../core/index.ts";
import { pair } from "../../algebras/relational/random-batches.js";
import { openSession } from "../../support/session.js";

let home;
let db;
const reopen = async (options) => {
  await db?.close();
  db = await openSession({ home, memory: 4 << 20, ...options });
};
beforeEach(() => {
  home = mkdtempSync(join(tmpdir(), "terzo-test-"));
  db = undefined;
  return reopen();
});
afterEach(async () => {
  await db.close();
  rmSync(home, { recursive: true });
});

const numbers = (count) => `intstream(1, ${count}) namedtransformstream[N]`;
/** Too large for the catalog, even when compressed. */
const LARGE = `${numbers(100_000)} extend[Noise: sin(.N)] consume`;
const folder = (...parts) => join(home, "databases", "TEST", ...parts);
const files = () => readdirSync(folder("data")).map((name) => folder("data", name));

test("a value of every type survives reopening", async () => {
  const { registry } = db.context;
  const constants = registry.algebras.flatMap(({ types = [] }) =>
    types.flatMap(({ name, example }) => [
      `[const ${name} value ${example}]`,
      `[const ${name} value undefined]`,
      `[const rel(tuple([A: ${name}])) value ((${example}) (undefined))]`,
    ]),
  );
  constants.push("[const tuple([A: int, B: text]) value (1 'b')]", 'fun(n: int) (n * 0.5) > length("x")');
  const expected = [];
  for (const [at, constant] of constants.entries()) {
    expected.push((await db.query(constant)).list);
    await db.command(`let v${at} = ${constant}`);
  }
  await reopen();
  for (const at of constants.keys()) expect((await db.query(`v${at}`)).list).toBe(expected[at]);
});

test("a relation and its index travel as bytes, and can be committed at the other end", async () => {
  await db.run(`let r = ${LARGE};\nlet i = r createbtree[N];\nquery r deletebyid[int2tid(5)] count;`);
  const { context } = db;
  const types = ["r", "i"].map((name) => context.objects.typeOf(name));
  const [table, index] = ["r", "i"].map((name, at) => {
    const sink = new MemorySink();
    writeValue(sink, types[at], context.objects.valueOf(name), context);
    return readValue(memorySource(sink.bytes(), name), types[at], context);
  });
  const constant = (name, type, value) => ({
    name,
    signature: "",
    help: "",
    example: ["", ""],
    bind: () => ({ type, run: () => value }),
  });
  const operators = [constant("sentRelation", types[0], table), constant("sentIndex", types[1], index)];
  await reopen({ algebras: [algebra({ name: "Sent", operators })] });
  await db.run("delete r;\ndelete i;\nlet r = sentRelation();\nlet i = sentIndex();");
  await reopen();
  expect(await db.plain("i r range[4, 6] sum[N]")).toBe(10);
});

describe("files", () => {
  test("are shared by copies, which do not share updates, and go with the last one", async () => {
    await db.run(`let a = ${LARGE};\nlet b = a;\nchangename a to c;\nquery b inserttuple[0, 0.0] count;`);
    await reopen();
    expect([files().length, await db.plain("c count"), await db.plain("b count")]).toEqual([1, 100_000, 100_001]);
    await db.command("delete c");
    expect([files().length, await db.plain("b feed max[N]")]).toEqual([1, 100_000]);
    await db.command("update b := b feed head[1] consume");
    expect(files()).toEqual([]);
  });

  test("of queries, failed commands and aborted transactions are removed", async () => {
    await db.query(`${LARGE} feed sortby[N desc] consume count`);
    await expect(db.command(`let a = ${LARGE} feed extend[M: 1] addid consume`)).rejects.toThrow("no tuple ids");
    expect(files()).toEqual([]);
    await db.run(`begin transaction;\nlet a = ${LARGE};\nquery 1;`);
    expect([await db.plain("a feed max[N]"), files().length]).toEqual([100_000, 1]);
    await db.command("abort transaction");
    expect(files()).toEqual([]);
  });

  test("that nothing refers to are removed on opening", async () => {
    writeFileSync(folder("data", "left-by-a-crash"), "x");
    await reopen();
    expect(files()).toEqual([]);
  });
});

describe("changes in place", () => {
  const state = async () => [await db.plain("r count"), await db.plain("i rightrangeS[0] count")];
  const INSERT = "r inserttuple[7] i insertbtree[N]";
  beforeEach(() => db.run(`let r = ${numbers(3)} consume;\nlet i = r createbtree[N];`));

  test("are undone when a later operator of the command throws", async () => {
    await expect(db.query(`${INSERT} tids count`)).rejects.toThrow("no tuple ids");
    expect(await state()).toEqual([3, 3]);
  });

  test("follow the transaction, in which a failed command undoes only itself", async () => {
    await db.run(`begin transaction;\nquery ${INSERT} count;`);
    await expect(db.query(`${INSERT} tids count`)).rejects.toThrow();
    expect(await state()).toEqual([4, 4]);
    await db.command("abort transaction");
    expect(await state()).toEqual([3, 3]);
    await db.run(`begin transaction;\nquery ${INSERT} count;\nquery ${INSERT} count;\ncommit transaction;`);
    await reopen();
    expect(await state()).toEqual([5, 5]);
  });

  test("give way to an assignment in the same command", async () => {
    await db.command("update r := r inserttuple[7] project[N] consume");
    await reopen();
    expect(await db.plain("r")).toEqual([{ N: 7 }]);
  });
});

test("an object whose algebra is not loaded is named with it, and kept", async () => {
  const algebras = [algebra({ name: "PairAlgebra", types: [pair] })];
  await reopen({ algebras });
  await db.run(`let r = ${numbers(30_000)} extend[P: [const pair value (1 2)]] consume;\nlet i = r createhash[P];`);
  await reopen();
  await expect(db.query("r count")).rejects.toThrow("the object r needs the algebra PairAlgebra");
  expect((await db.command("list objects")).list).toContain("pair");
  await db.run("changename r to s;\nlet other = 1;");
  await reopen({ algebras });
  expect(await db.plain("i s exactmatch[[const pair value (1 2)]] count")).toBe(30_000);
});

describe("damage", () => {
  const flip = (path, position) => {
    const bytes = readFileSync(path);
    for (const at of position(bytes)) bytes[at] ^= 0x10;
    writeFileSync(path, bytes);
  };
  const everywhere = (text) => (bytes) => Array.from(bytes.toString("latin1").matchAll(text), ({ index }) => index);

  test.each([
    ["a changed byte", (path) => flip(path, (bytes) => [bytes.length >> 1]), "is damaged"],
    ["a cut", (path) => truncateSync(path, 70_000), "is damaged"],
    ["a removal", (path) => rmSync(path), "is missing"],
  ])("by %s names file and object, and leaves the database usable", async (_, harm, words) => {
    await db.run(`let r = ${LARGE};\nlet n = 1;`);
    const [path] = files();
    harm(path);
    await reopen();
    await expect(db.query("r feed sum[Noise]")).rejects.toThrow(`the file ${path} of r ${words}`);
    await db.command("delete r");
    expect([await db.plain("n"), files()]).toEqual([1, []]);
  });

  test("to an index page is reported", async () => {
    await db.command(`let i = ${LARGE} createbtree[N]`);
    flip(files()[0], (bytes) => [bytes.length >> 1]);
    await reopen();
    await expect(db.query("i rightrangeS[0] count")).rejects.toThrow("of i is damaged");
  });

  test("in the catalog harms one object, whose files stay until it is removed", async () => {
    await db.run(`let r = ${numbers(100_000)} extend[Telltale: sin(.N)] consume;\nlet s = "needle";\nlet n = 1;`);
    await db.command("close database");
    flip(folder("catalog"), everywhere(/Telltale|needle/g));
    await reopen();
    await expect(db.query("r count")).rejects.toThrow(/object:r in .* is damaged/);
    await expect(db.query("s")).rejects.toThrow("is damaged");
    expect([await db.plain("n"), files().length]).toEqual([1, 1]);
    await db.command("kill r");
    await reopen();
    expect(files()).toEqual([]);
  });

  test.each([
    ["missing", (path) => rmSync(path)],
    ["empty", (path) => truncateSync(path, 0)],
    ["cut short", (path) => truncateSync(path, 4700)],
    ["overwritten", (path) => writeFileSync(path, "x".repeat(50_000))],
  ])("that leaves the catalog %s keeps the database closed, and its files", async (_, harm) => {
    await db.run(`let r = ${LARGE};\nclose database;`);
    harm(folder("catalog"));
    await expect(db.command("open database test")).rejects.toThrow(/catalog is (missing|damaged)/);
    expect(files().length).toBe(1);
    await db.command("delete database test");
  });
});

test("a second session of the same process is refused until the first lets go", async () => {
  const second = await openSession({ home, database: null });
  await expect(second.command("open database test")).rejects.toThrow("held by another session");
  await db.command("close database");
  await second.command("open database test");
  await second.close();
});
