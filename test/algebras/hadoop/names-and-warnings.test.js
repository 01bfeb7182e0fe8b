import { afterAll, beforeAll, expect, test } from "vitest";
import { eventually, Master } from "../../support/cluster.js";

let master;
beforeAll(async () => {
  master = await Master.start({ servers: 2 });
  await master.run("let four = intstream(1, 4) namedtransformstream[N] spread[; N, TRUE;]");
});
afterAll(() => master.remove());

test.each(["1", "fun(x: int) x", "four"])("a suffix in a job is no use of the object a = %s", async (value) => {
  await master.run(`let_ a = ${value}`);
  expect(await master.number("four hadoopMap[DLF; . {a}] collect[] sum[N_a]")).toBe(10);
});

test("an object may be named as a suffix and used as a value in one job", async () => {
  await master.run("let b = 5", "let r = intstream(1, 1) namedtransformstream[M] consume");
  const job = "four hadoopMap[DLF; . extend[I: r feed addid extract[TID]] r gettuples2[I, b] extend[V: .M_b * b]]";
  expect(await master.number(`${job} collect[] sum[V]`)).toBe(20);
});

test("a job tells an object from the later operator of its name", async () => {
  await master.run("let corr = 2");
  const job = "four hadoopMap[; . extend[M: .N * corr] groupby[; C: group feed terzo::corr[N, M]] consume]";
  expect(await master.number(`${job} hadoopMap[DLF; . feed] collect[] min[C]`)).toBeCloseTo(1);
});

test("an unknown name before a job is called so", async () => {
  expect(await master.error("query fuor hadoopMap[DLF; .] collect[] count")).toBe("there is no object fuor");
});

test("skipped samples are counted over all groups and servers, in one warning", async () => {
  const samples = "intstream(0, 2) namedtransformstream[K] extend[T: theInstant(2020, 1, 9 - .K), V: 1.0]";
  const trips = `. loopjoin[${samples}] sortby[N, K] groupby[N; Trip: group feed approximate[T, V]]`;
  await master.run(`query four hadoopMap[DLF; ${trips}] collect[] consume`, `query ${samples} approximate[T, V]`);
  await eventually(() => master.stderr.endsWith(": 2\n"));
  expect([...master.stderr.matchAll(/^warning: approximate skipped .*: (\d+)$/gm)].map(([, n]) => +n)).toEqual([8, 2]);
});
