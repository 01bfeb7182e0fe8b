import type { Ledger } from "./ledger.ts";

/** With less than this part of the budget free, a new column displaces another. */
const FULL_MARGIN = 1 / 64;
/** A segment of less than this part of the budget cannot displace much. */
const SMALL_SEGMENT = 1 / 64;
/** So the cache follows a change of work, if slowly. */
const ADMITS_ONE_IN = 16;

interface Budget {
  readonly limit: number;
  readonly ledger: Ledger;
  /** The bytes that the caches of all threads could still take. */
  readonly cacheRoomLeft: number;
}

/**
 * Which columns enter a cache that threads share. The memory of an evicted one returns only when every thread has
 * collected its garbage, so once the cache is full, a large scan mostly reads past it.
 */
export class Admission {
  #asked = 0;
  /** The bytes that this thread has read past the cache, which serve as a clock. */
  #passedBytes = 0;

  constructor(private readonly budget: Budget) {}

  /** `passedAt` is what `pass` gave when the column was last turned away. One that is soon wanted again gets in. */
  admits(segmentBytes: number, passedAt = -Infinity): boolean {
    const { limit, ledger, cacheRoomLeft } = this.budget;
    if (cacheRoomLeft > limit * FULL_MARGIN || segmentBytes < limit * SMALL_SEGMENT) return true;
    return this.#passedBytes - passedAt < limit / (4 * ledger.threads) || ++this.#asked % ADMITS_ONE_IN === 0;
  }

  pass(bytes: number): number {
    this.#passedBytes += bytes;
    return this.#passedBytes;
  }
}
