import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { openSession } from "../../support/session.js";

let session;
beforeAll(async () => {
  session = await openSession();
});
afterAll(() => session.close());

const numbers = (name, last) => `intstream(1, ${last}) namedtransformstream[${name}]`;
const relation = (attributes, rows) => `[const rel(tuple([${attributes}])) value (${rows})] feed`;
const values = (...elements) => `(${relation("V: int", elements.map((n) => `(${n})`).join(" "))} transformstream)`;
const explain = async (query) => (await session.command(`explain query ${query}`)).plain;
const elements = async (stream) => (await session.plain(`${stream} transformstream consume`)).map(({ Elem }) => Elem);

describe("rules", () => {
  test("sortby and head become topk", async () => {
    const query = `${numbers("A", 9)} sortby[A desc] head[2] consume`;
    expect(await explain(query)).toMatch(/topk\[2; A desc\]/);
    expect(await session.plain(query)).toEqual([{ A: 9 }, { A: 8 }]);
  });

  test("the equalities of a symmjoin become keys, and the rest stays a predicate", async () => {
    const query = `${numbers("A", 9)} ${numbers("B", 9)} symmjoin[(.A > 6) and (..B = .A)] count`;
    expect(await explain(query)).toMatch(/symmhashjoin\[A; B; .* > 6/);
    expect(await session.plain(query)).toBe(3);
  });

  test.each([
    ["string", '"a"', 2],
    ["text", "'a'", 1],
    ["instant", '"2020-01-01"', 1],
  ])("two undefined %s keys match in a hashed symmjoin as = says", async (type, value, count) => {
    const [left, right] = ["A", "B"].map((name) => relation(`${name}: ${type}`, `(${value}) (undefined)`));
    const query = `${left} ${right} symmjoin[.A = ..B] count`;
    expect(await explain(query)).toContain("symmhashjoin");
    expect(await session.plain(query)).toBe(count);
  });

  test.each([
    ["mixed types", `${numbers("A", 3)} ${relation("B: real", "(2.0)")} symmjoin[.A = ..B]`],
    [
      "a tolerance",
      `${relation("A: point", "((1 1))")} ${relation("B: point", "((1.000000001 1))")} symmjoin[.A = ..B]`,
    ],
    ["a volatile call", `${numbers("A", 1)} ${numbers("B", 2)} symmjoin[(.A = ..B) and (randint(5) < 5)]`],
  ])("a symmjoin with %s stays a nested loop", async (_, join) => {
    expect(await explain(`${join} count`)).not.toContain("symmhashjoin");
    expect(await session.plain(`${join} count`)).toBe(1);
  });
});

describe("hash joins adapt", () => {
  const nothing = numbers("B", 0);
  const descending = `${numbers("N", 5)} projectextend[; A: 70000 - (.N * 10000)]`;

  test("an empty table spares the other input, unless reading it shows", async () => {
    expect(await session.plain(`${numbers("A", 1e15)} ${nothing} hashjoin[A, B] count`)).toBe(0);
    await session.query(`${numbers("A", 2)} printstream ${nothing} hashjoin[A, B] count`);
    expect(session.printed.splice(0)).not.toEqual([]);
  });

  test("a small first stream keeps its order against a large second one", async () => {
    const rows = await session.plain(`${descending} ${numbers("B", 55_000)} leftouterjoin[A; B; TRUE] consume`);
    expect(rows.map(({ A }) => A)).toEqual([60_000, 50_000, 40_000, 30_000, 20_000]);
    expect(rows.map(({ B }) => B ?? 0)).toEqual([0, 50_000, 40_000, 30_000, 20_000]);
  });

  test.each([
    ["hybridhashjoin[A, B, 1]", 4],
    ["symmouterjoin[.A = ..B]", 55_001],
    ["rightantijoin[A; B; TRUE]", 54_996],
    ["injoin[A; B; TRUE; M] filter[.M]", 4],
  ])("%s is right when the first stream turns out to be small", async (join, count) => {
    expect(await session.plain(`${descending} ${numbers("B", 55_000)} ${join} count`)).toBe(count);
  });

  test("looking ahead does not raise the error of a row that head excludes", async () => {
    const failing = `${numbers("N", 99)} extend[A: ifthenelse(.N < 50, .N, .N * 9007199254740991)]`;
    const join = `${failing} ${numbers("B", 55_000)} hashjoin[A, B]`;
    expect(await session.plain(`${join} head[3] sum[B]`)).toBe(6);
    await expect(session.query(`${join} sum[B]`)).rejects.toThrow(/overflow|range/);
  });
});

describe("one key with more rows than memory holds", () => {
  const side = (name, rows) => `${numbers(name, rows)} extend[K${name}: 7]`;

  test.each(["hashjoin[KA, KB]", "itHashJoin[KA, KB]", "sortmergejoin[KA, KB]", "fullouterjoin[KA; KB; TRUE]"])(
    "%s, either way round",
    async (join) => {
      const small = await openSession({ memory: 256 * 1024 });
      for (const [a, b] of [
        [60_000, 3],
        [3, 60_000],
      ]) {
        const sum = await small.plain(`${side("A", a)} ${side("B", b)} ${join} extend[P: .A * .B] sum[P]`);
        expect(sum).toBe(((a * (a + 1)) / 2) * ((b * (b + 1)) / 2));
      }
      await small.close();
    },
  );
});

test.each([
  ["in key order", ".N"],
  ["scattered", "((.N * 7919) mod 150000) + 1"],
])("a table in key order that spills meets all partners, which are %s", async (_, key) => {
  const small = await openSession({ memory: 4 << 20 });
  const left = `${numbers("N", 150_000)} extend[A: ${key}]`;
  const right = `${numbers("M", 300_000)} extend[B: (.M div 2) + 1000]`;
  const join = `${left} ${right} fullouterjoin[A; B; TRUE]`;
  for (const total of ["count", "filter[.A = .B] sum[N]", "filter[isempty(.A)] sum[M]"]) {
    expect(await small.plain(`${join} ${total}`)).toBe(await session.plain(`${join} ${total}`));
  }
  await small.close();
});

test("a loop join works no further than a consumer that stops needs", async () => {
  const loop = `${numbers("A", 1e15)} loopjoin[${numbers("B", 1e15)}]`;
  expect(await session.plain(`${loop} head[3] sum[B]`)).toBe(6);
});

test("the set operators on values keep duplicates as SECONDO does", async () => {
  const inputs = `${values(1, 1, 2, 2, 2, 4, 4)} ${values(1, 2, 2, 3)}`;
  expect(await elements(`${inputs} mergeunion`)).toEqual([1, 1, 2, 2, 2, 3, 4, 4]);
  expect(await elements(`${inputs} mergesec`)).toEqual([1, 2, 2]);
  expect(await elements(`${inputs} mergediff`)).toEqual([4, 4]);
});

test("streams are equal if their reals differ by less than the tolerance", async () => {
  const equal = (a, b) => session.plain(`(${relation("R: real", a)}) = (${relation("R: real", b)})`);
  expect(await equal("(1.0) (undefined)", "(1.000000001) (undefined)")).toBe(true);
  expect(await equal("(1.0)", "(1.0000001)")).toBe(false);
  expect(await equal("(0.0)", "(undefined)")).toBe(false);
});

test("a sort keeps tuple ids, also through disk", async () => {
  const small = await openSession({ memory: 64 * 1024 });
  await small.command(`let r = ${numbers("A", 30_000)} consume`);
  expect(await small.plain("r feed sortby[A desc] addid filter[tid2int(.TID) = .A] count")).toBe(30_000);
  await small.close();
});

test.each([
  ["innerjoin[A; ; TRUE]", /equally many join attributes/],
  ["injoin[; ; TRUE; M]", /attribute to look for/],
  ["markjoin[A; B; TRUE; A]", /\bA\b/],
  ["extend[R: 1.0] hashjoin[A, R]", /A is of type int and R of type real/],
  ["product sortby[A down]", /down/],
  ["concat", /tuple\(\[A: int\]\)/],
])("%s is refused", async (call, message) => {
  await expect(session.query(`${numbers("A", 2)} ${numbers("B", 2)} ${call} count`)).rejects.toThrow(message);
});
