// V8 lets garbage pile up by the size of the machine, counts no shared memory, and knows nothing of the memory budget.

import { getHeapStatistics } from "node:v8";
import { collectGarbage, collectYoungGarbage } from "./garbage.ts";

/** The program itself takes about this much. Garbage is let be while the process is within that and the budget. */
const PROGRAM_BYTES = 96 << 20;
/** Of that, what lies on the heap of each thread. */
const PROGRAM_HEAP_BYTES = 16 << 20;
/** Young garbage is collected whenever there may be this much. */
const YOUNG_GARBAGE = 8 << 20;
/** Older garbage needs a full collection, which is slow. */
const OLD_GARBAGE = 16 << 20;
const MS_BETWEEN_LOOKS = 3;
const [FIRST_RECOUNT_MS, LAST_RECOUNT_MS] = [20, 60_000];

interface Budget {
  readonly limit: number;
  readonly ledger: {
    /** Enters what this thread has allocated, and gives the sum of all threads. */
    allocated(bytes: number): number;
  };
}

/** What may have become garbage since a collection. */
class Gain {
  shared = 0;
  #least = Infinity;

  /** `own` is what V8 counts for this thread. */
  bytes(own: number): number {
    this.#least = Math.min(this.#least, own);
    return own - this.#least + this.shared;
  }
}

let budget: Budget | undefined;
let nextLook = 0;
let sinceYoung = new Gain();
let sinceFull = new Gain();
/** The last look has collected young garbage. V8 frees its buffers in the background, so the next sees what is left. */
let isSettling = false;
let mayHoldShared = false;
let recount: NodeJS.Timeout | undefined;

export function keepGarbageWithin(wanted: Budget): void {
  budget = wanted;
}

/** For shared memory that this thread has made or been sent, and will hold on to until it collects. */
export function countShared(bytes: number): void {
  sinceYoung.shared += bytes;
  sinceFull.shared += bytes;
  mayHoldShared = true;
  if (sinceYoung.shared >= YOUNG_GARBAGE) look();
}

/** To be called often. Collects this thread's garbage if there may be much, and the process has grown too large. */
export function watchGarbage(): void {
  if (performance.now() >= nextLook) look();
}

/** For a thread that goes to sleep: a shared buffer stays until every thread that has seen it has collected. */
export function collectBeforeSleep(): void {
  if (!budget || !hasOutgrown(budget)) return;
  if (mayHoldShared) collectAll();
  mayHoldShared = false;
  clearTimeout(recount);
  recountAfter(budget, FIRST_RECOUNT_MS);
}

/** What a sleeping thread has allocated is freed by the last thread to let go of it. */
function recountAfter(asleepUnder: Budget, ms: number): void {
  holdsTooMuch(asleepUnder);
  if (ms < LAST_RECOUNT_MS) recount = setTimeout(recountAfter, ms, asleepUnder, 1.5 * ms).unref();
}

const hasOutgrown = ({ limit }: Budget): boolean => process.memoryUsage.rss() >= limit + PROGRAM_BYTES;

/** Unlike the size of the process, this falls as soon as memory is freed. */
function holdsTooMuch({ limit, ledger }: Budget): boolean {
  const { heapUsed, arrayBuffers } = process.memoryUsage();
  return ledger.allocated(Math.max(heapUsed - PROGRAM_HEAP_BYTES, 0) + arrayBuffers) > limit;
}

function collectAll(): void {
  collectGarbage();
  [sinceYoung, sinceFull] = [new Gain(), new Gain()];
}

function look(): void {
  nextLook = performance.now() + MS_BETWEEN_LOOKS;
  if (!budget) return;
  const { used_heap_size: heap, external_memory: external } = getHeapStatistics();
  const [young, all] = [sinceYoung.bytes(heap + external), sinceFull.bytes(heap + external)];
  // A full collection takes time by the size of the heap, so a large one is allowed more.
  const isFullDue = isSettling && holdsTooMuch(budget) && all >= Math.max(OLD_GARBAGE, budget.limit / 16, heap / 4);
  isSettling = false;
  if (isFullDue) collectAll();
  else if (young >= YOUNG_GARBAGE) {
    sinceYoung = new Gain();
    isSettling = hasOutgrown(budget);
    if (isSettling) collectYoungGarbage();
  }
}
