import fc from "fast-check";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { int } from "../../../algebras/standard/index.ts";
import { effort, runs } from "../../support/effort.js";
import { asBag, sessionWithGivenStreams } from "./given-streams.js";
import { batchesOf, compareRows, domains, rowsOf, schemaOf } from "./random-batches.js";

/** Two inputs of key attributes and a row number: A0, A1, ... and B0, B1, ... */
const inputs = (leastKeys, mostKeys, rowCount) =>
  domains(leastKeys, mostKeys).chain((keys) => {
    const types = keys.map(({ type }) => type);
    const side = (prefix) =>
      fc.tuple(rowsOf(keys, rowCount), fc.integer({ min: 2, max: 30 })).map(([rows, size]) => ({
        schema: schemaOf([...types, int], prefix),
        rows: rows.map((row, number) => [...row, number]),
        size,
      }));
    return fc.record({ types: fc.constant(types), left: side("A"), right: side("B") });
  });

const stream = ({ schema, rows, size }) => ({ schema, batches: batchesOf(schema, rows, size) });
const sortedBy = (types, side) => ({ ...side, rows: side.rows.toSorted((a, b) => compareRows(types, a, b)) });

function naive({ types, left, right }, matches) {
  const nothing = [...types, int].map(() => undefined);
  const partners = (a) => right.rows.filter((b) => matches(a, b));
  const lonely = right.rows.filter((b) => !left.rows.some((a) => matches(a, b)));
  const inner = left.rows.flatMap((a) => partners(a).map((b) => [...a, ...b]));
  const leftOuter = left.rows.flatMap((a) => (partners(a).length ? partners(a) : [nothing]).map((b) => [...a, ...b]));
  const padded = lonely.map((b) => [...nothing, ...b]);
  return {
    innerjoin: inner,
    leftouterjoin: leftOuter,
    rightouterjoin: [...inner, ...padded],
    fullouterjoin: [...leftOuter, ...padded],
    semijoin: left.rows.filter((a) => partners(a).length > 0),
    antijoin: left.rows.filter((a) => partners(a).length === 0),
    rightsemijoin: right.rows.filter((b) => !lonely.includes(b)),
    rightantijoin: lonely,
    markjoin: left.rows.map((a) => [...a, partners(a).length > 0]),
  };
}

const sameKeys = (types) => (a, b) => compareRows(types, a, b) === 0;
const sameDefinedKeys = (types) => (a, b) => types.every((_, i) => a[i] !== undefined) && sameKeys(types)(a, b);
const keyLists = (types) => ["A", "B"].map((prefix) => types.map((_, i) => prefix + i).join(", ")).join("; ");

/** A predicate on the row numbers, as text and as a function. */
const residual = (types, used) => ({
  text: used ? `((.A${types.length} + ..B${types.length}) mod 3) = 0` : "TRUE",
  holds: (a, b) => !used || (a.at(-1) + b.at(-1)) % 3 === 0,
});

