import { readdirSync } from "node:fs";
import { join } from "node:path";
import { setImmediate as tick } from "node:timers/promises";
import fc from "fast-check";
import { afterEach, beforeEach, expect, test } from "vitest";
import { algebra } from "../../../core/index.ts";
import { translateSql } from "../../../optimizer/command.ts";
import { runs } from "../../support/effort.js";
import { delaying, halfRead } from "../../support/paused.js";
import { openSession } from "../../support/session.js";

/** Changes a relation without declaring effects. */
const sneak = {
  name: "sneak",
  signature: "rel -> int",
  help: "Empties a relation.",
  example: ["1", "1"],
  bind(call) {
    const { get } = call.arity(1)[0].table();
    return { type: "int", run: () => get().clear() ?? 0 };
  },
};

const later = delaying();
const translate = (text, context) => later.translate(text) ?? translateSql(text, context);
let writer;
let a;
let b;
beforeEach(async () => {
  // With so little memory, the cache cannot hide a file that has gone.
  writer = await openSession({ memory: 1 << 20, algebras: [algebra({ name: "Sneak", operators: [sneak] })] });
  [a, b] = [await openSession({ beside: writer, translate }), await openSession({ beside: writer, translate })];
});
afterEach(async () => {
  for (const session of [a, b, writer]) await session.close();
});

const numbers = (from, to) => `intstream(${from}, ${to}) namedtransformstream[N]`;
const range = (from, to) => Array.from({ length: to - from + 1 }, (_, i) => from + i);
const total = (values) => values.reduce((sum, value) => sum + Number(value), 0);
const files = () => readdirSync(join(writer.home, "databases", "TEST", "data"));

async function isWaiting(promise) {
  const waiting = Symbol();
  return (await Promise.race([promise, tick(waiting)])) === waiting;
}

test("half-read results keep their rows while a third session updates, deletes and commits", async () => {
  await writer.command(`let r = ${numbers(1, 50_000)} extend[Noise: sin(.N)] consume`);
  const original = files();
  const finishA = await halfRead(a, "query r");
  await writer.run(
    `query r feed r updatedirect[N: .N + 1] count;\nquery r feed filter[.N > 40000] r deletedirect count;`,
  );
  const finishB = await halfRead(b, "query r");
  await writer.run(`delete r;\nlet r = ${numbers(7, 7)} consume;`);

  expect(original).not.toEqual([]);
  expect(files()).toEqual(expect.arrayContaining(original));
  expect((await finishA()).map(([n]) => n).join()).toBe(range(1, 50_000).join());
  expect(await a.plain("r")).toEqual([{ N: 7 }]);
  expect((await finishB()).map(([n]) => n).join()).toBe(range(2, 40_000).join());
  expect(files()).toEqual([]);
});

test("a snapshot has objects and types that it had not looked at before they went", async () => {
  await writer.run(`let r = ${numbers(1, 30_000)} consume;\nlet i = r createbtree[N];\nlet x = 5;\ntype t = int;`);
  await a.command("close database");
  await b.command("close database");
  await writer.run("close database;\nopen database test;");
  await a.command("open database test");
  const finish = await later.start(a.command, "(i r range[10, 12] sum[N]) + x + [const t value 100]");
  const finishNew = later.start(a.command, "y");
  await writer.run("delete i;\ndelete r;\nchangename x to y;\nlet x = 6;\ndelete type t;");
  expect((await finish()).plain).toBe(138);
  expect((await (await finishNew)()).plain).toBe(5);
  expect(files()).toEqual([]);
});

test("writers take turns in order, readers do not wait, and a transaction sees its own changes", async () => {
  await writer.run(`let x = 1;\nlet r = ${numbers(1, 1)} consume;\nbegin transaction;\nupdate x := 2;`);
  expect([await writer.plain("x"), await a.plain("x")]).toEqual([2, 1]);
  expect(await a.plain("r feed printstream count")).toBe(1);

  const doubling = a.command("update x := x * 10");
  const inserting = b.plain(`${numbers("x", "x")} printstream r insert count`);
  expect([await isWaiting(doubling), await isWaiting(inserting), b.printed]).toEqual([true, true, []]);
  await writer.command("commit transaction");
  await Promise.all([doubling, inserting]);
  expect(await writer.plain("r")).toEqual([{ N: 1 }, { N: 20 }]);
  expect(b.printed).toHaveLength(1);
});

test("a wait can be cancelled, and the turn passes on however its holder ends", async () => {
  await writer.run("let x = 1;\nbegin transaction;\nupdate x := 100;");
  const [cancelled, patient] = [a.command("update x := 7"), b.command("update x := x + 1")];
  await tick();
  a.cancel.set();
  await expect(cancelled).rejects.toThrow(/cancelled/);
  a.cancel.clear();
  await writer.session.close();
  await patient;
  await expect(b.command("let x = 3")).rejects.toThrow(/exists already/);
  await a.command("update x := x + 1");
  expect(await b.plain("x")).toBe(3);
});

