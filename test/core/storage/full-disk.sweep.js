// The home lies on a small file system in memory, which a file of zeros fills up.

import { execFileSync, spawnSync } from "node:child_process";
import { mkdirSync, rmSync, statfsSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { workFolder } from "../../support/terzo.js";

const PAGE = 4096;
const FULL = /no space|disk is full/i;

/** A home with the database d, whose `leave` fills the disk but for so many bytes. */
async function smallDisk(skip) {
  const { path, run, terzo } = workFolder();
  const home = join(path, "home");
  mkdirSync(home);
  const { status } = spawnSync("mount", ["-t", "tmpfs", "-o", "size=8m", "tmpfs", home]);
  skip(status !== 0, "only root on Linux can mount a tmpfs");
  onTestFinished(() => execFileSync("umount", ["--lazy", home]));
  // The noise keeps the rows from being compressed to nothing.
  await run(`let nums = intstream(1, 20000) ts[No: ., Noise: sin(. * 1.0)] consume;
    let small = 1;
    let spare = nums feed head[15000] consume`);
  const filler = join(home, "filler");
  return {
    terzo,
    inDatabase: (commands, ...args) =>
      terzo("run", "--format", "csv", "-e", "open database d", ...commands.flatMap((text) => ["-e", text]), ...args),
    free: () => rmSync(filler, { force: true }),
    leave(bytes) {
      const { bavail, bsize } = statfsSync(home);
      writeFileSync(filler, Buffer.alloc(bavail * bsize - bytes));
    },
  };
}

function expectRefusal({ status, stderr }) {
  expect(stderr).toMatch(FULL);
  expect(stderr).not.toContain("internal error");
  expect(status).toBe(1);
}

test.for([0, 12 * PAGE])("with %i bytes free, a write names the cause and changes nothing", async (bytes, { skip }) => {
  const { inDatabase, leave, free } = await smallDisk(skip);
  const state = () => inDatabase(["list objects", "query nums feed sum[No]"]);
  const before = await state();
  for (const [command, ...args] of [
    ["let copy = nums feed extend[X: .No / 3] consume"],
    ["query nums feed nums insert count"],
    ["let index = nums createbtree[Noise]"],
    ["query intstream(1, 900000) ts[N: 0 - .] sortby[N] addcounter[C, 1] sum[C]", "--memory", "1M"],
    ["let parts = nums feed spread[; No, TRUE;]", "--servers", "1"],
  ]) {
    leave(bytes);
    expectRefusal(await inDatabase([command], ...args));
    expect(await state()).toEqual(before);
    free();
  }
  expect(await inDatabase(["let copy = nums feed consume", "query copy count"])).toMatchObject({
    status: 0,
    stdout: "20000\n",
  });
});

test("on a full disk no database is created, but objects and databases can be deleted", async ({ skip }) => {
  const { terzo, inDatabase, leave, free } = await smallDisk(skip);
  leave(0);
  expectRefusal(await terzo("run", "-e", "create database e"));
  expect((await terzo("run", "--format", "csv", "-e", "list databases")).stdout).not.toMatch(/^E$/m);
  expect(await inDatabase(["delete small", "delete spare", "query nums count"])).toMatchObject({
    status: 0,
    stdout: "20000\n",
  });
  free();
  leave(0);
  expect(await terzo("run", "-e", "delete database d", "-e", "create database e")).toMatchObject({
    status: 0,
    stderr: "",
  });
});
