import type { SharedContext } from "../algebra/context.ts";
import type { Column } from "../columns/column.ts";
import { columnFromShared, shareColumn } from "../columns/shared-batch.ts";
import type { ColumnSharing, WatchedArea } from "../storage/block-cache.ts";
import { countShared } from "../threads/garbage-watch.ts";
import type { CacheChange } from "./protocol.ts";

/** Helpers hear of evictions before they keep more than this alive. */
const MOST_UNTOLD_BYTES = 4 << 20;

type Noted = readonly [blob: string, key?: number, column?: Column, loader?: number];

/** Decides which stored columns the process keeps in shared memory, and tells the helpers. See also CacheMirror. */
export class CacheOwner implements ColumnSharing {
  readonly #areas = new Map<string, WatchedArea<Column>>();
  #changes: Noted[] = [];
  /** The thread whose column is being put in. */
  #loader = 0;
  #evictedBytes = 0;
  #hasHelpers = false;

  constructor(
    private readonly context: SharedContext,
    private readonly tell: (changesFor: (thread: number) => CacheChange[]) => void,
  ) {}

  mayShare(): boolean {
    return true;
  }

  areaOf(blob: string): WatchedArea<Column> {
    const known = this.#areas.get(blob);
    if (known) return known;
    const own = this.context.memory.cache.area<Column>((key, column, bytes) => {
      if (column.kind !== "object") this.#note([blob, key], bytes);
    });
    const area: WatchedArea<Column> = {
      ...own,
      put: (key, column, bytes) => {
        own.put(key, column, bytes);
        if (column.kind !== "object" && own.has(key)) this.#note([blob, key, column, this.#loader]);
      },
    };
    this.#areas.set(blob, area);
    return area;
  }

  forget(blob: string): void {
    this.#areas.get(blob)?.clear();
    this.#areas.delete(blob);
    this.#note([blob]);
  }

  /** Takes over a column that a helper has loaded. */
  adopt([blob, key, shared]: CacheChange, bytes: number, thread: number): void {
    const area = this.areaOf(blob);
    countShared(bytes);
    this.#loader = thread;
    area.put(key as number, area.get(key as number) ?? columnFromShared(shared, this.context.registry), bytes);
    this.#loader = 0;
    if (!area.has(key as number)) this.#note([blob, key as number], bytes);
    this.context.memory.budget.ledger.acknowledge(thread, bytes);
  }

  /** For a helper that has just started. */
  everything(): CacheChange[] {
    this.#hasHelpers = true;
    return [...this.#areas].flatMap(([blob, area]) =>
      [...area.entries()].flatMap(([key, column]): CacheChange[] =>
        column.kind === "object" ? [] : [[blob, key, shareColumn(column)]],
      ),
    );
  }

  flush(): void {
    const changes = this.#changes;
    [this.#changes, this.#evictedBytes] = [[], 0];
    if (changes.length === 0) return;
    this.tell((thread) =>
      changes
        .filter(([, , , loader]) => loader !== thread)
        .map(([blob, key, column]) => [blob, key, column && shareColumn(column)]),
    );
  }

  #note(change: Noted, evictedBytes = 0): void {
    if (!this.#hasHelpers) return;
    this.#changes.push(change);
    this.#evictedBytes += evictedBytes;
    if (this.#evictedBytes > MOST_UNTOLD_BYTES || this.#changes.length > 4096) this.flush();
  }
}
