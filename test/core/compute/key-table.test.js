import fc from "fast-check";
import { expect, test } from "vitest";
import { int, real, string } from "../../../algebras/standard/index.ts";
import { KeyTable } from "../../../core/compute/hashing/key-table.ts";
import { Batch } from "../../../core/index.ts";
import { batchesOf, compareRows, domains, rowsIn, rowsOf, schemaOf } from "../../algebras/relational/random-batches.js";
import { runs } from "../../support/effort.js";

test("keys are numbered in order of first appearance, and found only once inserted", () => {
  const cases = domains(0, 4).chain((chosen) =>
    fc.tuple(fc.constant(chosen.map(({ type }) => type)), rowsOf(chosen, 120), fc.integer({ min: 1, max: 40 })),
  );
  const property = fc.property(cases, ([types, rows, size]) => {
    const table = new KeyTable(types);
    const distinct = [];
    const idOf = (row) => distinct.findIndex((seen) => compareRows(types, seen, row) === 0);
    for (const batch of batchesOf(schemaOf(types), rows, size)) {
      const keys = rowsIn([batch]);
      expect([...table.find(batch.vectors, batch.length)]).toEqual(keys.map(idOf));
      const expected = keys.map((row) => (idOf(row) < 0 ? distinct.push(row) - 1 : idOf(row)));
      expect([...table.insert(batch.vectors, batch.length)]).toEqual(expected);
      expect([...table.find(batch.vectors, batch.length)]).toEqual(expected);
    }
    expect(rowsIn([Batch.ofColumns(table.size, table.keys())])).toEqual(distinct);
  });
  fc.assert(property, { seed: 1, numRuns: runs(600) });
});

test.each([
  ["ascending", (i) => i * 4],
  ["descending", (i) => -i],
  ["scattered over a dense range", (i) => (i * 7919) % 100_000],
  ["dense with one outlier", (i) => (i === 50_000 ? 2e9 : i)],
  ["multiples of a power of two", (i) => i * 16_384],
])("many keys that are %s keep their ids while the table grows", (_, keyOf) => {
  const rows = Array.from({ length: 100_000 }, (_, i) => [keyOf(i)]);
  const batches = batchesOf(schemaOf([int]), rows, 1000);
  const table = new KeyTable([int]);
  for (const batch of batches) table.insert(batch.vectors, batch.length);
  const ids = batches.flatMap((batch) => [...table.find(batch.vectors, batch.length)]);
  expect(ids.findIndex((id, i) => id !== i)).toBe(-1);
  expect(table.byteLength).toBeLessThan(64 * rows.length);
});

test("large ints that begin as multiples of a step stay apart from those that follow", () => {
  const day = 86_400_000;
  const stepped = fc.integer({ min: -30_000, max: 30_000 }).map((days) => days * day);
  const later = fc.oneof(stepped, fc.maxSafeInteger(), fc.integer({ min: -3, max: 3 }), fc.constant(undefined));
  const property = fc.property(fc.array(stepped, { minLength: 8, maxLength: 8 }), fc.array(later), (first, rest) => {
    const keys = [...first, ...rest, ...first];
    const table = new KeyTable([int]);
    const rows = keys.map((key) => [key]);
    const ids = batchesOf(schemaOf([int]), rows, 8).flatMap((batch) => [...table.insert(batch.vectors, batch.length)]);
    const distinct = rowsIn([Batch.ofColumns(table.size, table.keys())]).flat();
    expect(distinct.toSorted()).toEqual([...new Set(keys)].toSorted());
    expect(ids.map((id) => distinct[id]).toSorted()).toEqual(keys.toSorted());
  });
  fc.assert(property, { seed: 3, numRuns: runs(300) });
});

test.each([1, 2, 3])("%i strings from small dictionaries are numbered by their combination", (width) => {
  const types = new Array(width).fill(string);
  const digits = fc.sample(fc.noBias(fc.nat(999)), { seed: 2, numRuns: 6000 });
  // A new string turns up late.
  const rows = digits.map((n, i) => types.map((_, c) => (i === 4321 ? "late" : "abc"[Math.floor(n / 3 ** c) % 3])));
  const distinct = [...new Set(rows.map(String))];
  const table = new KeyTable(types);
  for (const batch of batchesOf(schemaOf(types), rows, 1500)) {
    const expected = rowsIn([batch]).map((row) => distinct.indexOf(String(row)));
    expect([...table.find(batch.vectors, batch.length)]).toEqual(expected.map((id) => (id < table.size ? id : -1)));
    expect([...table.insert(batch.vectors, batch.length)]).toEqual(expected);
  }
});

test("the two zeros are one key", () => {
  const { vectors } = Batch.ofRows(schemaOf([real]), [[0], [-0]]);
  expect([...new KeyTable([real]).insert(vectors, 2)]).toEqual([0, 0]);
});
