import fc from "fast-check";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { int, real, string } from "../../../algebras/standard/index.ts";
import { effort, runs } from "../../support/effort.js";
import { sessionWithGivenStreams } from "./given-streams.js";
import { batchesOf, compareRows, domains, rowsOf, schemaOf } from "./random-batches.js";

const cases = domains(1, 3).chain((keys) =>
  fc.record({
    types: fc.constant(keys.map(({ type }) => type)),
    descending: fc.tuple(...keys.map(() => fc.boolean())),
    rows: rowsOf(keys, 300),
    others: rowsOf(keys, 60),
    size: fc.integer({ min: 3, max: 100 }),
  }),
);

const stream = (types, rows, size) => ({ schema: schemaOf(types), batches: batchesOf(schemaOf(types), rows, size) });
const sorted = (types, rows, descending) => rows.toSorted((a, b) => compareRows(types, a, b, descending));

describe.each([
  ["in memory", undefined, runs(150)],
  ["with a tiny budget", 6000, effort(8, 25)],
])("%s", (_, memory, numRuns) => {
  let session;
  beforeAll(async () => {
    session = await sessionWithGivenStreams(memory && { memory });
  });
  afterAll(async () => {
    expect(session.spills.made > 0).toBe(memory !== undefined);
    await session.close();
  });

  test("sortby and topk agree with a naive stable sort", () =>
    fc.assert(
      fc.asyncProperty(cases, fc.nat(60), async ({ types, descending, rows, size }, k) => {
        const numbered = rows.map((row, number) => [...row, number]);
        const input = stream([...types, int], numbered, size);
        const keys = descending.map((down, i) => `A${i} ${down ? "desc" : "asc"}`).join(", ");
        const expected = sorted(types, numbered, descending);
        expect(await session.rows(`given(0) sortby[${keys}]`, input)).toEqual(expected);
        expect(await session.rows(`given(0) topk[${k}; ${keys}]`, input)).toEqual(expected.slice(0, k));
        const inOrder = expected.every((row, i) => row === numbered[i]);
        expect(await session.plain(`given(0) isOrderedBy[${keys}]`)).toBe(inOrder);
      }),
      { seed: 3, numRuns, endOnFailure: true },
    ));

  test("the set operators agree with their definitions", () =>
    fc.assert(
      fc.asyncProperty(cases, async ({ types, rows, others, size }) => {
        const [left, right] = [sorted(types, rows.slice(0, 60)), sorted(types, others)];
        const apply = (name) =>
          session.rows(`given(0) given(1) ${name}`, stream(types, left, size), stream(types, right, 7));
        const distinct = (all) => all.filter((row, i) => i === 0 || compareRows(types, all[i - 1], row) !== 0);
        const inRight = (row) => right.some((other) => compareRows(types, row, other) === 0);
        expect(await apply("mergeunion")).toEqual(distinct(sorted(types, [...left, ...right])));
        expect(await apply("mergesec")).toEqual(distinct(left).filter(inRight));
        expect(await apply("mergediff")).toEqual(distinct(left).filter((row) => !inRight(row)));
        expect(await apply("kmergediff")).toEqual(left.filter((row) => !inRight(row)));
      }),
      { seed: 5, numRuns, endOnFailure: true },
    ));
});

describe("many rows", () => {
  const random = fc.sample(fc.noBias(fc.integer()), { seed: 11, numRuns: 10_000 });

  test.each([
    ["ints of all sizes", int, (n) => n],
    ["skewed ints", int, (n) => n >> (n & 31)],
    ["wide ints", int, (n) => n * 4099],
    ["reals", real, (n) => Math.tan(n)],
    ["strings", string, (n) => n.toString(7)],
    ["strings with a long common prefix", string, (n) => "x".repeat(70) + (n % 5000)],
  ])("%s are sorted in memory, and in more runs than one pass merges", async (_, type, make) => {
    const rows = random.map((n, number) => [make(n), number]);
    const expected = sorted([type], rows, [true]).map(([, number]) => number);
    for (const options of [{}, { memory: 2500 }]) {
      const session = await sessionWithGivenStreams(options);
      const result = await session.rows("given(0) sortby[A0 desc]", stream([type, int], rows, 125));
      expect(result.map(([, number]) => number).join()).toBe(expected.join());
      expect(session.spills.made > 65).toBe("memory" in options);
      await session.close();
    }
  });
});
