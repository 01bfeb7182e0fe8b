import type { Column } from "../columns/column.ts";
import type { Admission } from "./admission.ts";

interface Entry {
  readonly home: Map<number, Entry>;
  readonly key: number;
  readonly value: unknown;
  readonly bytes: number;
  readonly onEvicted: Evicted<unknown> | undefined;
  uses: number;
  position: number;
}

/** The entries of one file. */
export interface CacheArea<T> {
  get(key: number): T | undefined;
  put(key: number, value: T, bytes: number): void;
  clear(): void;
}

export interface WatchedArea<T> extends CacheArea<T> {
  has(key: number): boolean;
  entries(): Iterable<[number, T]>;
}

type Evicted<T> = (key: number, value: T, bytes: number) => void;

/** The columns of one segment. */
export interface ColumnArea extends Pick<CacheArea<Column>, "get" | "put"> {
  readonly id: string;
  /** Whether a column that is loaded now should lie in shared memory. */
  isShared(): boolean;
  /** Whether a column that is loaded now should be `put`, rather than `pass`ed. */
  admits(key: number, segmentBytes: number): boolean;
  pass(key: number, bytes: number): void;
  release(): void;
}

/** Keeps columns once for all threads of a process. */
export interface ColumnSharing {
  mayShare(): boolean;
  areaOf(segment: string): CacheArea<Column>;
  forget(segment: string): void;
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

  readonly #columns = new Map<string, CacheArea<Column>>();
  /** Set if the process has several threads. */
  sharing: ColumnSharing | undefined;
  admission: Admission | undefined;

  /** `capacity` is told how many bytes the cache holds. */
  constructor(private readonly capacity: (held: number) => number) {}

  columns(id: string): ColumnArea {
    const { sharing, admission } = this;
    const passedAt = new Map<number, number | undefined>();
    const area = sharing?.areaOf(id) ?? this.#columns.get(id) ?? this.area<Column>();
    if (!sharing) this.#columns.set(id, area);
    return {
      id,
      get: area.get,
      put: area.put,
      isShared: () => sharing?.mayShare() ?? false,
      admits: (key, segmentBytes) => admission?.admits(segmentBytes, passedAt.get(key)) ?? true,
      pass: (key, bytes) => void passedAt.set(key, admission?.pass(bytes)),
      release: () => this.forget(id),
    };
  }

  forget(id: string): void {
    this.sharing?.forget(id);
    this.#columns.get(id)?.clear();
    this.#columns.delete(id);
  }

  get byteLength(): number {
    return this.#bytes;
  }

  area<T>(onEvicted?: Evicted<T>): WatchedArea<T> {
    const home = new Map<number, Entry>();
    return {
      has: (key) => home.has(key),
      entries: () => Array.from(home, ([key, { value }]) => [key, value as T]),
      get(key) {
        const entry = home.get(key);
        if (entry === undefined) return undefined;
        if (entry.uses < MAX_USES) entry.uses++;
        return entry.value as T;
      },
      put: (key, value, size) => {
        const bytes = size + BYTES_PER_ENTRY;
        if (home.has(key) || bytes > this.capacity(this.#bytes)) return;
        this.#bytes += bytes;
        this.shrink();
        const entry = {
          home,
          key,
          value,
          bytes,
          onEvicted: onEvicted as Evicted<unknown>,
          uses: 0,
          position: this.#entries.length,
        };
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
    while (this.#entries.length > 0 && this.#bytes > this.capacity(this.#bytes)) this.#remove(this.#victim());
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
    entry.onEvicted?.(entry.key, entry.value, entry.bytes);
  }
}
