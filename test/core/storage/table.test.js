import fc from "fast-check";
import { afterAll, expect, test, vi } from "vitest";
import { int, string } from "../../../algebras/standard/index.ts";
import { MemoryBudget, Store } from "../../../core/host.ts";
import { Batch, columnOf, Table, Vector } from "../../../core/index.ts";
import { SegmentBlock } from "../../../core/storage/segment/segment.ts";
import { rowsIn, schemaOf } from "../../algebras/relational/random-batches.js";
import { effort } from "../../support/effort.js";

const schema = schemaOf([int, string]);
const store = new Store(new MemoryBudget(1 << 20));
afterAll(() => store.close());

const rowFor = (n) => [n, n % 5 ? `v${n % 700}` : undefined];
const batchOf = (rows, ids) =>
  new Batch(rows.length, Batch.ofRows(schema, rows).vectors, new Vector(columnOf(int, ids)));
const withIds = (stream) =>
  rowsIn(Array.from(stream, ({ length, vectors, ids }) => new Batch(length, [ids, ...vectors]))).join(";");
const shown = (model, ids = [...model.keys()]) => ids.map((id) => [id, ...model.get(id)]).join(";");

const step = fc.record({
  kind: fc.constantFrom("insert", "insert", "update", "delete", "save", "save", "copy"),
  count: fc.oneof({ weight: 5, arbitrary: fc.integer({ min: 1, max: 20 }) }, fc.integer({ min: 1, max: 20_000 })),
  seed: fc.nat(1e6),
});

test("a table behaves as a map from ids to rows, and its copies stay as they were", () => {
  fc.assert(
    fc.property(fc.array(step, { maxLength: 25, size: "max" }), (steps) => {
      let table = store.table(schema, []);
      const model = new Map();
      const copies = [];
      let nextId = 1;
      for (const { kind, count, seed } of steps) {
        const asked = Array.from({ length: count }, (_, i) => (seed + i * 7919) % (nextId + 2));
        const existing = asked.filter((id) => model.has(id));
        const fetched = table.fetch(asked);
        expect(withIds([fetched.batch])).toBe(shown(model, existing));
        expect(Array.from(fetched.found ?? asked.keys(), (at) => asked[at]).join()).toBe(existing.join());

        if (kind === "insert") {
          const rows = asked.map(rowFor);
          table.insert(Batch.ofRows(schema, rows), store);
          for (const row of rows) model.set(nextId++, row);
        } else if (kind === "update") {
          const rows = existing.map((_, i) => rowFor(-i - seed));
          table.update(batchOf(rows, existing), store);
          for (const [i, id] of existing.entries()) model.set(id, rows[i]);
        } else if (kind === "delete") {
          table.delete(fetched.batch, store);
          for (const id of existing) model.delete(id);
        } else if (kind === "save") table = Table.load(schema, table.save(store));
        else copies.push([Table.load(schema, table.save(store)), shown(model)]);
        expect(table.rowCount).toBe(model.size);
      }
      for (const [each, expected] of [[table, shown(model)], ...copies]) expect(withIds(each.scan())).toBe(expected);
    }),
    { seed: 2, numRuns: effort(10, 30) },
  );
});

test("single inserts leave a large table's segment alone, and merge into few", () => {
  const table = store.table(schema, [
    Batch.ofRows(
      schema,
      Array.from({ length: 60_000 }, (_, i) => rowFor(i)),
    ),
  ]);
  const [large] = table.save(store).blobs;
  const written = new Set([large]);
  for (let n = 0; n < 3000; n++) {
    table.insert(Batch.ofRows(schema, [rowFor(n)]), store);
    const { blobs } = table.save(store);
    expect(blobs[0]).toBe(large);
    expect(blobs.length).toBeLessThan(18);
    for (const blob of blobs) written.add(blob);
  }
  written.delete(large);
  expect([...written].reduce((bytes, { size }) => bytes + size, 0) / 3000).toBeLessThan(1000);
});

test("fetching scattered tuples of a table with gaps loads each block's ids once", () => {
  const ids = Array.from({ length: 40_000 }, (_, i) => i + 1);
  const table = store.table(schema, [Batch.ofRows(schema, ids.map(rowFor))]);
  const even = ids.filter((id) => id % 2 === 0);
  table.delete(batchOf(even.map(rowFor), even), store);
  table.save(store);
  const loads = vi.spyOn(SegmentBlock.prototype, "column");
  const { batch } = table.fetch(ids.map((id) => ((id * 7919) % ids.length) + 1));
  expect(batch.length).toBe(20_000);
  expect(loads.mock.calls.length).toBeLessThan(10);
  loads.mockRestore();
});

test("a scan with a range finds a row that an update has moved into it", () => {
  const table = store.table(schema, [
    Batch.ofRows(
      schema,
      Array.from({ length: 60_000 }, (_, i) => rowFor(i)),
    ),
  ]);
  table.update(batchOf([[-5, "moved"]], [20_000]), store);
  const rows = rowsIn(table.scan([{ attribute: 0, least: -9, most: -1 }]));
  expect(rows).toContainEqual([-5, "moved"]);
  expect(rows.length).toBeLessThan(20_000);
});

test("the version changes with the tuples, and only then", () => {
  const table = store.table(schema, [Batch.ofRows(schema, [rowFor(1)])]);
  const copy = Table.load(schema, table.save(store));
  expect(copy.version).toBe(table.version);
  for (const each of [table, copy]) each.insert(Batch.ofRows(schema, [rowFor(2)]), store);
  expect(copy.version).not.toBe(table.version);
  expect(copy.identity).toBe(table.identity);
});
