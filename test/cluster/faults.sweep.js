import { existsSync, readdirSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { damage, defineNums, eventually, isRunning, Master } from "../support/cluster.js";
import { workFolder } from "../support/terzo.js";

const FAULTS = ["--algebra", fileURLToPath(new URL("fixtures/faults.mjs", import.meta.url))];
const ROWS = 120_000;
const TOTAL = (ROWS * (ROWS + 1)) / 2;

let master;

beforeAll(async () => {
  master = await Master.start({ servers: 2, flags: FAULTS, env: { TERZO_PATIENCE_MS: "1000" } });
  await master.run(defineNums(ROWS), "let once = nums feed spread[; No, TRUE;]");
  await master.run("let twice = nums feed spread[2; No, TRUE;]", "let rels = once hadoopMap[; . consume]");
});
afterAll(() => master.remove());

const attemptsOfLastJob = () => master.number("SEC2JOBS feed tail[1] extract[Attempts]");

describe.each(["SIGKILL", "SIGSTOP"])("%s", (signal) => {
  // Without a server, the process that computes the row strikes itself.
  test.each([
    ["spread", 1, "nums feed STRIKE spread[; No, TRUE;] collect[] sum[No]"],
    ["map", undefined, "rels hadoopMap[DLF; . feed STRIKE] collect[] sum[No]"],
    [
      "shuffle",
      undefined,
      "twice hadoopMap[DLF, FALSE; . extend[K: randint(9)] STRIKE] hadoopReduce[K, DLF, 3; .] collect[] sum[No]",
    ],
    ["reduce", 2, "once hadoopReduce[Tag, 2; . STRIKE consume] hadoopMap[DLF; . feed] collect[] sum[No]"],
    ["collect", 2, "once hadoopMap[DLF; .] collect[] STRIKE sum[No]"],
  ])("during %s leaves the answer right", async (_, server, query) => {
    const order = join(master.folder, "order");
    const pids = await master.pids();
    writeFileSync(order, JSON.stringify({ signal, pid: pids[server - 1] }));
    expect(await master.number(query.replace("STRIKE", `filter[strike(.No, '${order}')]`))).toBe(TOTAL);
    expect(existsSync(order)).toBe(false);
    await eventually(async () => (await master.pids()).some((pid) => !pids.includes(pid)));
  });
});

test("a task that kills every server it runs on is given up after four attempts", async () => {
  const log = join(master.folder, "crashes");
  const error = await master.error(`query once hadoopMap[; . filter[(.No = 2) and crash(.No, '${log}')] count]`);
  expect(error).toMatch(/lost 4 times.*data server 1/);
  expect(readFileSync(log, "utf8").trim().split("\n")).toHaveLength(4);
});

test("a user's error names its server and is not tried again", async () => {
  await master.pids();
  const query = `once hadoopMap[DLF; . filter[.No = 7] extend[Big: .No * 9007199254740991]] collect[] sum[Big]`;
  expect(await master.error(`query ${query}`)).toMatch(/^on data server 2: /);
  expect(await attemptsOfLastJob()).toBe(2);
});

/** Makes an flist, and gives its files on the server. */
async function newPieces(command, server) {
  const before = master.pieces(server);
  await master.run(command);
  return master.pieces(server).filter((path) => path.includes("/kept/") && !before.includes(path));
}

describe.each([
  ["damaged", (path) => damage(path, 0.5)],
  ["missing", (path) => rmSync(path)],
])("a %s piece", (cause, spoil) => {
  const reads = (name) => [`${name} collect[] sum[No]`, `${name} hadoopReduce[Tag, DLF; .] collect[] sum[No]`];

  test("is read from its copy", async () => {
    (await newPieces(`let two_${cause} = nums feed spread[2; No, TRUE;]`, 1)).forEach(spoil);
    for (const query of reads(`two_${cause}`)) expect(await master.number(query)).toBe(TOTAL);
  });

  test("without a copy is named, with its server", async () => {
    const [file] = await newPieces(`let one_${cause} = nums feed spread[; No, TRUE;]`, 2);
    const [object] = await newPieces(`let rel_${cause} = once hadoopMap[; . consume]`, 2);
    const message = (path) => `piece ${path.split("/").at(-1)} cannot be read: it is ${cause} on data server 2`;
    [file, object].forEach(spoil);
    for (const query of reads(`one_${cause}`)) expect(await master.error(`query ${query}`)).toBe(message(file));
    expect(await master.error(`query rel_${cause} hadoopMap[; . feed sum[No]]`)).toBe(message(object));
  });
});

test("an intermediate result that is lost is computed again", async () => {
  const [order, [, pid]] = [join(master.folder, "order"), await master.pids()];
  // The master stops at its first rows, so that the result of server 2 can be taken away before it is read.
  writeFileSync(order, JSON.stringify({ signal: "SIGSTOP" }));
  const answer = master.number(
    `once hadoopMap[DLF; . extend[R: randint(9)]] collect[] filter[strike(.No + (0 * .R), '${order}')] sum[No]`,
  );
  await eventually(() => !existsSync(order) && /\) T /.test(readFileSync(`/proc/${master.child.pid}/stat`, "utf8")));
  for (const path of master.pieces(2)) if (path.includes("/temp/")) rmSync(path, { force: true });
  master.child.kill("SIGCONT");
  expect(await answer).toBe(TOTAL);
  expect([await attemptsOfLastJob(), isRunning(pid)]).toEqual([3, true]);
});

test("a server that cannot be started again is stood in for by copies, but not for its objects", async () => {
  const [pid] = await master.pids();
  const idFile = join(master.home, "servers", "1", "node.json");
  renameSync(idFile, `${idFile}.away`);
  writeFileSync(idFile, "nonsense");
  process.kill(pid, "SIGKILL");
  const perRow = "twice hadoopMap[DLF; .] hadoopMap[DLF; . count feed namedtransformstream[Cnt]]";
  expect(await master.number(`${perRow} collect[1] extract[Cnt]`)).toBe(ROWS / 2);
  expect(await master.number("twice hadoopReduce[Grp, DLF, 4; .] collect[] sum[No]")).toBe(TOTAL);
  expect(await master.error("query rels hadoopMap[; . count]")).toMatch(/data server 1 cannot be reached/);
  expect(await master.error("query once collect[] count")).toMatch(/data server 1 cannot be reached/);
  renameSync(`${idFile}.away`, idFile);
  await master.pids();
  expect(await master.number("once collect[] sum[No]")).toBe(TOTAL);
});

test.each([
  ["SIGINT", 130],
  ["SIGKILL", null],
])("%s of the master in mid-job leaves no server, and the database as it was", async (signal, status) => {
  const folder = workFolder();
  const job = `let stuck = intstream(1, 9) namedtransformstream[No] spread[; No, TRUE;] hadoopMap[; . filter[hang(.No, '${folder.path}')] consume]`;
  const { child, done } = folder.start(
    "run",
    "-e",
    `create database d;\nopen database d;\n${job};`,
    "--servers",
    "2",
    ...FAULTS,
  );
  const hanging = () =>
    readdirSync(folder.path)
      .flatMap((name) => /^hanging-(\d+)/.exec(name)?.[1] ?? [])
      .map(Number);
  await eventually(() => hanging().length === 2);
  child.kill(signal);
  expect((await done).status).toBe(status);
  await eventually(() => !hanging().some(isRunning));

  const next = await Master.start({ servers: 2, folder: folder.path });
  expect(await next.error("query stuck")).toMatch(/stuck/);
  await next.pids();
  await next.stop();
  expect(next.pieces()).toEqual([]);
});
