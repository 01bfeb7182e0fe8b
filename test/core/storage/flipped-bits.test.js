import { existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { algebra, UserError } from "../../../core/index.ts";
import { unpackHome } from "../../release/scenarios.js";
import { effort } from "../../support/effort.js";
import { flippedBits } from "../../support/fuzzing.js";
import { openSession } from "../../support/session.js";
import { workFolder } from "../../support/terzo.js";

/** Keeps its numbers in both kinds of blob: one that is read whole, and one that is read in parts. */
const samples = {
  name: "samples",
  help: "Numbers.",
  example: "samples",
  checkParameters() {},
  fromList: (list) => Float64Array.from(list),
  toList: (numbers) => [...numbers],
  persistence: {
    save(numbers, _type, { store }) {
      const [bytes, writer] = [new Uint8Array(numbers.buffer), store.blobWriter()];
      const data = [writer.append(bytes.subarray(0, 800)), writer.append(bytes.subarray(800))];
      return { data, blobs: [store.blob(bytes), writer.finish()] };
    },
    load: ({ data, blobs: [whole, parts] }) =>
      [whole.content(), ...data.map((extent) => parts.verified(extent))].flatMap((bytes) => [
        ...new Float64Array(bytes.buffer, bytes.byteOffset, bytes.length / 8),
      ]),
  },
};
const algebras = [algebra({ name: "SamplesAlgebra", constructors: [samples] })];

async function inSession(home, database, work) {
  const db = await openSession({ home, algebras, database: null });
  try {
    await db.command(`open database ${database}`);
    return await work(db);
  } finally {
    await db.close();
  }
}

test.each([
  [
    "a relation, a B-tree and an R-tree",
    `let r = intstream(1, 9000) namedtransformstream[N] extend[X: .N / 7, S: num2string(.N mod 9)] consume;
    query r feed filter[.N < 9] r updatedirect[X: 0.5] count;
    query r deletebyid[int2tid(77)] count;
    let tree = r createbtree[N];
    let boxes = r feed addid extend[P: makepoint(.N, 1)] bulkloadrtree[P];`,
    `(r feed filter[.S # "3"] sum[X]) + (tree r rightrange[0] sum[N])
    + (boxes windowintersectsS[rectangle2(0, 5000, 0, 2)] count)`,
  ],
  [
    "a hash index",
    `let r = intstream(1, 9000) namedtransformstream[N] consume;
    let keys = r createhash[N];
    delete r;`,
    "intstream(1, 9000) namedtransformstream[N] extend[P: .N * tid2int(keys exactmatchS[.N] extract[id])] sum[P]",
  ],
  ["a plug-in's value", `let v = [const samples value (${Array.from({ length: 9000 }, (_, n) => n).join(" ")})];`, "v"],
])(
  "a flipped bit in a file of %s gives the same answer or names the file, and no file goes",
  async (_, script, query) => {
    const home = workFolder().path;
    const first = await openSession({ home, algebras });
    await first.run(script);
    await first.close();
    const answer = () => inSession(home, "test", async (db) => (await db.query(query)).value);
    const expected = await answer();
    const folder = join(home, "databases", "TEST");
    const paths = [join(folder, "catalog"), ...readdirSync(join(folder, "data")).map((id) => join(folder, "data", id))];
    expect(paths.length).toBeGreaterThan(1);
    let noticed = 0;
    for (const path of paths) {
      for (const _bit of flippedBits(path, effort(6, 60))) {
        const found = await answer().catch((error) => error);
        if (found instanceof UserError) noticed++;
        if (found instanceof UserError) expect(found.message).toContain(path);
        else expect(found).toBe(expected);
        expect(paths.filter(existsSync)).toEqual(paths);
      }
    }
    expect(noticed).toBeGreaterThan(0);
  },
);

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
