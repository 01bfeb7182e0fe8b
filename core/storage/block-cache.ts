interface Entry {
  readonly home: Map<number, Entry>;
  readonly key: number;
  readonly value: unknown;
  readonly bytes: number;
  uses: number;
  position: number;
}

/** The entries of one file. */
export interface CacheArea<T> {
  get(key: number): T | undefined;
  put(key: number, value: T, bytes: number): void;
  clear(): void;
}

const CANDIDATES = 5;
const MAX_USES = 7;
const BYTES_PER_ENTRY = 400;

/**
 * Decoded blocks and pages. Of a few entries picked at random the least used is evicted: so one large scan
 * displaces mostly its own blocks, and repeated scans of more than fits still find some, where LRU finds none.
 */
export class BlockCache {
  readonly #entries: Entry[] = [];
  #bytes = 0;
  #random = 1;

  constructor(private readonly capacity: () => number) {}

  get byteLength(): number {
    return this.#bytes;
  }

  area<T>(): CacheArea<T> {
    const home = new Map<number, Entry>();
    return {
      get(key) {
        const entry = home.get(key);
        if (entry === undefined) return undefined;
        if (entry.uses < MAX_USES) entry.uses++;
        return entry.value as T;
      },
      put: (key, value, size) => {
        const bytes = size + BYTES_PER_ENTRY;
        if (home.has(key) || bytes > this.capacity()) return;
        this.#bytes += bytes;
        this.shrink();
        const entry = { home, key, value, bytes, uses: 0, position: this.#entries.length };
        this.#entries.push(entry);
        home.set(key, entry);
      },
      clear: () => {
        for (const entry of home.values()) this.#remove(entry);
      },
    };
  }

  /** Evicts until the cache is within its capacity. */
  shrink(): void {
    while (this.#entries.length > 0 && this.#bytes > this.capacity()) this.#remove(this.#victim());
  }

  #victim(): Entry {
    const candidates: Entry[] = [];
    while (candidates.length < CANDIDATES) {
      this.#random = (this.#random * 48271) % 0x7fffffff;
      const entry = this.#entries[this.#random % this.#entries.length];
      if (entry.uses === 0) return entry;
      candidates.push(entry);
    }
    // Past uses fade only when nothing unused is found.
    for (const entry of candidates) entry.uses >>= 1;
    return candidates.reduce((least, entry) => (entry.uses < least.uses ? entry : least));
  }

  #remove(entry: Entry): void {
    const last = this.#entries.pop() as Entry;
    if (last !== entry) {
      last.position = entry.position;
      this.#entries[entry.position] = last;
    }
    entry.home.delete(entry.key);
    this.#bytes -= entry.bytes;
  }
}