describe.each([
  ["in memory", undefined, runs(60)],
  ["with a tiny budget", 4000, effort(8, 20)],
])("%s", (_, memory, numRuns) => {
  let session;
  beforeAll(async () => {
    session = await sessionWithGivenStreams(memory && { memory });
  });
  afterAll(async () => {
    expect(session.spills.made > 0).toBe(memory !== undefined);
    await session.close();
  });

  const check = (arbitraries, body) =>
    fc.assert(fc.asyncProperty(...arbitraries, body), { seed: 7, numRuns, endOnFailure: true });
  const join = (call, { left, right }) => session.rows(`given(0) given(1) ${call}`, stream(left), stream(right));
  const expectBag = async (call, data, rows) => expect(asBag(await join(call, data)), call).toEqual(asBag(rows));
  const expectList = async (call, data, rows) => expect(await join(call, data), call).toEqual(rows);
  const expectOrderUnlessSpilled = memory ? expectBag : expectList;

  test("joins on lists of keys agree with a naive join", () =>
    check([inputs(0, 2, 40), fc.boolean()], async (data, tested) => {
      const { text, holds } = residual(data.types, tested);
      const expected = naive(data, (a, b) => sameDefinedKeys(data.types)(a, b) && holds(a, b));
      for (const [name, rows] of Object.entries(expected)) {
        const call = `${name}[${keyLists(data.types)}; ${text}${name === "markjoin" ? "; M" : ""}]`;
        await expectOrderUnlessSpilled(call, data, rows);
      }
    }));

  test("injoin has the three values of SQL's IN", () =>
    check([inputs(1, 2, 40), fc.boolean()], async (data, tested) => {
      const { types, left, right } = data;
      const { text, holds } = residual(types, tested);
      const last = types.length - 1;
      const expected = left.rows.map((a) => {
        const set = right.rows.filter((b) => sameDefinedKeys(types.slice(0, last))(a, b) && holds(a, b));
        if (set.some((b) => sameDefinedKeys(types)(a, b))) return [...a, true];
        return [...a, set.some((b) => a[last] === undefined || b[last] === undefined) ? undefined : false];
      });
      await expectOrderUnlessSpilled(`injoin[${keyLists(types)}; ${text}; M]`, data, expected);
    }));

  test("the equijoins agree with a naive join, each with its treatment of undefined", () =>
    check([inputs(1, 1, 50)], async (data) => {
      const { types } = data;
      const [strict, lenient] = [naive(data, sameDefinedKeys(types)), naive(data, sameKeys(types))];
      await expectOrderUnlessSpilled("hashjoin[A0, B0]", data, strict.innerjoin);
      await expectOrderUnlessSpilled("itHashJoin[A0, B0, TRUE]", data, lenient.innerjoin);
      for (const call of ["itHashJoin[A0, B0]", "gracehashjoin[A0, B0, 7]", "symmjoin[..B0 = .A0]"]) {
        await expectBag(call, data, lenient.innerjoin);
      }
      await expectBag("symmouterjoin[.A0 = ..B0]", data, lenient.fullouterjoin);
      await expectBag("symmouterjoin[compare(.A0, ..B0) = 0]", data, lenient.fullouterjoin);

      const sorted = { types, left: sortedBy(types, data.left), right: sortedBy(types, data.right) };
      const merged = naive(sorted, sameDefinedKeys(types)).innerjoin;
      await expectList("mergejoin[A0, B0]", sorted, merged);
      await expectList("sortmergejoin[A0, B0]", data, merged);
      const outer = await join("smouterjoin[A0, B0]", data);
      expect(asBag(outer)).toEqual(asBag(strict.fullouterjoin));
      const keys = outer.map((row) => [row[0] ?? row[2]]);
      expect(keys).toEqual(keys.toSorted((a, b) => compareRows(types, a, b)));
    }));

  test("products and loops keep the order of both inputs", () =>
    check([inputs(1, 1, 25)], async (data) => {
      const all = naive(data, () => true).innerjoin;
      await expectList("product", data, all);
      await expectBag("symmproduct", data, all);
      const loop = "loopjoin[fun(a: TUPLE) given(1) filter[.B0 = attr(a, A0)]]";
      const rows = await session.rows(`given(0) ${loop}`, stream(data.left), stream(data.right));
      expect(rows).toEqual(naive(data, sameKeys(data.types)).innerjoin);
    }));

  test("pMerge pairs equal keys one to one", () =>
    check([inputs(1, 1, 40)], async ({ types, ...sides }) => {
      const [left, right] = [sortedBy(types, sides.left), sortedBy(types, sides.right)];
      const [as, bs, none] = [[...left.rows], [...right.rows], [undefined, undefined]];
      const expected = [];
      while (as.length + bs.length > 0) {
        const order = as.length && bs.length ? compareRows(types, as[0], bs[0]) : bs.length - as.length;
        expected.push([...(order <= 0 ? as.shift() : none), ...(order >= 0 ? bs.shift() : none)]);
      }
      await expectList("pMerge[A0, B0]", { left, right }, expected);
    }));

  test("a consumer that stops early leaves no stream open and no file behind", () =>
    check([inputs(1, 1, 50)], async (data) => {
      const count = Math.min(2, naive(data, sameDefinedKeys(data.types)).innerjoin.length);
      for (const name of ["hashjoin", "sortmergejoin"]) {
        expect(await join(`${name}[A0, B0] head[2]`, data)).toHaveLength(count);
      }
    }));
});
