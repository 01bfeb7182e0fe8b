import type { DataType } from "../../core/index.ts";
import { fullness, OpenPage } from "./building.ts";
import { type Entries, type Node, type Page, type Pages, pageBytes } from "./pages.ts";

export interface Change {
  readonly key: unknown;
  readonly id: number;
  readonly removes: boolean;
}

/** A page that is emptier than this is joined with a neighbour. */
const LEAST_FULLNESS = 1 / 4;

/** Ascending; of two changes to one entry the removal comes first. */
export const inEntryOrder = (type: DataType, changes: Change[]): Change[] =>
  changes.sort((a, b) => type.compare(a.key, b.key) || a.id - b.id || Number(b.removes) - Number(a.removes));

/** Applies changes to a B+ tree, all that concern one page at once. The old tree stays as it is. */
export class TreeChanger {
  /** Of the pages made. */
  bytes = 0;
  /** How many entries the tree has gained. */
  growth = 0;
  readonly #type: DataType;

  constructor(private readonly pages: Pages) {
    this.#type = pages.keyType;
  }

  /** The changes must be in entry order. Removing an entry that is not there does nothing. */
  apply(root: Node, changes: readonly Change[]): Node {
    let level = this.#split(this.#changed(this.pages.read(root), changes));
    while (level.length > 1) {
      const parent = new OpenPage();
      for (const page of level) parent.add(page.keys[0], page.ids[0], page);
      level = this.#split(parent);
    }
    let top: Node = level[0];
    while (this.pages.read(top).children.length === 1) top = this.pages.read(top).children[0];
    return top;
  }

  /** The number of entries that are not greater than the change's. */
  #rank({ keys, ids }: Entries, { key, id }: Change, from: number): number {
    let low = from;
    for (let high = keys.length; low < high; ) {
      const middle = (low + high) >>> 1;
      if ((this.#type.compare(keys[middle], key) || ids[middle] - id) <= 0) low = middle + 1;
      else high = middle;
    }
    return low;
  }

  /** The result may be of any size. */
  #changed(page: Page, changes: readonly Change[]): Page {
    return page.children.length === 0 ? this.#changedLeaf(page, changes) : this.#changedBranch(page, changes);
  }

  #changedLeaf(leaf: Page, changes: readonly Change[]): Page {
    const result = new OpenPage();
    let copied = 0;
    for (const change of changes) {
      const end = this.#rank(leaf, change, copied);
      result.addFrom(leaf, copied, end);
      copied = end;
      if (!change.removes) result.add(change.key, change.id);
      else if (result.ids.at(-1) === change.id && this.#type.compare(result.keys.at(-1), change.key) === 0) {
        result.keys.pop();
        result.ids.pop();
      }
    }
    result.addFrom(leaf, copied, leaf.keys.length);
    this.growth += result.keys.length - leaf.keys.length;
    return result;
  }

  #changedBranch(branch: Page, changes: readonly Change[]): Page {
    const { children } = branch;
    const changesOf = new Map<number, Change[]>();
    let child = 0;
    for (const change of changes) {
      child = this.#rank(branch, change, child + 1) - 1;
      if (!changesOf.get(child)?.push(change)) changesOf.set(child, [change]);
    }

    const result = new OpenPage();
    const link = (page: Page): void => {
      for (const part of this.#split(page)) result.add(part.keys[0], part.ids[0], part);
    };
    let small: Page | undefined;
    for (let at = 0; at < children.length; at++) {
      const own = changesOf.get(at);
      if (!own && !small) {
        result.addFrom(branch, at, at + 1);
        continue;
      }
      const old = this.pages.read(children[at]);
      const page = joined(small, own ? this.#changed(old, own) : old);
      small = page.keys.length > 0 && this.#fullness(page) < LEAST_FULLNESS ? page : undefined;
      if (!small) link(page);
    }
    if (small) {
      result.keys.pop();
      result.ids.pop();
      link(joined(this.pages.read(result.children.pop()), small));
    }
    return result;
  }

  #fullness(page: Page): number {
    return fullness(page.keys.length, pageBytes(this.#type, page), page.children.length > 0);
  }

  /** No page for no entries. */
  #split(page: Page): Page[] {
    const { length } = page.keys;
    const bytes = pageBytes(this.#type, page);
    const count = Math.ceil(fullness(length, bytes, page.children.length > 0));
    this.bytes += bytes;
    if (count === 1) return [page];
    return Array.from({ length: count }, (_, part) => {
      const piece = new OpenPage();
      piece.addFrom(page, Math.floor((part * length) / count), Math.floor(((part + 1) * length) / count));
      return piece;
    });
  }
}

function joined(first: Page | undefined, second: Page): Page {
  if (!first) return second;
  const both = new OpenPage();
  for (const page of [first, second]) both.addFrom(page, 0, page.keys.length);
  return both;
}
