import {
  type BlobWriter,
  type Column,
  type Context,
  columnOf,
  columnsFromBytes,
  columnsToBytes,
  type DataType,
  type Extent,
  firstToMerge,
  NumberColumn,
  type StoredBlob,
} from "../../core/index.ts";
import { int } from "../standard/index.ts";

/** Keys with tuple ids, ascending by key and then by id. */
export interface Entries {
  readonly keys: ArrayLike<unknown>;
  readonly ids: ArrayLike<number>;
}

/** A page never changes; a change makes new ones from the leaf up to the root. */
export interface Page extends Entries {
  /** None in a leaf. In a branch, entry i is the first entry below child i. */
  readonly children: readonly Node[];
}

/** Where a page has been written. Since parents hold their children's checksums, a page is never taken for another. */
export interface Address extends Extent {
  /** The position in the index's list of blobs. A page refers only to its own blob and to earlier ones. */
  readonly blob: number;
}

/** Undefined stands for no entries. */
export type Node = Page | Address | undefined;

export const NO_CHILDREN: readonly Node[] = [];
export const EMPTY: Page = { keys: [], ids: [], children: NO_CHILDREN };

const ADDRESS_NUMBERS = 4;

/** Roughly what an entry takes in memory. */
export function entryBytes(keyType: DataType, key: unknown): number {
  if (typeof key === "number") return 12;
  return 32 + (typeof key === "string" ? key.length : (keyType.byteLength?.(key) ?? 32));
}

export function pageBytes(keyType: DataType, { keys, children }: Page): number {
  let bytes = 200 + children.length * 64;
  for (let at = 0; at < keys.length; at++) bytes += entryBytes(keyType, keys[at]);
  return bytes;
}

/** The values of a column without undefined ones, in the form that is quickest to search. */
export function keysIn(column: Column): ArrayLike<unknown> {
  if (column.kind === "object") return column.values;
  if (column.kind === "number" && column.layout !== "bool") return column.data;
  const keys = new Array<unknown>(column.length);
  for (let row = 0; row < keys.length; row++) keys[row] = column.get(row);
  return keys;
}

const numberColumn = (layout: "int" | "real", numbers: ArrayLike<number>): Column =>
  new NumberColumn(layout, new Float64Array(numbers));

/** Adds a blob to an index. */
export class PageWriter {
  constructor(
    private readonly keyType: DataType,
    private readonly sink: BlobWriter,
    private readonly earlier: readonly StoredBlob[] = [],
  ) {}

  /** The page's children must have been written. */
  write({ keys, ids, children }: Page): Address {
    const { keyType } = this;
    const addresses = (children as readonly (Address | undefined)[]).flatMap((child) =>
      child ? [child.blob, child.offset, child.length, child.checksum | 0] : [0, 0, 0, 0],
    );
    const keyColumn =
      keyType.layout === "int" || keyType.layout === "real"
        ? numberColumn(keyType.layout, keys as ArrayLike<number>)
        : columnOf(keyType, keys as unknown[]);
    const bytes = columnsToBytes([keyColumn, numberColumn("int", ids), numberColumn("int", addresses)]);
    return { blob: this.earlier.length, ...this.sink.append(bytes) };
  }

  finish(): Pages {
    return new Pages(this.keyType, this.sink.size === 0 ? this.earlier : [...this.earlier, this.sink.finish()]);
  }
}

/** The written pages of an index at one moment. */
export class Pages {
  readonly #caches;

  constructor(
    readonly keyType: DataType,
    readonly blobs: readonly StoredBlob[],
  ) {
    this.#caches = blobs.map((blob) => blob.view("pages", () => blob.cacheArea<Page>()));
  }

  read(node: Node): Page {
    if (node === undefined) return EMPTY;
    if (!("blob" in node)) return node;
    return this.#caches[node.blob].get(node.offset) ?? this.#load(node);
  }

  /** The memory that the pages take which have not been written. */
  unwrittenBytes(node: Node): number {
    if (node === undefined || "blob" in node) return 0;
    return node.children.reduce((bytes, child) => bytes + this.unwrittenBytes(child), pageBytes(this.keyType, node));
  }

  /** Writes the new pages below the root. What is still used of the latest small blobs moves along, and they go. */
  write(root: Node, { store }: Context): { pages: Pages; root: Address | undefined } {
    if (root === undefined) return { pages: new Pages(this.keyType, []), root };
    if ("blob" in root) return { pages: this, root };
    const sizes = this.blobs.map((blob) => blob.size);
    const kept = Math.min(firstToMerge([...sizes, this.unwrittenBytes(root)]), sizes.length);
    const writer = new PageWriter(this.keyType, store.blobWriter(), this.blobs.slice(0, kept));
    const move = (node: Node): Address | undefined => {
      if (node === undefined || ("blob" in node && node.blob < kept)) return node;
      const page = this.read(node);
      return writer.write({ ...page, children: page.children.map(move) });
    };
    const address = move(root);
    return { pages: writer.finish(), root: address };
  }

  #load(address: Address): Page {
    const bytes = this.blobs[address.blob].verified(address);
    const [keys, ids, addresses] = columnsFromBytes(bytes, [this.keyType, int, int]);
    const { data } = addresses as NumberColumn;
    const children: Node[] = [];
    for (let at = 0; at < data.length; at += ADDRESS_NUMBERS) {
      const length = data[at + 2];
      children.push(
        length ? { blob: data[at], offset: data[at + 1], length, checksum: data[at + 3] >>> 0 } : undefined,
      );
    }
    const page = { keys: keysIn(keys), ids: (ids as NumberColumn).data, children };
    const decoded = keys.kind === "number" ? 300 + children.length * 64 : pageBytes(this.keyType, page);
    this.#caches[address.blob].put(address.offset, page, bytes.length + decoded);
    return page;
  }
}
