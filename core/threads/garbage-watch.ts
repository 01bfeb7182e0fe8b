// V8 lets garbage pile up by the size of the machine, and knows nothing of the memory budget.

import { getHeapStatistics } from "node:v8";
import { collectGarbage } from "./garbage.ts";

/** The program itself takes about this much. Garbage is let be while the process is within that and the budget. */
const PROGRAM_BYTES = 96 << 20;
const LEAST_GARBAGE = 16 << 20;
const MS_BETWEEN_LOOKS = 3;

let tolerated = Infinity;
let nextLook = 0;
/** The least that this thread has held since its last collection. */
let least = Infinity;

export function keepGarbageWithin(budget: number): void {
  tolerated = budget + PROGRAM_BYTES;
}

export const hasOutgrownBudget = (): boolean => process.memoryUsage.rss() >= tolerated;

/** To be called often. Collects this thread's garbage if there may be much, and the process has grown too large. */
export function watchGarbage(): void {
  const now = performance.now();
  if (now < nextLook) return;
  nextLook = now + MS_BETWEEN_LOOKS;
  const { used_heap_size: heap, external_memory: external } = getHeapStatistics();
  least = Math.min(least, heap + external);
  // A collection takes time by the size of the heap, so a large one is allowed more.
  if (heap + external - least < Math.max(LEAST_GARBAGE, heap / 4) || !hasOutgrownBudget()) return;
  collectGarbage();
  least = Infinity;
}
