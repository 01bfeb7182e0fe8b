import type { Context, Extent, StoredBlob } from "../../core/index.ts";
import type { Box } from "../spatial/index.ts";
import { PackedTree } from "./packed-tree.ts";

export type Store = Context["store"];

/** A stored tree of neighbouring entries. It never changes, so versions and copies of an R-tree share it. */
export interface Page {
  readonly blob: StoredBlob;
  readonly extent: Extent;
  readonly count: number;
  readonly box: Box;
}

export function readPage({ blob, extent, box }: Page): PackedTree {
  const cache = blob.view(PackedTree, () => blob.cacheArea<PackedTree>());
  let tree = cache.get(extent.offset);
  if (!tree) {
    const { buffer, byteOffset, length } = blob.verified(extent);
    tree = new PackedTree(box.length / 2, new Float64Array(buffer, byteOffset, length / 8));
    cache.put(extent.offset, tree, length);
  }
  return tree;
}

/** Writes the trees, one at a time, into one new blob. */
export function writePages(trees: Iterable<PackedTree>, store: Store): Page[] {
  const writer = store.blobWriter();
  const written = Array.from(trees, ({ numbers, count, box }) => {
    const extent = writer.append(new Uint8Array(numbers.buffer, numbers.byteOffset, numbers.byteLength));
    return { extent, count, box };
  });
  const blob = writer.finish();
  return written.map((page) => ({ blob, ...page }));
}

/** Before a page's box: its blob's number, its offset, length and checksum there, and the number of its entries. */
const HEADING = 5;

/** The pages as one array of numbers, and the blobs that these refer to. */
export function directoryOf(pages: readonly Page[]): { directory: Float64Array; blobs: StoredBlob[] } {
  const numbers = new Map<StoredBlob, number>();
  const rows = pages.flatMap(({ blob, extent, count, box }) => {
    if (!numbers.has(blob)) numbers.set(blob, numbers.size);
    return [numbers.get(blob) as number, extent.offset, extent.length, extent.checksum, count, ...box];
  });
  return { directory: Float64Array.from(rows), blobs: [...numbers.keys()] };
}

export function pagesIn(directory: Float64Array, blobs: readonly StoredBlob[], dimensions: number): Page[] {
  const width = HEADING + 2 * dimensions;
  return Array.from({ length: directory.length / width }, (_, row) => {
    const [blob, offset, length, checksum, count, ...box] = directory.subarray(row * width, (row + 1) * width);
    return { blob: blobs[blob], extent: { offset, length, checksum }, count, box };
  });
}
