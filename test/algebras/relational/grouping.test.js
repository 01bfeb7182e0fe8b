import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { openSession } from "../../support/session.js";

const ROWS = 60_000;
const SOURCE = `intstream(1, ${ROWS}) ts[N: ., Few: . mod 7, Many: (. * 7919) mod 40009, Run: . div 5, Long: . div 20000,
  Word: "w" + num2string((. * 31) mod 9001), Gap: ifthenelse((. mod 3) = 0, [const int value undefined], . mod 11)]`;
const rows = Array.from({ length: ROWS }, (_, i) => i + 1).map((N) => ({
  N,
  Few: N % 7,
  Many: (N * 7919) % 40009,
  Run: Math.floor(N / 5),
  Long: Math.floor(N / 20000),
  Word: `w${(N * 31) % 9001}`,
  Gap: N % 3 === 0 ? undefined : N % 11,
}));

function groupsBy(keys) {
  const groups = new Map();
  for (const row of rows) {
    const key = JSON.stringify(keys.map((name) => row[name]));
    if (!groups.has(key)) groups.set(key, []);
    groups.get(key).push(row);
  }
  return [...groups.values()];
}

const FUNCTIONS = `C: group count, S: group feed sum[Gap], D: group feed countdefined[Gap], W: group feed max[Word],
  E: (group feed filter[.Few > 2] extend[T: .N * 2] sum[T]) + group feed min[N]`;

function summary(group, keys) {
  const gaps = group.map(({ Gap }) => Gap).filter((gap) => gap !== undefined);
  const sum = (numbers) => numbers.reduce((a, b) => a + b, 0);
  const greatestWord = group
    .map(({ Word }) => Word)
    .sort()
    .at(-1);
  const doubled = sum(group.filter(({ Few }) => Few > 2).map(({ N }) => N * 2));
  return [
    ...keys.map((name) => group[0][name]),
    group.length,
    sum(gaps),
    gaps.length,
    greatestWord,
    doubled + group[0].N,
  ];
}

const lines = (table) => table.map((row) => JSON.stringify(Object.values(row)));

describe.each([
  ["in memory", undefined],
  ["with 1 MB of memory", 1 << 20],
])("%s", (_, memory) => {
  let session;
  beforeAll(async () => {
    session = await openSession({ memory });
    await session.command(`let r = ${SOURCE} consume`);
  });
  afterAll(() => session.close());

  test.each([[["Few"]], [["Many"]], [["Word", "Gap"]], [[]]])(
    "hashgroupby[%s] agrees with a naive grouping",
    async (keys) => {
      const result = await session.plain(`r feed hashgroupby[${keys}; ${FUNCTIONS}] consume`);
      expect(lines(result).sort()).toEqual(lines(groupsBy(keys).map((group) => summary(group, keys))).sort());
    },
  );

  test.each([[["Run"]], [["Long"]], [["Long", "Run"]]])("groupby[%s] finds runs across batches", async (keys) => {
    const expected = lines(groupsBy(keys).map((group) => summary(group, keys)));
    expect(lines(await session.plain(`r feed groupby[${keys}; ${FUNCTIONS}] consume`))).toEqual(expected);
    const asRelations = `r feed groupby[${keys}; ${FUNCTIONS}, X: group feed tail[1] extract[N]] remove[X] consume`;
    expect(lines(await session.plain(asRelations))).toEqual(expected);
  });

  test("groupby2 folds each group in input order", async () => {
    const result = await session.plain(
      "r feed groupby2[Many; H: fun(t: TUPLE, h: int) ((h * 3) + attr(t, N)) mod 1000 :: 1] consume",
    );
    const expected = groupsBy(["Many"]).map((group) => [
      group[0].Many,
      group.reduce((h, { N }) => (h * 3 + N) % 1000, 1),
    ]);
    expect(lines(result).sort()).toEqual(lines(expected).sort());
  });

  test("krduph keeps the first tuple of each key", async () => {
    const result = await session.plain("r feed krduph[Word, Gap] project[N] consume");
    expect(lines(result).sort()).toEqual(lines(groupsBy(["Word", "Gap"]).map(([{ N }]) => [N])).sort());
  });

  test("operators that count positions see past batch borders", async () => {
    expect(await session.plain("r feed nth[18000, TRUE] sum[N]")).toBe(18000 * 6);
    expect(await session.plain("r feed nth[18000, FALSE] count")).toBe(3);
    expect(await session.plain("r feed tail[20000] extract[N]")).toBe(40001);
    expect(await session.plain("r feed extend_next[Step: ..N - .N :: 0] sum[Step]")).toBe(ROWS - 1);
    expect(await session.plain("r feed slidingwindow[20000, 14000; L: group feed min[N]] max[L]")).toBe(40001);
  });

  test("a sum of ints that is no longer exact is an error", async () => {
    await expect(session.query("r feed extend[B: 9000000000000000] sum[B]")).rejects.toThrow(/overflow/);
  });
});
