import { type Batch, type Context, type DataType, type Saved, Schema, type Stream } from "../../core/index.ts";
import { type HasOrigin, type IndexOrigin, TID } from "../relational/index.ts";
import type { EntryChanges } from "../update/index.ts";
import { definedEntries, entriesIn } from "./building.ts";
import { type Change, inEntryOrder, TreeChanger } from "./changing.ts";
import { type Node, Pages } from "./pages.ts";
import { type Span, spansBetween } from "./search.ts";

/** An index at one moment. */
export interface IndexState {
  readonly pages: Pages;
  readonly root: Node;
  /** The number of entries. */
  readonly size: number;
  /** For a hash index, the logarithm of the number of buckets. */
  readonly bits: number;
}

/** How a kind of index arranges its entries in B+ trees. */
export interface Arrangement {
  /** `entries` has keys and tids, both defined. */
  build(keyType: DataType, entries: Stream, context: Context, order: KnownOrder): IndexState;
  /** The root of the tree that has the key's entries. */
  treeOf(state: IndexState, key: unknown): Node;
  /** The changes are in entry order. */
  change(state: IndexState, changes: readonly Change[], changer: TreeChanger, context: Context): IndexState;
}

export interface KnownOrder {
  readonly byId: boolean;
  readonly byKey: boolean;
}

export const entrySchema = (keyType: DataType): Schema => new Schema([{ name: "Key", dataType: keyType }, TID]);

/** Changes are applied this many at a time, since each may copy a page. */
const CHANGES_AT_ONCE = 1024;

function changesIn(batch: Batch | undefined, removes: boolean): Change[] {
  if (!batch) return [];
  const { keys, ids } = entriesIn(definedEntries(batch));
  return Array.from(ids, (id, at) => ({ key: keys[at], id, removes }));
}

type SavedIndex = Omit<IndexState, "pages"> & HasOrigin;

/** The value of a `btree` or a `hash`. A search goes on in the state in which it began. */
export class PagedIndex implements HasOrigin {
  /** Counts the changes. */
  revision = 0;
  #bytesMade = 0;

  constructor(
    private readonly arrangement: Arrangement,
    public state: IndexState,
    public origin: IndexOrigin | undefined,
  ) {}

  static load(arrangement: Arrangement, keyType: DataType, { data, blobs }: Required<Saved>): PagedIndex {
    const { origin, ...state } = data as SavedIndex;
    return new PagedIndex(arrangement, { ...state, pages: new Pages(keyType, blobs) }, origin);
  }

  get keyType(): DataType {
    return this.state.pages.keyType;
  }

  /** Only for a B-tree may the bounds differ or be undefined. */
  search(low: unknown, high: unknown): Iterable<Span> {
    return spansBetween(this.state.pages, this.arrangement.treeOf(this.state, low), low, high);
  }

  change({ removed, added }: EntryChanges, context: Context): void {
    this.revision++;
    const changes = inEntryOrder(this.keyType, [...changesIn(removed, true), ...changesIn(added, false)]);
    for (let start = 0; start < changes.length; start += CHANGES_AT_ONCE) {
      const changer = new TreeChanger(this.state.pages);
      this.state = this.arrangement.change(this.state, changes.slice(start, start + CHANGES_AT_ONCE), changer, context);
      this.#limitMemory(changer.bytes, context);
    }
  }

  save(context: Context): Saved {
    this.#write(context);
    const { pages, ...state } = this.state;
    return { data: { ...state, origin: this.origin } satisfies SavedIndex, blobs: pages.blobs };
  }

  hold() {
    const { arrangement, state, origin } = this;
    return { blobs: state.pages.blobs, copy: () => new PagedIndex(arrangement, state, origin) };
  }

  #limitMemory(bytesMade: number, context: Context): void {
    const limit = Math.min(context.memory.limit / 8, 128 << 20);
    this.#bytesMade += bytesMade;
    if (this.#bytesMade < limit) return;
    // Many of the pages made have been replaced again.
    this.#bytesMade = this.state.pages.unwrittenBytes(this.state.root);
    if (this.#bytesMade >= limit / 2) this.#write(context);
  }

  #write(context: Context): void {
    this.state = { ...this.state, ...this.state.pages.write(this.state.root, context) };
    this.#bytesMade = 0;
  }
}
