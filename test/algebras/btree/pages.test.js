import fc from "fast-check";
import { afterAll, expect, test } from "vitest";
import { BTREE } from "../../../algebras/btree/btree.ts";
import { entrySchema, PagedIndex } from "../../../algebras/btree/paged-index.ts";
import { hashArrangement } from "../../../algebras/hash/buckets.ts";
import { int, real, string } from "../../../algebras/standard/index.ts";
import { Batch } from "../../../core/index.ts";
import { openSession } from "../../support/session.js";
import { pair } from "../relational/random-batches.js";

const session = await openSession({ memory: 2 << 20 });
const { context } = session;
afterAll(() => session.close());

// Long keys make pages small, and so trees deep.
const KEYS = [
  [int, (n) => n - 500],
  [int, (n) => (n % 7) * 2 ** 40],
  [real, (n) => (n % 97 === 0 ? Number.NaN : n / 8)],
  [string, (n) => `${n % 300}é`.padEnd(n % 2 ? 6000 : 4, "x")],
  [pair, (n) => [n % 3, n % 40]],
];

const step = fc.record({
  kind: fc.constantFrom("add", "add", "remove", "move", "drain", "save"),
  count: fc.oneof(fc.integer({ min: 1, max: 5 }), fc.integer({ min: 1, max: 1200 })),
  seed: fc.nat(10_000),
});

const build = (arrangement, type, entries) => {
  const batches = entries.length > 0 ? [Batch.ofRows(entrySchema(type), entries)] : [];
  return new PagedIndex(arrangement, arrangement.build(type, batches, context, {}), undefined);
};

const idsFound = (index, low, high) =>
  [...index.search(low, high)].flatMap(({ leaf, start, end }) => Array.from(leaf.ids).slice(start, end));

/** Checks that leaves are equally deep and that branches name their children's first entries. */
function depthOf(pages, node) {
  const { ids, children } = pages.read(node);
  expect(children.map((child) => pages.read(child).ids[0])).toEqual(children.length > 0 ? Array.from(ids) : []);
  const depths = new Set(children.map((child) => depthOf(pages, child)));
  expect(depths.size).toBeLessThanOrEqual(1);
  return 1 + Math.max(0, ...depths);
}

test.each([
  ["B-tree", BTREE.arrangement],
  ["hash index", hashArrangement],
])("a %s agrees with a sorted list", (_, arrangement) => {
  const scenario = [fc.constantFrom(...KEYS), fc.nat(1500), fc.array(step, { maxLength: 14, size: "max" })];
  fc.assert(
    fc.property(...scenario, ([type, keyFor], initial, steps) => {
      let nextId = 1;
      const fresh = (count, seed) =>
        Array.from({ length: count }, (_, i) => [keyFor((seed + i * 37) % 2000), nextId++]);
      const batchOf = (entries) => Batch.ofRows(entrySchema(type), entries);
      let model = fresh(initial, 0);
      let index = build(arrangement, type, model);
      for (const { kind, count, seed } of steps) {
        const gone = (at) => (kind === "drain" ? at % count !== 1 : (at + seed) % 1200 < count);
        const removed = kind === "add" || kind === "save" ? [] : model.filter((_, at) => gone(at));
        const added = kind === "add" ? fresh(count, seed) : [];
        if (kind === "move") added.push(...removed.map(([, id]) => [keyFor(id + seed), id]));
        index.change({ removed: batchOf([...removed, [keyFor(seed), -1]]), added: batchOf(added) }, context);
        if (kind === "save") index = PagedIndex.load(arrangement, type, index.save(context));
        if (removed.length > 0) model = model.filter((_, at) => !gone(at));
        model = [...model, ...added].sort((a, b) => type.compare(a[0], b[0]) || a[1] - b[1]);

        const between = (low, high) =>
          model.filter(([key]) => type.compare(low, key) <= 0 && type.compare(key, high) <= 0).map(([, id]) => id);
        for (const key of [keyFor(seed), keyFor(count)]) expect(idsFound(index, key, key)).toEqual(between(key, key));
        expect(index.state.size).toBe(model.length);
        if (arrangement === hashArrangement) continue;
        expect(idsFound(index, keyFor(seed), keyFor(count))).toEqual(between(keyFor(seed), keyFor(count)));
        expect(idsFound(index).join()).toBe(model.map(([, id]) => id).join());
        expect(depthOf(index.state.pages, index.state.root)).toBeLessThan(8);
      }
    }),
    { seed: 4, numRuns: 30 },
  );
});

test("a change writes one path, and the blobs of many changes merge into few", () => {
  const index = build(
    BTREE.arrangement,
    int,
    Array.from({ length: 200_000 }, (_, n) => [n, n + 1]),
  );
  const written = new Set();
  for (let n = 0; n < 300; n++) {
    index.change({ added: Batch.ofRows(entrySchema(int), [[(n * 7919) % 200_000, n]]) }, context);
    const { blobs } = index.save(context);
    expect(blobs.length).toBeLessThan(16);
    for (const blob of blobs) written.add(blob);
  }
  expect([...written].reduce((bytes, { size }) => bytes + size, 0) / 300).toBeLessThan(60_000);
});

test("a hash index gets more buckets as it grows", () => {
  const index = build(hashArrangement, int, []);
  index.change(
    {
      added: Batch.ofRows(
        entrySchema(int),
        Array.from({ length: 70_000 }, (_, n) => [n, n + 1]),
      ),
    },
    context,
  );
  expect(index.state.bits).toBeGreaterThan(7);
  for (let key = 0; key < 70_000; key += 331) expect(idsFound(index, key, key)).toEqual([key + 1]);
});
