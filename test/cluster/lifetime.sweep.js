import { existsSync, readdirSync, readFileSync, renameSync, statSync } from "node:fs";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { expect, onTestFinished, test } from "vitest";
import { defineNums, eventually, filesIn, isRunning, Master } from "../support/cluster.js";
import { effort, IS_SWEEP } from "../support/effort.js";
import { workFolder } from "../support/terzo.js";

const hasProc = existsSync("/proc/self/status");
const megabytes = (pid, field) =>
  Number(new RegExp(`${field}:\\s*(\\d+)`).exec(readFileSync(`/proc/${pid}/status`, "utf8"))[1]) / 1024;
const openFiles = (pid) => readdirSync(`/proc/${pid}/fd`).length;

async function start(options) {
  const master = await Master.start(options);
  onTestFinished(() => master.remove());
  return master;
}

const keptPieces = (master) => master.pieces().filter((path) => path.includes("/kept/"));

test("stored flists outlive their master, but only on the servers that they were made on", async () => {
  const first = await start({ servers: 2 });
  await first.run(
    defineNums(100),
    "let files = nums feed spread[; No, TRUE;]",
    "let rels = files hadoopMap[; . consume]",
  );
  await first.run(
    "let index = rels hadoopMap[; . createbtree[No]]",
    "let later = files hadoopMap[DLF, FALSE; . nums feed {n} hashjoin[No, No_n]]",
  );
  const pids = await first.pids();
  const [, socket] = /ipc:\/\/([^']*)/.exec(await first.run("query SEC2SERVERS feed extract[Address]"));
  expect(statSync(dirname(socket)).mode & 0o777).toBe(0o700);
  await first.stop();
  expect([pids.some(isRunning), existsSync(dirname(socket))]).toEqual([false, false]);

  const more = await start({ servers: 3, folder: first.folder });
  expect(await more.number("files collect[] sum[No]")).toBe(5050);
  expect(await more.number("index hadoopMap[DLF; . para(rels) range[10, 12]] collect[] sum[No]")).toBe(33);
  expect(await more.number("later hadoopReduce[Grp, DLF; .] collect[] sum[No_n]")).toBe(5050);
  await more.stop();

  const fewer = await start({ servers: 1, folder: first.folder });
  expect(await fewer.error("query files collect[] count")).toMatch(
    /files was made on 2 data servers and needs data server 2 /,
  );
  await fewer.stop();

  const alone = ["run", "-e", "open database d;\nquery rels hadoopMap[; . count];", "--home", first.home];
  expect((await workFolder().terzo(...alone)).stderr).toMatch(/needs data server 1 .*, data server 2 .*--servers 2/s);

  renameSync(join(first.home, "servers", "1"), join(first.folder, "elsewhere"));
  const other = await start({ servers: 2, folder: first.folder });
  expect(await other.error("query rels hadoopMap[; . count]")).toMatch(/needs data server 1 \(id \w+\)/);
});

test("pieces go when nothing refers to them, and scripts' files stay", async () => {
  const master = await start({ servers: 2 });
  await master.run(defineNums(100), `let a = nums feed spread["Part"; No, TRUE;]`, "let b = a", "delete a");
  await master.run(`query hadoopMapAll(nums feed fconsume["mine", '';;]) count`);
  const locations = "[const rel(tuple([R: int, S: int, C: int, P: text])) value ((1 1 1 ''))]";
  await master.run(`let adopted = nums feed createFList["Part", ${locations}, DLF, TRUE]`);
  await master.run("begin transaction", "delete b", "let c = nums feed spread[; No;]", "abort transaction");
  expect(await master.number("b collect[] count")).toBe(100);

  await master.run("delete b");
  expect([keptPieces(master).length, await master.number("adopted collect[] count")]).toEqual([1, 50]);
  await master.stop();

  const next = await start({ servers: 2, folder: master.folder });
  await next.run("close database", "delete database d", "create database e", "open database e");
  expect(next.pieces()).toEqual([]);
  expect(filesIn(join(next.home, "servers")).filter((path) => path.includes("/aliases/"))).toEqual([]);
  expect(await next.number(`"mine" ffeed[''; 2; 2, 2, 1] count`)).toBe(100);
});

const JOBS = effort(60, 1000);

test.runIf(hasProc)(`after ${JOBS} jobs, memory, open files and disk use are where they were`, async () => {
  const master = await start({ servers: 2 });
  await master.run(defineNums(200), "let files = nums feed spread[; No, TRUE;]");
  const jobs = (count) =>
    Promise.all(
      Array.from({ length: count / 2 }, (_, i) =>
        master.attempt(
          `query files hadoopMap[; . filter[.No > ${i % 100}] consume] hadoopReduce[Grp, DLF; . feed] collect[] count`,
        ),
      ),
    );
  await jobs(effort(20, 100));
  const pids = await master.pids();
  await eventually(() => master.pieces().length === 2);
  const measure = () => ({
    disk: master.diskUse(),
    files: pids.map(openFiles),
    memory: pids.map((pid) => megabytes(pid, "VmRSS")),
  });
  const before = measure();
  expect((await jobs(JOBS)).map(({ result }) => result)).toEqual(
    Array.from({ length: JOBS / 2 }, (_, i) => `(int ${200 - (i % 100)})`),
  );
  await eventually(() => master.pieces().length === 2);
  const after = measure();
  expect([after.disk, after.files]).toEqual([before.disk, before.files]);
  // The garbage collector's young generation grows to its full size meanwhile.
  for (const i of [0, 1]) expect(after.memory[i] - before.memory[i]).toBeLessThan(64);
});

test.runIf(hasProc && IS_SWEEP)("a shuffle of ten times the budget stays within it, with a slow receiver", async () => {
  const [budget, rows] = [32, 2_500_000];
  const faults = fileURLToPath(new URL("fixtures/faults.mjs", import.meta.url));
  const master = await start({ servers: 2, flags: ["--memory", `${budget}M`, "--algebra", faults] });
  const reals = Array.from({ length: 32 }, (_, i) => `X${i}`);
  const shuffle = (count) =>
    master.number(`seeds hadoopMap[DLF, FALSE; . extendstream[No: intstream(1, ${count / 2})] extend[${reals.map((name) => `${name}: .No * 0.5`)}]]
      hadoopReduce[No, DLF; . filter[dawdle(.No) and (.X0 = .X1) and ((${reals.reduce((sum, name) => `(${sum} + ${name.replace("X", ".X")})`, "0")}) > 0)] count feed namedtransformstream[Cnt]]
      collect[] sum[Cnt]`);
  await master.run("let seeds = intstream(1, 2) namedtransformstream[Seed] spread[; Seed, TRUE;]");
  await shuffle(rows / 10);
  const pids = await master.pids();
  const before = pids.map((pid) => megabytes(pid, "VmHWM"));
  expect(await shuffle(rows)).toBe(rows);
  const shuffled = `SEC2TASKS feed filter[(.Job = 2) and (.Stage = "shuffle")] min[BytesOut]`;
  expect(await master.number(shuffled)).toBeGreaterThan(10 * budget * 1e6);
  // V8 lets 64 MB of dead buffers gather before it collects them.
  for (const i of [0, 1]) expect(megabytes(pids[i], "VmHWM") - before[i]).toBeLessThan(budget + 64);
});
