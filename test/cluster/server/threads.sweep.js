import { afterAll, beforeAll, expect, test } from "vitest";
import { Batch } from "../../../core/index.ts";
import { RowDigest } from "../../../psfs/row-digest.ts";
import { damage, defineNums, Master } from "../../support/cluster.js";
import { openSession } from "../../support/session.js";

const ROWS = 6000;
const PLUG_IN = new URL("../fixtures/thread-ids.mjs", import.meta.url).pathname;
let master;

beforeAll(async () => {
  const flags = ["--threads", "3", "--algebra", PLUG_IN];
  master = await Master.start({ servers: 2, flags, env: { TERZO_TEST_MORSEL_ROWS: "50" } });
  await master.run(defineNums(ROWS), "let files = nums feed spread[; No, 6, TRUE;]");
  await master.run("let rels = files hadoopMap[; . consume]");
});
afterAll(() => master.remove());

test.each([
  ["files", "files hadoopMap[DLF; . STEPS]"],
  ["relations", "rels hadoopMap[DLF; . feed STEPS]"],
  ["buckets", "files hadoopReduce[Tag, DLF; . STEPS]"],
])("a task reads %s with several threads", async (_, job) => {
  const rows = `${job.replace("STEPS", "extend[Thread: threadof(.No)]")} collect[]`;
  expect(await master.number(`${rows} sum[No]`)).toBe((ROWS * (ROWS + 1)) / 2);
  expect(await master.number(`${rows} project[Thread] sort rdup count`)).toBeGreaterThan(1);
});

test("a program that runs again sees its new inputs", async () => {
  for (const least of [10, 5990]) {
    await master.run(`let least = ${least}`, `let above = fun(n: int) n > ${least}`);
    expect(await master.number("files hadoopMap[DLF; . filter[.No > least]] collect[] count")).toBe(ROWS - least);
    expect(await master.number("files hadoopMap[DLF; . filter[above(.No)]] collect[] count")).toBe(ROWS - least);
    await master.run("delete least", "delete above");
  }
});

test("a copy stands in for a piece that any thread finds damaged", async () => {
  const before = new Set(master.pieces());
  await master.run("let twice = intstream(1, 200000) namedtransformstream[No] spread[2; No, TRUE;]");
  for (const path of master.pieces(1).filter((each) => !before.has(each))) damage(path, 0.8);
  expect(await master.number("twice hadoopMap[DLF; . filter[.No > 5]] collect[] count")).toBe(199_995);
});

test("the digest of rows depends on their values and order, and not on the batches", async () => {
  const { context, close } = await openSession();
  const schema = context.registry.schemaOf([
    "tuple",
    [
      ["A", "int"],
      ["B", "string"],
      ["C", "real"],
    ],
  ]);
  const digestOf = (...parts) => {
    const digest = new RowDigest();
    for (const rows of parts) digest.add(Batch.ofRows(schema, rows));
    return digest.finish();
  };
  const [a, b, c] = [
    [0, "x", 0.5],
    [2 ** 40, "", undefined],
    [7, undefined, 1],
  ];
  expect(digestOf([a], [b, c])).toBe(digestOf([a, b, c]));
  const others = [
    [a, b, c],
    [b, a, c],
    [a, b],
    [a.with(0, undefined), b, c],
    [a, b.with(2, 0), c],
    [a, b, c.with(1, "")],
  ];
  expect(new Set(others.map((rows) => digestOf(rows))).size).toBe(others.length);
  await close();
});
