// A catalog of version 1 is an LMDB file. LMDB has no checksums and maps its file into memory, so damage would roll it
// back or kill the process. This reader only reads, and holds every part of the file against the others.

import type { Extent } from "../blob.ts";
import { type ByteSource, checksumOf, DamagedData } from "../bytes/source.ts";

const [PAGE_HEADER, NODE_HEADER, META_BYTES] = [24, 8, 160];
const [BRANCH, LEAF, OVERFLOW] = [1, 2, 4];
const MAX_DEPTH = 32;

const wordAt = (bytes: Buffer, offset: number): number => Number(bytes.readBigInt64LE(offset));

interface Tree {
  readonly depth: number;
  readonly entries: number;
  /** -1 if it is empty. */
  readonly root: number;
}

interface Meta {
  readonly pageBytes: number;
  readonly free: Tree;
  readonly main: Tree;
  readonly lastPage: number;
  readonly transaction: number;
}

type Leaf = readonly [key: Buffer, offset: number, length: number];

/** Where the record of each key lies. */
export function readVersion1(file: ByteSource): Map<string, Extent> {
  const records = new Map<string, Extent>();
  for (const [key, offset, length] of new LmdbFile(file).leaves()) {
    records.set(key.toString(), { offset, length, checksum: checksumOf(file.read(offset, length)) });
  }
  return records;
}

class LmdbFile {
  readonly #meta: Meta;
  readonly #pageBytes: number;

