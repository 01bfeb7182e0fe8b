import { existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { UserError } from "../../../core/index.ts";
import { unpackHome } from "../../release/scenarios.js";
import { effort } from "../../support/effort.js";
import { openSession } from "../../support/session.js";
import { workFolder } from "../../support/terzo.js";

async function inSession(home, database, work) {
  const db = await openSession({ home, database: null });
  try {
    await db.command(`open database ${database}`);
    return await work(db);
  } finally {
    await db.close();
  }
}

test("a flipped bit in any file of a database gives the same answer or names the file, and no file goes", async () => {
  const home = workFolder().path;
  const first = await openSession({ home });
  await first.run(`let r = intstream(1, 9000) namedtransformstream[N] extend[X: .N / 7, S: num2string(.N mod 9)] consume;
    query r feed filter[.N < 9] r updatedirect[X: 0.5] count;
    query r deletebyid[int2tid(77)] count;
    let tree = r createbtree[N];
    let boxes = r feed addid extend[P: makepoint(.N, 1)] bulkloadrtree[P];`);
  await first.close();
  const query = `(r feed filter[.S # "3"] sum[X]) + (tree r rightrange[0] sum[N])
    + (boxes windowintersectsS[rectangle2(0, 5000, 0, 2)] count)`;
  const answer = () => inSession(home, "test", (db) => db.plain(query));
  const expected = await answer();
  const folder = join(home, "databases", "TEST");
  const paths = [join(folder, "catalog"), ...readdirSync(join(folder, "data")).map((id) => join(folder, "data", id))];
  let noticed = 0;
  for (const path of paths) {
    const bytes = readFileSync(path);
    // The plain generator favours both ends of the file, where the headers are.
    for (const bit of fc.sample(fc.nat(8 * bytes.length - 1), { seed: 1, numRuns: effort(6, 150) })) {
      const harmed = Buffer.from(bytes);
      harmed[bit >> 3] ^= 1 << (bit & 7);
      writeFileSync(path, harmed);
      const found = await answer().catch((error) => error);
      if (found instanceof UserError) noticed++;
      if (found instanceof UserError) expect(found.message).toContain(path);
      else expect(found).toBe(expected);
      expect(paths.filter(existsSync)).toEqual(paths);
    }
    writeFileSync(path, bytes);
  }
  expect(noticed).toBeGreaterThan(0);
});

test("reading leaves a database of the first release as it is, and a change keeps the files that it does not claim", async () => {
  const { path } = workFolder();
  unpackHome(path);
  const [home, folder] = [join(path, "home"), join(path, "home", "databases", "DUMPED")];
  const before = readFileSync(join(folder, "catalog"));
  writeFileSync(join(folder, "data", "stray"), "x");
  expect(await inSession(home, "dumped", (db) => db.plain("staff count"))).toBe(2);
  expect(readFileSync(join(folder, "catalog")).equals(before)).toBe(true);
  await inSession(home, "dumped", (db) => db.command("let n = 1"));
  expect(await inSession(home, "dumped", (db) => db.plain("n + (staff count)"))).toBe(3);
  expect(readdirSync(join(folder, "unclaimed"))).toEqual(["stray"]);
});

test("a flipped bit in a named file or in its type gives the same rows or names the file", async () => {
  const { path } = workFolder();
  const db = await openSession({ home: path });
  try {
    await db.query(`intstream(1, 3) namedtransformstream[No] fconsume["few", '';;]`);
    const read = () => db.plain(`"few" ffeed['';;] consume`);
    const expected = await read();
    for (const name of ["few_type", "few"]) {
      const file = join(path, "psfs", "files", name);
      const bytes = readFileSync(file);
      for (let at = 0; at < bytes.length; at += name === "few" ? effort(9, 1) : 1) {
        writeFileSync(
          file,
          bytes.map((byte, index) => (index === at ? byte ^ (1 << (at % 8)) : byte)),
        );
        const found = await read().catch((error) => error);
        if (found instanceof UserError) expect(found.message).toMatch(/few.* damaged/);
        else expect(found).toEqual(expected);
      }
      writeFileSync(file, bytes);
    }
  } finally {
    await db.close();
  }
});
