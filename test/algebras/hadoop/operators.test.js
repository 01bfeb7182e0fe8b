import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, expect, test } from "vitest";
import { hadoopAlgebra } from "../../../algebras/hadoop/index.ts";
import { defineNums, filesIn, Master } from "../../support/cluster.js";

let master;

beforeAll(async () => {
  master = await Master.start({ servers: 3, flags: ["--memory", "8M"] });
  await master.run(
    defineNums(600),
    "let files = nums feed spread[; No, TRUE;]",
    "let rels = files hadoopMap[; . consume]",
  );
  await master.run(
    "let none = nums feed head[0] spread[; No, TRUE;]",
    "let first = nums feed head[1] spread[; No, TRUE;] hadoopMap[; . consume]",
  );
  await master.run("let limit = 590", "let isHigh = fun(n: int) n > limit", "let byNo = nums createbtree[No]");
  await master.run("let few = nums feed head[10] createbloom[No, 10, 0.000001]");
});
afterAll(() => master.remove());

test.each(hadoopAlgebra.operators.map(({ name, example }) => [name, ...example]))(
  "the example of %s holds",
  async (_, expression, value) => {
    expect((await master.run(`query ${expression}`)).replace(/^\(\w+ (.*)\)$/, "$1")).toBe(value);
  },
);

test.each([
  ["a stored function", "files hadoopMap[DLF; . filter[isHigh(.No)]] collect[] count", 10],
  ["a relation", "files hadoopMap[DLF; . nums feed {n} hashjoin[No, No_n]] collect[] sum[Grp_n]", 1800],
  [
    "an index with its relation",
    "files hadoopMap[DLF; . loopsel[byNo nums exactmatch[.No]]] collect[] sum[No]",
    180300,
  ],
  ["a Bloom filter", "files hadoopMap[DLF; . filter[few maycontain .No]] collect[] count", 10],
  [
    "a relation that the query made",
    "files collect[] filter[.No < 4] consume within[fun(s: ANY) rels hadoopMap[DLF; . feed s feed {b} hashjoin[No, No_b]] collect[] count]",
    3,
  ],
  ["a temporary relation", "nums feed head[5] tconsume within[fun(s: ANY) hadoopMapAll(s count) sum[Result]]", 15],
  [
    "an flist that the query made",
    "files hadoopMap[DLF; . filter[.No < 4]] within[fun(f: ANY) f hadoopMap[DLF; . para(f) {p} product] collect[] sum[No_p]]",
    18,
  ],
  [
    "an attribute of an outer tuple",
    "nums feed head[3] extend[Cnt: fun(t: TUPLE) files hadoopMap[DLF; . filter[.No <= attr(t, No)]] collect[] count] sum[Cnt]",
    6,
  ],
  [
    "files of all servers, many times over",
    "files hadoopMap[DLF; . filter[.No < 7] loopsel[para(files) head[250]]] collect[] count",
    1500,
  ],
])("a job's function can use %s", async (_, expression, expected) => {
  expect(await master.number(expression)).toBe(expected);
});

test.each([
  [
    "a reduce runs where one side is empty",
    "files none hadoopReduce2[No, No, DLF, 5; . .. concat] collect[] count",
    600,
  ],
  [
    "a relation in a reduce is the bucket",
    "rels hadoopReduce[Grp, DLF, 7; . count feed namedtransformstream[Cnt]] collect[] max[Cnt]",
    86,
  ],
  [
    "tuple ids in a reduce are the bucket's",
    "rels hadoopReduce[Grp, DLF, 1; . feed extend[Id: tupleid(.)] project[Id] sort rdup] collect[] count",
    600,
  ],
  [
    "hadoopMap2 takes an absent relation to be empty",
    "rels first hadoopMap2[DLF; . feed .. feed concat] collect[] count",
    601,
  ],
  ["fewer tasks than servers lose no rows", "files hadoopMap[DLF, 1; .] collect[] count", 600],
  [
    "a reused name leaves the older flist alone",
    `nums feed spread["Same"; No;] within[fun(old: ANY) (nums feed head[1] spread["Same"; No;] collect[] count) + (old collect[] count)]`,
    601,
  ],
  [
    "a named result is complete, whatever the query reads",
    `ifthenelse((files hadoopMap["Whole", DLF; .] collect[] count) > 0, nums feed createFList["Whole", [const rel(tuple([R: int, S: int, C: int, P: text])) value ((1 1 1 ''))], DLF, TRUE] collect[] max[Grp], 0)`,
    6,
  ],
  [
    "an int and a string key may be paired",
    "files files hadoopReduce2[Tag, No, DLF, 1; . .. head[1] {b} product] collect[] count",
    600,
  ],
])("%s", async (_, expression, expected) => {
  expect(await master.number(expression)).toBe(expected);
});

