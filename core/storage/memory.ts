import { allocateWithin } from "../columns/allocator.ts";
import { keepGarbageWithin } from "../threads/garbage-watch.ts";
import { Admission } from "./admission.ts";
import { BlockCache, type ColumnSharing } from "./block-cache.ts";
import { Ledger } from "./ledger.ts";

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
  ledger = new Ledger();
  #holders = 0;

  constructor(readonly limit: number) {
    allocateWithin(limit);
    keepGarbageWithin(this);
    this.cache = new BlockCache((held) => this.#cacheRoom(held));
  }

  /** @internal For the thread that runs the queries, before it has reserved or cached anything. */
  shareAmong(threads: number, columns: ColumnSharing): void {
    this.ledger = Ledger.shared(threads);
    this.#share(columns);
  }

  /** @internal For a helper or a lane. `poolSize` threads work on one query. */
  join(thread: number, entries: Float64Array, poolSize: number, columns: ColumnSharing): void {
    this.ledger = new Ledger(thread, entries, Math.max(poolSize, 2));
    this.#share(columns);
  }

  /** The bytes that operators hold. */
  get reserved(): number {
    return this.ledger.reserved;
  }

  /** @internal */
  get cacheRoomLeft(): number {
    const { ledger, limit } = this;
    return Math.max(limit - ledger.reserved, limit * LEAST_CACHE_SHARE) - ledger.cachedByOthers - this.cache.byteLength;
  }

  /** A share of the budget for one operator, which must release it when done. */
  reserve(): Reservation {
    let held = 0;
    const add = (bytes: number): void => {
      this.#holders += Number(held + bytes > 0) - Number(held > 0);
      held += bytes;
      this.ledger.reserve(bytes);
    };
    return {
      grow: (bytes) => {
        add(bytes);
        this.cache.shrink();
        return this.reserved <= this.limit || held <= this.#guaranteed();
      },
      release: () => add(-held),
    };
  }

  #share(columns: ColumnSharing): void {
    this.cache.sharing = columns;
    this.cache.admission = new Admission(this);
  }

  /** A helper caches only what cannot be shared, such as objects, and all helpers together get half of the room. */
  #cacheRoom(held: number): number {
    const { ledger, limit } = this;
    ledger.cached = held;
    const left = limit - ledger.reserved - ledger.cachedByOthers;
    if (ledger.thread === 0) return Math.max(left, limit * LEAST_CACHE_SHARE);
    return Math.max(Math.min(left, limit / (2 * ledger.threads)), (limit * LEAST_CACHE_SHARE) / ledger.threads);
  }

  /** What an operator may hold even if others have taken all: spilling less than this would free nothing. */
  #guaranteed(): number {
    return this.limit / (2 * Math.max(this.#holders, 4) * (this.ledger.thread === 0 ? 1 : this.ledger.threads));
  }
}
