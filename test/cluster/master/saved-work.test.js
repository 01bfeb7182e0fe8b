import { existsSync, rmSync } from "node:fs";
import { basename, join } from "node:path";
import { afterAll, beforeAll, expect, test } from "vitest";
import { defineNums, eventually, Master } from "../../support/cluster.js";

const PLUG_IN = new URL("../fixtures/gate.mjs", import.meta.url).pathname;
let master;

beforeAll(async () => {
  master = await Master.start({ servers: 2, flags: ["--algebra", PLUG_IN] });
  await master.run(defineNums(9000), "let files = nums feed head[10] spread[; No, TRUE;]");
});
afterAll(() => master.remove());

const temporary = () => master.pieces().filter((path) => path.includes("/temp/"));
const temporaryIds = () => [...new Set(temporary().map((path) => basename(path)))];
const JOIN = "files hadoopMap[DLF; . nums feed {n} hashjoin[Grp, Grp_n]] collect[] sum[No_n]";

test("small jobs write no files", async () => {
  const gate = join(master.folder, "small");
  const job = "files hadoopReduce[Grp, DLF; . project[No]] hadoopMap[DLF; . filter[.No > 0]] collect[]";
  const running = master.number(`${job} consume feed filter[gate(.No, '${gate}')] sum[No]`);
  await eventually(() => existsSync(gate));
  expect(temporary()).toEqual([]);
  rmSync(gate);
  expect(await running).toBe(55);
});

test("a job starts while an earlier one that it does not need still runs", async () => {
  const [first, second] = ["first", "second"].map((name) => join(master.folder, name));
  const waiting = `meanwhile(files hadoopMap[DLF; . filter[gate(.No, '${first}')]])`;
  const other = `files hadoopMap[DLF; . filter[gate(.No - 1, '${second}')]]`;
  const running = master.number(`${waiting} within[fun(f: ANY) (${other} collect[] count) + (f collect[] count)]`);
  await eventually(() => existsSync(first) && existsSync(second));
  for (const gate of [first, second]) rmSync(gate);
  expect(await running).toBe(20);
});

test("the error of a job that ran meanwhile is the query's", async () => {
  const failing = "meanwhile(files hadoopMap[DLF; . extend[Big: 9007199254740991 * .No]])";
  const query = `query ${failing} within[fun(f: ANY) files hadoopMap[DLF; para(f) project[Big]] collect[] max[Big]]`;
  expect(await master.error(query)).toMatch(/^on data server \d/);
});

test("a reduce that another reduce reads writes its buckets at once, in the same job", async () => {
  const jobs = () => master.number("SEC2JOBS feed max[Job]");
  const before = await jobs();
  const twice = "files hadoopReduce[Grp, DLF, 3; . project[No, Tag]] hadoopReduce[Tag, DLF, 4; . project[No]]";
  const once = "files hadoopReduce[Tag, DLF; . filter[.No > 3]]";
  const join = "hadoopReduce2[No, No, DLF; . .. {b} hashjoin[No, No_b]] collect[] sum[No]";
  expect(await master.number(`${twice} ${once} ${join}`)).toBe(49);
  expect(await master.number(`files ${twice} ${join}`)).toBe(55);
  expect(await jobs()).toBe(before + 2);
});

test("a broadcast relation stays on the servers until it changes or the database is closed", async () => {
  const total = await master.number(JOIN);
  const sent = temporaryIds();
  expect(sent).toHaveLength(1);
  expect([await master.number(JOIN), temporaryIds()]).toEqual([total, sent]);

  await master.run("query nums feed head[1] nums insert count");
  expect(await master.number(JOIN)).toBe(total + 2);
  await master.run("close database", "open database d");
  expect(temporary()).toEqual([]);
});

test("so do rows that a query has computed, and a stored map may take them over", async () => {
  const map = (options) => `nums feed filter[.No > 5] consume within[fun(r: ANY)
    files hadoopMap[${options}; . r feed {n} hashjoin[No, No_n] project[No]]]`;
  for (let run = 0; run < 2; run++) expect(await master.number(`${map("DLF")} collect[] sum[No]`)).toBe(40);
  await eventually(() => temporaryIds().length === 1);
  await master.run(`let later = ${map("DLF, FALSE")}`, "close database", "open database d");
  expect(await master.number("later hadoopReduce[No, DLF; . project[No]] collect[] sum[No]")).toBe(40);
});

test("explain shows the exchanges between servers", async () => {
  const lines = await master.run(
    "explain query nums feed spread[; No, TRUE;] hadoopReduce[Grp, DLF; . head[1]] collect[] count",
  );
  expect(lines).toMatch(/spread => hash exchange to the servers on No.*between the servers on Grp.*collect => gather/s);
});
