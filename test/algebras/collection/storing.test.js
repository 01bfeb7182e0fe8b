import { join } from "node:path";
import { expect, test } from "vitest";
import { operator } from "../../../core/index.ts";
import { heading, pair, sessionWith } from "../../support/plug-ins.js";

const STORED_FORMS = {
  "in list form": {},
  "as plain data": { toStored: ({ a, b }) => [a, b], fromStored: ([a, b]) => ({ a, b }) },
  packed: { packing: { width: 2, pack: ({ a, b }) => [a, b], unpack: (n, at) => ({ a: n[at], b: n[at + 1] }) } },
};

const OBJECTS = {
  v: ["vector(pair)", "((3 4) undefined (1 2))"],
  s: ["set(vector(pair))", "(() ((1 2)) ((1 2) (0 0)))"],
  a: ["array(pair)", "((3 4) undefined)"],
  r: ["array(rel(tuple([V: vector(pair), T: set(text)])))", "(((((1 2)) ('' 'a'))) () ((undefined (undefined))))"],
  n: ["vector(real)", "(-0.5 undefined 1.0)"],
};

test.each(Object.keys(STORED_FORMS))("collections of a type kept %s are stored and dumped", async (form) => {
  const db = await sessionWith({ types: [pair(STORED_FORMS[form])] });
  for (const [name, [type, value]] of Object.entries(OBJECTS))
    await db.command(`let ${name} = [const ${type} value ${value}]`);
  const dump = join(db.home, "dump");
  for (const script of [
    "close database;\nopen database test;",
    `save database to '${dump}';\nclose database;\nrestore database copy from '${dump}';`,
  ]) {
    await db.run(script);
    for (const [name, [, value]] of Object.entries(OBJECTS)) expect((await db.query(name)).value).toBe(value);
  }
});

test("a plug-in that gives a type by its name can give a vector", async () => {
  const same = operator({
    ...heading("same"),
    signature: "T -> T",
    bind: ({ args: [value] }) => ({ type: value.dataType().name, run: value.any() }),
  });
  const db = await sessionWith({ operators: [same] });
  expect((await db.query("same(create_vector(1))")).list).toBe("((vector int) (1))");
});

test("an array of large relations outlives them, and one of indexes is dumped without its value", async () => {
  const db = await sessionWith({}, { memory: 1 << 20 });
  await db.run(`
    let big = intstream(1, 100000) namedtransformstream[N] consume;
    let both = makearray(big, big);
    let parts = big feed extend[P: .N mod 3] distribute[P];
    let trees = parts loop[. createbtree[N]];
    delete big;\nclose database;\nopen database test;`);
  expect((await db.query("both loop[. feed sum[N]]")).value).toBe("(5000050000 5000050000)");
  expect((await db.query("parts loop[. feed extract[N]]")).value).toBe("(3 1 2)");
  expect(await db.plain("get(trees, 1) get(parts, 1) exactmatch[7] count")).toBe(1);
  await db.command(`save database to '${join(db.home, "dump")}'`);
  expect(db.warnings).toEqual([expect.stringContaining("trees is saved without its value")]);
});

test("a vector goes through a CSV file, and is an array for programs", async () => {
  const db = await sessionWith({});
  const path = join(db.home, "v.csv");
  await db.command(`let r = create_vector("a,b", "c") feed namedtransformstream[V] consume`);
  await db.query(`r feed csvexport['${path}', FALSE] count`);
  expect(await db.plain(`r csvimport['${path}', 0, "", ",", TRUE] consume`)).toEqual([{ V: ["a,b", "c"] }]);
});
