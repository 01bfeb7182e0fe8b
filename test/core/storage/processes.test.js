import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";
import fc from "fast-check";
import { afterEach, beforeEach, expect, test } from "vitest";
import { runs } from "../../support/effort.js";
import { openSession } from "../../support/session.js";
import { TERZO } from "../../support/terzo.js";

let home;
beforeEach(() => {
  home = mkdtempSync(join(tmpdir(), "terzo-test-"));
});
afterEach(() => rmSync(home, { recursive: true }));

async function inSession(work) {
  const db = await openSession({ home });
  try {
    return await work(db);
  } finally {
    await db.close();
  }
}

function argumentsFor(commands, ...flags) {
  const script = join(home, "script.sec");
  writeFileSync(script, ["open database test", ...commands, ""].join(";\n"));
  return [TERZO, "run", "--home", home, "--format", "nested", ...flags, script];
}

/** Resolves once the process has printed its first result. `printed` goes on growing. */
async function start(commands) {
  const child = spawn(process.execPath, argumentsFor(commands), { stdio: ["ignore", "pipe", "inherit"] });
  const closed = once(child, "close");
  const printed = [];
  const lines = createInterface(child.stdout).on("line", (line) => printed.push(line));
  await Promise.race([once(lines, "line"), closed]);
  return {
    pid: child.pid,
    printed,
    async kill() {
      child.kill("SIGKILL");
      expect((await closed)[1]).toBe("SIGKILL");
    },
  };
}

/** With a column that cannot be compressed. */
const numbers = (count) => `intstream(1, ${count}) namedtransformstream[N] extend[Noise: sin(.N)]`;
const dataFiles = () => readdirSync(join(home, "databases", "TEST", "data"));

test("a writer killed at any point leaves the state before or after a command, whole", async () => {
  await inSession((db) =>
    db.run(`let ledger = ${numbers(0)} consume;
      let journal = ledger createinsertrel;
      let tree = ledger createbtree[N];
      let marks = ${numbers(20_000)} extend[Mark: 0] consume;`),
  );
  const round = [
    `query ifthenelse((${numbers(500)} ledger journal insertsave tree insertbtree[N] count) > 0, ledger count, 0)`,
    "update marks := marks feed replaceAttr[Mark: .Mark + 1] consume",
    `query (marks feed marks updatedirect[Mark: .Mark + 1] count) * 0`,
  ];
  for (const delay of fc.sample(fc.noBias(fc.nat(250)), { seed: 3, numRuns: runs(15) })) {
    const writer = await start(["query ledger count", ...Array(2000).fill(round).flat()]);
    await sleep(delay);
    await writer.kill();
    await inSession(async ({ plain }) => {
      const rows = await plain("ledger count");
      expect(await plain("ledger feed sum[N]")).toBe((rows / 500) * 125_250);
      expect([await plain("journal feed count"), await plain("tree ledger rightrange[0] count")]).toEqual([rows, rows]);
      expect(await plain("marks feed project[Mark] rdup count")).toBe(1);
      expect(await plain("marks feed count")).toBe(20_000);
      // A result is printed before its commit, so only the last one printed may be lost.
      const shown = Math.max(...writer.printed.map((line) => Number(/\d+/.exec(line))));
      expect(rows).toBeGreaterThanOrEqual(shown - 500);
    });
  }
  await inSession((db) => db.run("delete ledger;\ndelete journal;\ndelete tree;\ndelete marks;"));
  expect(dataFiles()).toEqual([]);
});

test("a second process is told who holds the database, until that one is killed", async () => {
  await inSession((db) => db.command("let n = 1"));
  const holder = await start(["query n", "while TRUE do let_ m = 2 endwhile"]);
  const second = await openSession({ home, database: null });
  try {
    await expect(second.command("open database test")).rejects.toThrow(`held by process ${holder.pid}`);
    await expect(second.command("delete database test")).rejects.toThrow(`held by process ${holder.pid}`);
    await second.run("create database other;\nopen database other;\nclose database;");
  } finally {
    await holder.kill();
  }
  await second.command("open database test");
  expect(await second.plain("n")).toBe(1);
  await second.close();
});

// The system refuses a write past the limit on a file's size as it refuses one to a full disk.
test.each([
  ["a segment", `query ${numbers(1_000_000)} r insert count`],
  ["a spill file", `update r := ${numbers(3_000_000)} sortby[N desc] filter[.N < 9] consume`],
  ["the catalog", `{{ begin transaction | query r clear | ${manyObjects()} | commit transaction }}`],
])("a disk that has no room for %s fails the command and changes nothing", async (_, command) => {
  await inSession((db) => db.command(`let r = ${numbers(3)} consume`));
  const args = argumentsFor([command, "let after = r count"], "--keep-going", "--memory", "16M");
  const { status, stderr } = spawnSync("sh", ["-c", 'ulimit -f 1000; exec "$@"', "sh", process.execPath, ...args]);
  expect(`${stderr}`).toMatch(/error: cannot write/);
  expect([status, dataFiles()]).toEqual([1, []]);
  await inSession(async (db) => expect([await db.plain("r count"), await db.plain("after")]).toEqual([3, 3]));
});

/** Relations small enough to lie in the catalog. */
function manyObjects() {
  return Array.from({ length: 40 }, (_, at) => `let o${at} = ${numbers(5000)} consume`).join(" | ");
}
