import { type Batch, type DataType, rowRange } from "../../core/index.ts";
import { numbersOf } from "../relational/index.ts";
import { type Entries, entryBytes, keysIn, type Node, type Page, type PageWriter } from "./pages.ts";

const LEAF_ENTRIES = 512;
const BRANCH_ENTRIES = 128;
const PAGE_BYTES = 32 << 10;
/** However long the keys, so that a tree gets narrower towards its root. */
const LEAST_ENTRIES = 8;

/** How full a page is; above 1 it should be split. */
export const fullness = (entries: number, bytes: number, isBranch: boolean): number =>
  Math.min(entries / LEAST_ENTRIES, Math.max(entries / (isBranch ? BRANCH_ENTRIES : LEAF_ENTRIES), bytes / PAGE_BYTES));

/** A page while it is being filled. */
export class OpenPage implements Page {
  readonly keys: unknown[] = [];
  readonly ids: number[] = [];
  readonly children: Node[] = [];

  add(key: unknown, id: number, child?: Node): void {
    this.keys.push(key);
    this.ids.push(id);
    if (child) this.children.push(child);
  }

  addFrom({ keys, ids, children }: Page, start: number, end: number): void {
    for (let at = start; at < end; at++) this.add(keys[at], ids[at], children[at]);
  }
}

/** Of a batch of keys and tids, the rows in which both are defined. */
export function definedEntries(batch: Batch): Batch {
  const mayLack = ({ source }: Batch["vectors"][number]): boolean => !("valid" in source) || source.valid !== undefined;
  const doubtful = batch.vectors.filter(mayLack);
  if (doubtful.length === 0) return batch;
  return batch.select(rowRange(0, batch.length).filter((row) => doubtful.every((v) => v.get(row) !== undefined)));
}

export const entriesIn = (batch: Batch): Entries => ({
  keys: keysIn(batch.column(0)),
  ids: numbersOf(batch.vectors[1]),
});

/** Builds a tree from ascending entries, holding one page of each level. */
export class TreeBuilder {
  readonly #levels: { page: OpenPage; bytes: number }[] = [];

  constructor(
    private readonly keyType: DataType,
    private readonly writer: PageWriter,
  ) {}

  add(key: unknown, id: number, level = 0, child?: Node): void {
    this.#levels[level] ??= { page: new OpenPage(), bytes: 0 };
    const open = this.#levels[level];
    if (fullness(open.page.keys.length, open.bytes, level > 0) >= 1) this.#close(level);
    open.page.add(key, id, child);
    open.bytes += entryBytes(this.keyType, key);
  }

  /** Gives the root, and is then ready for another tree. */
  finish(): Node {
    for (let level = 0; level < this.#levels.length - 1; level++) this.#close(level);
    const top = this.#levels.splice(0).at(-1);
    return top && this.writer.write(top.page);
  }

  #close(level: number): void {
    const open = this.#levels[level];
    const { page } = open;
    open.page = new OpenPage();
    open.bytes = 0;
    this.add(page.keys[0], page.ids[0], level + 1, this.writer.write(page));
  }
}