  constructor(private readonly file: ByteSource) {
    const first = this.#readMeta(0);
    this.#pageBytes = first.pageBytes;
    const second = this.#readMeta(first.pageBytes);
    const [newer, older] = first.transaction > second.transaction ? [first, second] : [second, first];
    // Commits take turns at the two meta pages, and stamp each page that they write with their number.
    const isInTurn = newer.transaction - older.transaction === Math.min(newer.transaction, 1);
    this.#require(
      isInTurn && this.#stampOf(newer) === newer.transaction && this.#stampOf(older) <= newer.transaction,
      "its meta pages do not agree on the last commit",
    );
    this.#meta = newer;
  }

  leaves(): Leaf[] {
    const used = new Set<number>();
    const leaves = this.#walk(this.#meta.main, used);
    const ascends = leaves.every(([key], at) => at === 0 || Buffer.compare(leaves[at - 1][0], key) < 0);
    this.#require(ascends, "its keys are out of order");
    this.#require(!this.#leadsToOldPage(used), "it refers to a page of an earlier commit");
    return leaves;
  }

  #require(holds: boolean, problem: string): void {
    if (!holds) throw new DamagedData(this.file.name, problem);
  }

  #read(offset: number, length: number): Buffer {
    this.#require(
      offset >= 0 && offset + length <= this.file.size,
      "it is cut short, or refers to a page that it lacks",
    );
    return Buffer.from(this.file.read(offset, length));
  }

  #readMeta(offset: number): Meta {
    const page = this.#read(offset, META_BYTES);
    const pageBytes = page.readUInt32LE(48);
    const isMeta = page.readUInt32LE(24) === 0xbeefc0de && page.readUInt32LE(28) === 2 && pageBytes >= 512;
    this.#require(isMeta, "it does not begin as a catalog does");
    const tree = (at: number): Tree => ({
      depth: page.readUInt16LE(at + 6),
      entries: wordAt(page, at + 32),
      root: wordAt(page, at + 40),
    });
    return { pageBytes, free: tree(48), main: tree(96), lastPage: wordAt(page, 144), transaction: wordAt(page, 152) };
  }

  #stampOf({ free, main }: Meta): number {
    const roots = [free.root, main.root].filter((root) => root !== -1);
    return Math.max(0, ...roots.map((root) => wordAt(this.#read(root * this.#pageBytes, PAGE_HEADER), 8)));
  }

  /** Reads the first of `count` pages, and notes them all as used. */
  #page(number: number, kind: number, used: Set<number>, count = 1): Buffer {
    const page = this.#read(number * this.#pageBytes, this.#pageBytes);
    const isSound = wordAt(page, 0) === number && (page.readUInt16LE(18) & 0xff) === kind && !used.has(number);
    const fits = count > 0 && (number + count - 1) * this.#pageBytes < this.file.size;
    this.#require(
      isSound && fits && wordAt(page, 8) <= this.#meta.transaction,
      `page ${number} is not the one expected`,
    );
    for (let at = 0; at < count; at++) used.add(number + at);
    return page;
  }

  #walk({ root, depth, entries }: Tree, used: Set<number>): Leaf[] {
    const leaves: Leaf[] = [];
    const visit = (number: number, height: number): void => {
      const page = this.#page(number, height > 1 ? BRANCH : LEAF, used);
      const [lower, upper] = [page.readUInt16LE(20), page.readUInt16LE(22)];
      const inPage = (start: number, length: number): void =>
        this.#require(
          lower % 2 === 0 && lower <= upper && start >= PAGE_HEADER + upper && start + length <= page.length,
          `page ${number} is garbled`,
        );
      inPage(PAGE_HEADER + upper, 0);
      for (let slot = 0; slot < lower; slot += 2) {
        const node = PAGE_HEADER + page.readUInt16LE(PAGE_HEADER + slot);
        inPage(node, NODE_HEADER);
        if (height > 1) {
          visit(page.readUIntLE(node, 6), height - 1);
          continue;
        }
        const [length, isLarge] = [page.readUInt32LE(node), page.readUInt16LE(node + 4) === 1];
        const data = node + NODE_HEADER + page.readUInt16LE(node + 6);
        const key = page.subarray(node + NODE_HEADER, data);
        inPage(data, isLarge ? 24 : length);
        const offset = isLarge ? this.#overflow(page.subarray(data), length, used) : number * page.length + data;
        leaves.push([key, offset, length]);
      }
    };
    if (root !== -1) visit(root, Math.min(depth, MAX_DEPTH));
    this.#require(leaves.length === entries, `it has ${leaves.length} records in place of ${entries}`);
    return leaves;
  }

  /** The offset of a record that has pages of its own. */
  #overflow(reference: Buffer, length: number, used: Set<number>): number {
    const [number, stamp, count] = [0, 8, 16].map((at) => wordAt(reference, at));
    const page = this.#page(number, OVERFLOW, used, count);
    const isSound = wordAt(page, 8) === stamp && PAGE_HEADER + length <= count * page.length;
    this.#require(isSound, `page ${number} is not the one expected`);
    return number * page.length + PAGE_HEADER;
  }

  /** Such a page looks sound. But it is listed as free, and the page whose place it took is neither free nor used. */
  #leadsToOldPage(used: ReadonlySet<number>): boolean {
    const { free, lastPage } = this.#meta;
    const known = new Set([0, 1, ...used]);
    let isUsedAndFree = false;
    try {
      for (const [, offset, length] of this.#walk(free, known)) {
        for (const page of freePagesIn(this.#read(offset, length), this.file.size / this.#pageBytes)) {
          isUsedAndFree ||= used.has(page);
          known.add(page);
        }
      }
    } catch (error) {
      // The damage is in the list of free pages, which nothing else needs.
      if (!(error instanceof DamagedData)) throw error;
    }
    return isUsedAndFree && known.size <= lastPage;
  }
}

/** A count, then page numbers. A negative number is the length of a run that starts at the next; 0 is a gap. */
function* freePagesIn(list: Buffer, pagesInFile: number): Generator<number> {
  const words = Array.from({ length: list.length >> 3 }, (_, at) => wordAt(list, 8 * at));
  for (let at = 1; at <= words[0] && at < words.length; at++) {
    const count = words[at] < 0 ? Math.min(-words[at++], pagesInFile) : Math.sign(words[at]);
    for (let page = 0; page < count; page++) yield words[at] + page;
  }
}
