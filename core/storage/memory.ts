import { allocateWithin } from "../columns/allocator.ts";
import { BlockCache } from "./block-cache.ts";

export interface Reservation {
  /** Counts bytes that the operator now holds. False means that it should spill and release. */
  grow(bytes: number): boolean;
  /** Gives everything back; the reservation can then grow again. */
  release(): void;
}

/** However much is reserved, the cache keeps this part of the budget, or every fetched tuple would cost a read. */
const LEAST_CACHE_SHARE = 1 / 16;

/** The memory that the sorts, joins, groupings and caches of one process share. The cache gets what is left. */
export class MemoryBudget {
  readonly cache: BlockCache;
  #used = 0;
  #holders = 0;

  constructor(readonly limit: number) {
    allocateWithin(limit);
    this.cache = new BlockCache(() => Math.max(limit - this.#used, limit * LEAST_CACHE_SHARE));
  }

  /** The bytes that operators hold. */
  get reserved(): number {
    return this.#used;
  }

  /** A share of the budget for one operator, which must release it when done. */
  reserve(): Reservation {
    let held = 0;
    const add = (bytes: number): void => {
      this.#holders += Number(held + bytes > 0) - Number(held > 0);
      held += bytes;
      this.#used += bytes;
    };
    return {
      grow: (bytes) => {
        add(bytes);
        this.cache.shrink();
        return this.#used <= this.limit || held <= this.#guaranteed();
      },
      release: () => add(-held),
    };
  }

  /** What an operator may hold even if others have taken all: spilling less than this would free nothing. */
  #guaranteed(): number {
    return this.limit / (2 * Math.max(this.#holders, 4));
  }
}
