import type { Context, StoredBlob } from "../../core/index.ts";
import { Allowance } from "../../core/index.ts";
import type { IndexOrigin } from "../relational/index.ts";
import type { Box } from "../spatial/index.ts";
import { Entries, type PackedTree } from "./packed-tree.ts";
import { type Page, readPage, type Store, writePages } from "./pages.ts";

const PAGE_ENTRIES = 1024;
/** Changes are written out once there are this many, so that they take little memory. */
const MAX_CHANGES = 1 << 16;
/** An entry's box and id in an array that grows in leaps, and its place in the sort. */
const BUILD_BYTES_PER_ENTRY = 128;

const sameBox = (a: Box, b: Box): boolean => a.every((bound, at) => bound === b[at]);

/** What is to become of one page. */
interface Change {
  readonly removed: Set<number>;
  readonly added: Entries;
}

/**
 * Boxes with tuple ids: stored pages of neighbouring entries, under a tree of the pages' boxes that lies in memory.
 * Changes are collected, and then rewrite only the pages that they concern.
 */
export class RTree {
  /** Counts the changes made through this instance. */
  revision = 0;
  origin: IndexOrigin | undefined;
  #pages: readonly Page[];
  #top: PackedTree | undefined;
  readonly #inserted = new Map<number, Box[]>();
  readonly #changes = new Map<number, Change>();
  #changeCount = 0;

  constructor(
    readonly dimensions: number,
    pages: readonly Page[],
    private readonly store: Store,
  ) {
    this.#pages = pages;
  }

  /** `parts` are the records of some entries each. As many as fit into memory are ordered and packed together. */
  static build(dimensions: number, parts: Iterable<Float64Array>, context: Context): RTree {
    function* trees(): Generator<PackedTree> {
      const allowance = new Allowance(context);
      const entries = new Entries(dimensions);
      try {
        for (const records of parts) {
          const before = entries.count;
          entries.addAll(records);
          if (allowance.take((entries.count - before) * BUILD_BYTES_PER_ENTRY)) continue;
          yield* entries.pack(PAGE_ENTRIES);
          entries.count = 0;
          allowance.release();
        }
        yield* entries.pack(PAGE_ENTRIES);
      } finally {
        allowance.release();
      }
    }
    return new RTree(dimensions, writePages(trees(), context.store), context.store);
  }

  /** With all changes applied. */
  get pages(): readonly Page[] {
    if (this.#changeCount > 0) this.#applyChanges();
    return this.#pages;
  }

  get count(): number {
    return this.pages.reduce((sum, page) => sum + page.count, 0);
  }

  /** The ids of the entries whose boxes meet the window, in lists of at least `least` but for the last. */
  *search(window: Box, least: number): Generator<number[]> {
    const { pages } = this;
    let ids: number[] = [];
    for (const page of this.#pagesMeeting(window)) {
      if (readPage(pages[page]).search(window, ids).length < least) continue;
      yield ids;
      ids = [];
    }
    if (ids.length > 0) yield ids;
  }

  insert(box: Box, id: number): void {
    const boxes = this.#inserted.get(id);
    if (boxes) boxes.push(box);
    else this.#inserted.set(id, [box]);
    this.#changed();
  }

  /** Removes one entry with this box and id, if there is one. */
  remove(box: Box, id: number): void {
    if (this.#removeInserted(box, id) || this.#removeStored(box, id)) this.#changed();
  }

  #removeInserted(box: Box, id: number): boolean {
    const boxes = this.#inserted.get(id) ?? [];
    const at = boxes.findIndex((other) => sameBox(box, other));
    return at >= 0 && boxes.splice(at, 1).length > 0;
  }

  #removeStored(box: Box, id: number): boolean {
    // Only boxes that hold all of this one meet it when it is turned inside out.
    const holding = box.map((_, at) => box[at ^ 1]);
    for (const page of this.#pagesMeeting(holding)) {
      const tree = readPage(this.#pages[page]);
      const isIt = (at: number) =>
        tree.idAt(at) === id && sameBox(box, tree.boxAt(at)) && !this.#changes.get(page)?.removed.has(at);
      const position = tree.search(holding, [], true).find(isIt);
      if (position === undefined) continue;
      this.#changeOf(page).removed.add(position);
      return true;
    }
    return false;
  }

  #changed(): void {
    this.revision++;
    if (++this.#changeCount >= MAX_CHANGES) this.#applyChanges();
  }

  #topTree(): PackedTree | undefined {
    if (!this.#top) {
      const entries = new Entries(this.dimensions).reserve(this.#pages.length);
      for (const [number, { box }] of this.#pages.entries()) entries.add(box, number);
      [this.#top] = entries.pack();
    }
    return this.#top;
  }

  #pagesMeeting(window: Box): number[] {
    return this.#topTree()?.search(window, []) ?? [];
  }

  #changeOf(page: number): Change {
    const change = this.#changes.get(page) ?? { removed: new Set(), added: new Entries(this.dimensions) };
    this.#changes.set(page, change);
    return change;
  }

  #applyChanges(): void {
    for (const [id, boxes] of this.#inserted) {
      for (const box of boxes) this.#changeOf(this.#topTree()?.closestTo(box) ?? 0).added.add(box, id);
    }
    const unchanged = this.#pages.filter((_, number) => !this.#changes.has(number));
    const wasteful = mostlyUnused(unchanged);
    const written = writePages(this.#newTrees(unchanged.filter(({ blob }) => wasteful.has(blob))), this.store);
    this.#pages = [...unchanged.filter(({ blob }) => !wasteful.has(blob)), ...written];
    this.#top = undefined;
    this.#inserted.clear();
    this.#changeCount = 0;
  }

  *#newTrees(moved: readonly Page[]): Generator<PackedTree> {
    for (const page of moved) yield readPage(page);
    for (const [number, { removed, added: entries }] of this.#changes) {
      if (number < this.#pages.length) {
        const tree = readPage(this.#pages[number]);
        entries.reserve(tree.count);
        for (let at = 0; at < tree.count; at++) if (!removed.has(at)) entries.add(tree.boxAt(at), tree.idAt(at));
      }
      yield* entries.pack(PAGE_ENTRIES);
      this.#changes.delete(number);
    }
  }
}

/** The blobs that are kept for less than half of their bytes. */
function mostlyUnused(pages: readonly Page[]): Set<StoredBlob> {
  const used = new Map<StoredBlob, number>();
  for (const { blob, extent } of pages) used.set(blob, (used.get(blob) ?? 0) + extent.length);
  return new Set([...used].filter(([blob, bytes]) => 2 * bytes < blob.size).map(([blob]) => blob));
}