test("an operator that writes without saying so cannot overwrite another session's change", async () => {
  await writer.run(`let r = ${numbers(1, 2)} consume;\nbegin transaction;\nquery ${numbers(3, 3)} r insert count;`);
  await expect(a.query("sneak(r)")).rejects.toThrow(/another session has written to TEST/);
  await writer.command("commit transaction");
  expect(await a.plain("r count")).toBe(3);
  await a.query("sneak(r)");
  expect(await writer.plain("r count")).toBe(0);
});

test("a cached SQL plan follows the commits of other sessions", async () => {
  const count = async () => Object.values((await a.command("select count(*) from r where n = 5")).plain[0])[0];
  await writer.run(`let r = ${numbers(1, 20_000)} consume;\nlet r_N = r createbtree[N];`);
  expect([await count(), await count()]).toEqual([1, 1]);
  await writer.run(`begin transaction;\nquery ${numbers(5, 5)} r insert count;`);
  expect(await count()).toBe(1);
  // The index is now behind the relation.
  await writer.command("commit transaction");
  expect(await count()).toBe(2);
  await writer.run(`delete r_N;\nlet_ r = ${numbers(1, 3)} projectextend[; M: 0, N: 5] consume;`);
  expect(await count()).toBe(3);
});

test("a database that another session has open is neither deleted nor restored", async () => {
  const dump = join(writer.home, "dump");
  await a.run(`save database to '${dump}';\nlet x = 1;\nclose database;`);
  await b.command("close database");
  await expect(a.command("delete database test")).rejects.toThrow(/open in another session, so it cannot be deleted/);
  await expect(a.command(`restore database test from '${dump}'`)).rejects.toThrow(/so it cannot be restored/);
  expect(await writer.plain("x")).toBe(1);
  await writer.command("close database");
  await a.command("delete database test");
  expect(a.session.databaseNames()).toEqual([]);
});

test("in any order of reads and writes, each reader sees one commit and no file is left", async () => {
  const name = fc.constantFrom("p", "q");
  const step = fc.oneof(
    fc.record({
      does: fc.constantFrom("replace", "insert", "remove", "shift"),
      name,
      size: fc.constantFrom(3, 20_000),
    }),
    fc.record({ does: fc.constantFrom("begin", "commit", "abort", "swap") }),
    fc.record({ does: fc.constant("read"), reader: fc.nat(1) }),
  );
  const SUMS = "((p feed sum[N]) * 3) + (q feed sum[N])";
  const sums = ({ p, q }) => total(p) * 3 + total(q);
  const writes = {
    replace: (r, size) => [`let_ ${r} = ${numbers(1, size)} consume`, () => range(1, size)],
    insert: (r, size) => [`query ${numbers(1, size)} ${r} insert count`, (rows) => rows.concat(range(1, size))],
    remove: (r) => [`query ${r} feed filter[.N > 900] ${r} deletedirect count`, (rows) => rows.filter((n) => n <= 900)],
    shift: (r) => [`query ${r} feed ${r} updatedirect[N: .N + 1] count`, (rows) => rows.map((n) => n + 1)],
  };

  async function play(steps) {
    await writer.run(`let p = ${numbers(1, 20_000)} consume;\nlet q = p;`);
    let committed = { p: range(1, 20_000), q: range(1, 20_000) };
    let own = committed;
    const reading = [];
    const finish = async (reader) => {
      const { resume, expected } = reading[reader] ?? {};
      reading[reader] = undefined;
      if (resume) expect((await resume()).plain).toBe(expected);
    };
    try {
      for (const { does, name, size, reader } of steps) {
        if (does === "read") {
          await finish(reader);
          reading[reader] = { resume: await later.start([a, b][reader].command, SUMS), expected: sums(committed) };
        } else if (does === "swap") {
          await writer.run("changename p to t;\nchangename q to p;\nchangename t to q;");
          own = { p: own.q, q: own.p };
        } else if (does in writes) {
          const [command, change] = writes[does](name, size);
          await writer.command(command);
          own = { ...own, [name]: change(own[name]) };
        } else if ((does === "begin") !== writer.session.inTransaction) {
          await writer.command(`${does} transaction`);
          if (does === "abort") own = committed;
        }
        if (!writer.session.inTransaction) committed = own;
        expect(await writer.plain(SUMS)).toBe(sums(own));
      }
    } finally {
      if (writer.session.inTransaction) await writer.command("abort transaction");
      await writer.run("delete p;\ndelete q;");
      await Promise.all([finish(0), finish(1)]);
    }
    expect(files()).toEqual([]);
  }

  await fc.assert(fc.asyncProperty(fc.array(step, { minLength: 14, maxLength: 20 }), play), {
    seed: 1,
    numRuns: runs(30),
  });
});
