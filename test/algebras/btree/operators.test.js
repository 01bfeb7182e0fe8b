import { afterAll, describe, expect, test } from "vitest";
import { isCurrent } from "../../../algebras/relational/index.ts";
import { openSession } from "../../support/session.js";

const db = await openSession({ memory: 4 << 20 });
afterAll(() => db.close());

const NONE = "[const int value undefined]";
await db.run(`
  let r = intstream(1, 200000) namedtransformstream[No]
    extend[Key: ifthenelse((.No mod 100) = 0, ${NONE}, (.No * 7919) mod 50021)] consume;
  let tree = r createbtree[Key];
  let table = r createhash[Key];
  let probes = intstream(1, 30000) namedtransformstream[I]
    extend[P: ifthenelse((.I mod 9) = 0, ${NONE}, (.I * 31) mod 60000)] consume;
  query r deletebyid[int2tid(1)] count;`);

test("a tree built from more than fits in memory gives the defined keys in order", async () => {
  expect(await db.plain("tree r rightrange[0] = (r feed filter[isdefined(.Key)] sortby[Key, No])")).toBe(true);
});

describe("joins through an index agree with a hash join", () => {
  const expected = (order) => `(probes feed r feed hashjoin[P, Key] sortby[${order}])`;
  test.each([
    ["probes feed tree r indexjoin[.P]", "I, No"],
    ["probes feed table r indexjoin[.P]", "I, No"],
    ["probes feed loopjoin[tree r exactmatch[.P] head[99]]", "I, No"],
    ["probes feed sortby[P] tree r hybridmergejoin[P]", "No, I"],
    ["probes feed tree r hybridmergejoin[P]", "No, I"],
  ])("%s", async (plan, order) => {
    expect(await db.plain(`(${plan}) = ${expected(order)}`)).toBe(true);
  });

  test("and a loopjoin of exact matches becomes one", async () => {
    const plan = "probes feed loopjoin[table r exactmatch[.P + 0]]";
    expect((await db.command(`explain query ${plan} count`)).plain).toContain("indexjoin");
    expect(await db.plain(`(${plan}) = ${expected("I, No")}`)).toBe(true);
  });
});

describe("an index knows whether it is current", () => {
  test.each([
    ["s createbtree[A]", [], true],
    ["s feed addid sortby[A] createhash[A]", [], true],
    ["s feed addid filter[.A > 1] createbtree[A]", [], false],
    ["s createbtree[B]", [], false],
    ["s createbtree[A]", ["s inserttuple[4, 4] count"], false],
    ["s createbtree[A]", ["s inserttuple[4, 4] i insertbtree[A] count"], true],
    [
      "s createhash[A]",
      ["s feed s updatedirect[A: 1] i updatehash[A] count", "s feed s deletedirect i deletehash[A] count"],
      true,
    ],
    ["s createbtree[A]", ["s inserttuple[4, 4] i insertbtree[B] count"], false],
    ["s createbtree[A]", ["s inserttuple[4, 4] i deletebtree[A] count"], false],
    ["s createbtree[A]", ["s feed s insert filter[.A > 1] i insertbtree[A] count"], false],
    ["s createbtree[A]", ["s inserttuple[4, 4] count", "s inserttuple[5, 5] i insertbtree[A] count"], false],
  ])("%s, then %j: %s", async (creation, queries, current) => {
    await db.run(`let_ s = intstream(1, 3) namedtransformstream[A] extend[B: 0] consume;\nlet_ i = ${creation};`);
    for (const query of queries) await db.query(query);
    await db.run("close database;\nopen database test;");
    const { objects } = db.context;
    expect(isCurrent(objects.valueOf("i"), objects.valueOf("s"), "A")).toBe(current);
  });
});

test.each([
  ["r feed addid extend[P: makepoint(1, 2)] createbtree[P]", "point cannot be a key"],
  ["r feed createbtree[Key]", "exactly one attribute of type tid"],
  ["tree probes exactmatch[1] count", "expected rel(tuple([No: int, Key: int]))"],
  ["table r range[1, 2] count", "expected a B-tree"],
])("%s is refused", (query, message) => expect(db.query(query)).rejects.toThrow(message));
