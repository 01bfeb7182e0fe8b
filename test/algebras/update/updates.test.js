import { afterAll, beforeEach, expect, test } from "vitest";
import { openSession } from "../../support/session.js";

const db = await openSession({ memory: 4 << 20 });
afterAll(() => db.close());

const numbers = (count) => `intstream(1, ${count}) namedtransformstream[N]`;
const contents = async (name = "r") => (await db.plain(name)).map(({ N }) => N);
beforeEach(() => db.run(`let_ r = ${numbers(4)} consume;\nlet_ i = r createbtree[N];`));

test.each([
  ["r feed r insert count", [1, 2, 3, 4, 1, 2, 3, 4]],
  ["r feed r insert head[1] count", [1, 2, 3, 4, 1]],
  ["r feed r deletedirect head[2] count", [3, 4]],
  ["r feed r deletesearch head[1] count", [2, 3, 4]],
  ["r feed r updatedirect[N: .N * 10] head[2] count", [10, 20, 3, 4]],
  ["r feed r feed concat r updatedirect[N: .N * 10] count", [100, 200, 300, 400]],
  ["r feed head[2] r updatesearch[N: .N + 1] count", [3, 3, 3, 4]],
  ["i r rightrange[2] r updatedirect[N: .N + 5] i updatebtree[N] count", [1, 7, 8, 9]],
  [`${numbers(3)} loopsel[r inserttuple[0 - .N]] count`, [1, 2, 3, 4, -1, -2, -3]],
  [`${numbers(2)} filterinsert[.N > 1, r] count`, [1, 2, 3, 4, 1]],
  ["r deletebyid[[const tid value undefined]] count", [1, 2, 3, 4]],
])("%s leaves %j", async (query, expected) => {
  await db.query(query);
  expect(await contents()).toEqual(expected);
});

test("a tid that comes twice in one batch is deleted once, and updated twice in relation and index", async () => {
  const twice = "intstream(1, 2) transformstream projectextend[; Id: int2tid(2)]";
  await db.query(`${twice} r updatebyid2[Id; N: ..N * 10] consume feed i updatebtree[N] count`);
  expect(await contents("i r rightrange[0] consume")).toEqual([1, 3, 4, 200]);
  expect(await db.plain(`${twice} r deletebyid4[Id] count`)).toBe(1);
});

test("ids are never used again, and outlast the rewriting of a relation", async () => {
  await db.run("query r feed filter[.N # 3] r deletedirect count;\nquery r inserttuple[9] count;");
  expect(await db.plain("r feed addid consume")).toEqual([
    { N: 3, TID: 3 },
    { N: 9, TID: 5 },
  ]);
});

test("changes larger than memory keep relation and index in step", async () => {
  await db.query(`${numbers(150_000)} r insert i insertbtree[N] count`);
  await db.query("r feed filter[(.N mod 7) = 0] r updatedirect[N: 0 - .N] i updatebtree[N] count");
  await db.query("r feed filter[(.N mod 3) = 0] r deletedirect i deletebtree[N] count");
  expect(await db.plain("r feed count")).toBe(100_003);
  expect(await db.plain("(i r leftrange[999999]) = (r feed sort)")).toBe(true);
  expect(await db.plain("i leftrangeS[999999] count")).toBe(100_003);
});

test.each([
  [`${numbers(2)} r deletedirect count`, "no tuple ids"],
  ["r feed r updatedirect[N: 1, N: 2] count", "changed twice"],
  ["r inserttuple[1, 2] count", "expected values for N"],
  ["r feed r r insertsave count", "expected rel(tuple([N: int, TID: tid]))"],
  ["SEC2COMMANDS clear", "read-only"],
])("%s is refused", (query, message) => expect(db.query(query)).rejects.toThrow(message));

test("sample chooses distinct tuples evenly, in order, and repeats for a seed", async () => {
  await db.command(`let_ r = ${numbers(40_000)} consume`);
  const chosen = await contents("r sample[10, 0.05, 7] consume");
  expect(chosen.length).toBe(2000);
  expect(chosen.every((n, at) => at === 0 || chosen[at - 1] < n)).toBe(true);
  expect(Math.abs(chosen[1000] - 20_000)).toBeLessThan(2000);
  expect(await contents("r sample[10, 0.05, 7] consume")).toEqual(chosen);
});
