import { expect, test } from "vitest";
import { MemoryBudget } from "../../../core/host.ts";

const MIB = 1 << 20;

/** Uses the entries in turn, and gives the share that was found. */
function hitRate(area, count) {
  let hits = 0;
  for (let key = 0; key < count; key++) {
    if (area.get(key)) hits++;
    else area.put(key, true, 100_000);
  }
  return hits / count;
}

test("the operator that holds much is told to spill, not the one that holds little", () => {
  const memory = new MemoryBudget(16 * MIB);
  const [large, small] = [memory.reserve(), memory.reserve()];
  expect([large.grow(16 * MIB), small.grow(MIB), large.grow(1), small.grow(2 * MIB)]).toEqual([
    true,
    true,
    false,
    false,
  ]);
  large.release();
  expect(small.grow(8 * MIB)).toBe(true);
});

test("the cache stays within the budget, and yields to reservations", () => {
  const memory = new MemoryBudget(16 * MIB);
  hitRate(memory.cache.area(), 1000);
  expect(memory.cache.byteLength).toBeGreaterThan(15 * MIB);
  expect(memory.cache.byteLength).toBeLessThanOrEqual(16 * MIB);
  memory.reserve().grow(12 * MIB);
  expect(memory.cache.byteLength).toBeLessThanOrEqual(4 * MIB);
});

test("one large scan leaves most blocks that are in use, and a new working set takes over", () => {
  const { cache } = new MemoryBudget(16 * MIB);
  const [hot, large, next] = [cache.area(), cache.area(), cache.area()];
  for (let scan = 0; scan < 5; scan++) hitRate(hot, 60);
  hitRate(large, 2000);
  expect(hitRate(hot, 60)).toBeGreaterThan(0.8);
  expect(Array.from({ length: 20 }, () => hitRate(next, 140)).at(-1)).toBeGreaterThan(0.8);
});