test.each([
  ["files hadoopMap[; . filter[TRUE]]", /stream cannot be kept as an object/],
  ["files hadoopMap[DLF, FALSE; .] collect[] count", /unexecuted map/],
  [
    "files hadoopMap[DLF; . para(first) feed concat] collect[] count",
    /on data server [13]: para\(first\) has no object/,
  ],
  ["files hadoopMap[DLF; files collect[]]", /collect runs on the master/],
  ["files hadoopMap[DLF; . nums insert]", /insert would change a relation/],
  ["para(files) count", /only in the function of a job/],
  ["files nums feed spread[; No, 4, TRUE;] hadoopMap2[DLF; .]", /not partitioned alike/],
  ["files files hadoopMap[DLF; . extend[R: .No * 1.0]] hadoopReduce2[No, R, DLF; .]", /int and real keys/],
  ["files hadoopReduce[No, DLF, 0; .]", /number of tasks/],
  ["nums feed spread[0; No;]", /copies must be at least 1/],
  [
    "intstream(1, 3000000) namedtransformstream[No] consume within[fun(big: ANY) hadoopMapAll(big feed sum[No]) count]",
    /^big has 11\.\d+MB, too much to send/,
  ],
  [`ifthenelse(nums feed fconsume["gap", '', 1;;], "gap" ffeed['', 2;;] count, 0)`, /the master has no file gap_2/],
  [`spreadFiles("../escape", '')`, /not a plain file name/],
])("%s is refused", async (expression, message) => {
  expect(await master.error(`query ${expression}`)).toMatch(message);
});

test("names and paths stay inside the folder of their server", async () => {
  const outside = join(master.folder, "outside");
  mkdirSync(outside);
  for (const [name, path] of [
    ["../../../outside/a", ""],
    ["a", outside],
    ["a", "../../outside"],
    ["..", ""],
  ]) {
    await master.run(`query nums feed head[${name.length + path.length}] fconsume["${name}", '${path}', 4; 2; 2, 3]`);
    expect(await master.number(`"${name}" ffeed['${path}', 4; 2; 0, 2, 1] count`)).toBe(name.length + path.length);
  }
  expect(filesIn(outside)).toEqual([]);
});

test("spreadFiles gives each server its file to import", async () => {
  for (const i of [0, 1, 2]) writeFileSync(join(master.folder, `chunk_${i}`), `No\n${10 ** i}\n`);
  expect(await master.run(`query spreadFiles("chunk", '')`)).toBe("(bool TRUE)");
  const load = `[const rel(tuple([No: int])) value ()] csvimport['chunk', 1, ""] sum[No]`;
  expect(await master.number(`hadoopMapAll(${load}) extend[W: .Result * .DS] sum[W]`)).toBe(321);
});

test("the system tables show skew, and only the attributes that are read are shuffled", async () => {
  const shuffled = async (attribute) => {
    await master.run(`query files hadoopReduce[Grp, DLF, 2; .] collect[] max[${attribute}]`);
    await master.run("update limit := SEC2JOBS feed max[Job]");
    return master.number(`SEC2TASKS feed filter[(.Job = limit) and (.Stage = "shuffle")] sum[BytesOut]`);
  };
  expect(await shuffled("No")).toBeLessThan(await shuffled("Tag"));
  const reduces = `query SEC2TASKS feed filter[(.Job = limit) and (.Stage = "reduce")] project[Server, RowsIn, Attempts] consume`;
  expect(await master.run(reduces)).toMatch(/\(\(1 342 1\) \(2 258 1\)\)\)$/);
});

test("an flist's list form shows the matrix", async () => {
  const list = await master.run(`query nums feed filter[.Grp < 2] spread["Shown", 2; Grp, 3; No, 2]`);
  expect(list).toContain(`((1 (1 2) '') (2 (1 2) '') ()) 3 2 2 TRUE 2 ())`);
});

test("a name that one query borrowed is the stored flist's again afterwards", async () => {
  await master.run(`let owner = nums feed spread["Lent"; No, 1, TRUE;]`);
  const borrowing = master.run(`query nums feed head[2] spread["Lent"; No, 1, TRUE;] collect[] count`);
  expect(await master.number(`"Lent" ffeed['', 1, 1;; 1, 1, 1] count`)).toBe(600);
  expect(await borrowing).toBe("(int 2)");
});
