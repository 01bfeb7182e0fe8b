import type { SharedContext } from "../algebra/context.ts";
import { isShared } from "../columns/allocator.ts";
import type { Column } from "../columns/column.ts";
import { bytesOfShared, columnFromShared, shareColumn } from "../columns/shared-batch.ts";
import type { CacheArea, ColumnSharing } from "../storage/block-cache.ts";
import { countShared } from "../threads/garbage-watch.ts";
import type { CacheChange, FromHelper } from "./protocol.ts";

/** A helper's view of the shared columns that the CacheOwner keeps. Objects go into a cache of its own. */
export class CacheMirror implements ColumnSharing {
  readonly #columns = new Map<string, Map<number, Column>>();
  readonly #ownAreas = new Map<string, CacheArea<Column>>();
  #sentBytes = 0;

  constructor(
    private readonly context: SharedContext,
    private readonly send: (message: FromHelper) => void,
  ) {}

  /** Not while the owner is too busy to take what it has been sent, which nothing would count. */
  mayShare(): boolean {
    const { ledger, limit } = this.context.memory.budget;
    return this.#sentBytes - ledger.acknowledged < limit / (16 * ledger.threads);
  }

  areaOf(blob: string): CacheArea<Column> {
    const own = this.#ownAreas.get(blob) ?? this.context.memory.cache.area<Column>();
    const shared = this.#columnsOf(blob);
    this.#ownAreas.set(blob, own);
    return {
      ...own,
      get: (key) => shared.get(key) ?? own.get(key),
      put: (key, column, bytes) => {
        const array = column.kind === "number" ? column.data : column.kind === "string" && column.dictionary.offsets;
        if (!array || !isShared(array)) return own.put(key, column, bytes);
        shared.set(key, column);
        this.#sentBytes += bytes;
        this.send({ kind: "loaded", change: [blob, key, shareColumn(column)], bytes });
      },
    };
  }

  forget(blob: string): void {
    this.#ownAreas.get(blob)?.clear();
    this.#ownAreas.delete(blob);
    this.#columns.get(blob)?.clear();
    this.#columns.delete(blob);
  }

  apply(changes: readonly CacheChange[]): void {
    for (const [blob, key, column] of changes) {
      if (key === undefined) this.forget(blob);
      else if (!column) this.#columns.get(blob)?.delete(key);
      else if (!this.#columnsOf(blob).has(key)) {
        this.#columnsOf(blob).set(key, columnFromShared(column, this.context.registry));
        countShared(bytesOfShared(column));
      }
    }
  }

  #columnsOf(blob: string): Map<number, Column> {
    const columns = this.#columns.get(blob) ?? new Map<number, Column>();
    this.#columns.set(blob, columns);
    return columns;
  }
}
