import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, expect, test } from "vitest";
import { UserError } from "../../core/index.ts";
import { Folder } from "../../psfs/folder.ts";
import { defineNums, Master } from "../support/cluster.js";
import { effort } from "../support/effort.js";
import { flippedBits, SEED } from "../support/fuzzing.js";
import { workFolder } from "../support/terzo.js";

const SPREAD = "nums feed spread[; No, TRUE;]";
const TOTAL = "extend[All: .No * (.Grp + length(.Tag))] sum[All]";

let master;

beforeAll(async () => {
  master = await Master.start({ servers: 2 });
  await master.run(defineNums(20_000));
});
afterAll(() => master.remove());

/** A server keeps what it has read, so each bit is flipped in a new flist. Gives the answer before, and the reports after. */
async function afterFlips(flist, query) {
  const expected = await master.run(`let_ f = ${flist}`, `query ${query}`);
  const reports = [];
  for (let turn = 0; turn < effort(4, 30); turn++) {
    const before = master.pieces(2);
    await master.run(`let_ f = ${flist}`);
    const pieces = master.pieces(2).filter((path) => path.includes("/kept/") && !before.includes(path));
    for (const _bit of flippedBits(pieces[turn % pieces.length], 1, 1000 * SEED + turn)) {
      reports.push(await master.attempt(`query ${query}`));
    }
  }
  return { expected, reports };
}

test.each([
  ["tuples that are collected", SPREAD, `f collect[] ${TOTAL}`],
  ["tuples that are shuffled", SPREAD, `f hadoopReduce[Tag, DLF; .] collect[] ${TOTAL}`],
  ["a relation", `${SPREAD} hadoopMap[; . consume]`, `f hadoopMap[DLF; . feed] collect[] ${TOTAL}`],
  [
    "an index",
    `${SPREAD} hadoopMap[; . consume createbtree[No]]`,
    "f hadoopMap[DLF; . rightrangeS[0]] collect[] extend[N: tid2int(.Id)] sum[N]",
  ],
])("a flipped bit in a piece with %s gives the same answer or names the server", async (_, flist, query) => {
  const { expected, reports } = await afterFlips(flist, query);
  for (const report of reports) {
    expect(report).toMatchObject(
      report.ok ? { result: expected } : { error: expect.stringMatching(/damaged on data server 2/) },
    );
    expect(report.internal).toBeUndefined();
  }
  expect(reports.some(({ ok }) => !ok)).toBe(true);
});

test("a flipped bit in a piece that has a copy gives the same answer", async () => {
  const { expected, reports } = await afterFlips(
    "nums feed spread[2; No, TRUE;]",
    `f hadoopMap[DLF; .] collect[] ${TOTAL}`,
  );
  for (const report of reports) expect(report).toMatchObject({ ok: true, result: expected });
});

test("a flipped bit in node.json gives the same id or names the file", () => {
  const { path } = workFolder();
  const [id, file] = [new Folder(path).readId(), join(path, "node.json")];
  for (const _bit of flippedBits(file, effort(300, 1500))) {
    let found;
    try {
      found = new Folder(path).readId();
    } catch (error) {
      found = error;
    }
    if (found instanceof UserError) expect(found.message).toContain(file);
    else expect(found).toBe(id);
  }
});

test("another id in the node.json of the master or of a server is reported, and costs no piece", async () => {
  const { path, run, terzo } = workFolder();
  await run(`${defineNums(100)};\nlet f = ${SPREAD}`, "--servers", "1");
  const count = () => terzo("run", "--servers", "1", "-e", "open database d", "-e", "query f collect[] count");
  for (const folder of ["psfs", "servers/1"]) {
    const file = join(path, "home", folder, "node.json");
    const sound = readFileSync(file, "utf8");
    writeFileSync(
      file,
      sound.replace(/(?<="id":")./, (digit) => (digit === "0" ? "1" : "0")),
    );
    expect(await count()).toMatchObject({ status: 1, stderr: expect.stringContaining(`${file} is damaged`) });
    writeFileSync(file, sound);
  }
  expect(await count()).toMatchObject({ status: 0, stdout: "100\n" });
});
