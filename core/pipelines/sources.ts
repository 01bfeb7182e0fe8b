// The bottom layers of pipelines.

import type { Context } from "../algebra/context.ts";
import { BATCH_ROWS, Batch, type Stream } from "../columns/batch.ts";
import { batchFromShared, type SharedBatch, shareBatch, sharedArray } from "../columns/shared-batch.ts";
import { loadedWeightOf } from "../columns/weights.ts";
import { firstNot } from "../compute/sorting/order.ts";
import type { ScanRange } from "../storage/segment/directory.ts";
import { type SharedTable, shareTable, tableFromShared } from "../storage/shared-values.ts";
import type { Table } from "../storage/table.ts";
import { type Layer, layerKind, type Wrapping } from "./layers.ts";

/** Rows of which any stretch can be read. */
export interface Source {
  /** The positions at which its blocks begin, and its end. */
  readonly bounds: readonly number[];
  readonly layer: Layer;
  /** A block can only be read whole, by the morsel in which it begins. */
  readonly isCoarse?: boolean;
}

export function boundsOf(blocks: readonly { readonly length: number }[]): number[] {
  const bounds = [0];
  for (const { length } of blocks) bounds.push(bounds[bounds.length - 1] + length);
  return bounds;
}

/** For rows of which any is as good a place to cut as another. */
export const evenBounds = (total: number): number[] => [
  ...Array.from({ length: Math.ceil(total / BATCH_ROWS) }, (_, block) => block * BATCH_ROWS),
  total,
];

/** `read` gets a block's number, and positions within it. */
export function inBlocks(
  bounds: readonly number[],
  read: (block: number, start: number, end: number) => Stream,
): Wrapping {
  return () =>
    function* (start, end) {
      const count = bounds.length - 1;
      for (let at = firstNot((block) => bounds[block + 1] <= start, 0, count); at < count && bounds[at] < end; at++) {
        yield* read(at, Math.max(start - bounds[at], 0), Math.min(end, bounds[at + 1]) - bounds[at]);
      }
    };
}

function scanning(table: Table, ranges: readonly ScanRange[]): { bounds: number[]; wrap: Wrapping } {
  const blocks = table.blocks(ranges);
  const bounds = boundsOf(blocks);
  function* read(block: number, start: number, end: number): Stream {
    // Deleted rows leave the block shorter than its stretch.
    const batch = blocks[block].read();
    if (start < batch.length) yield batch.slice(start, end);
  }
  return { bounds, wrap: inBlocks(bounds, read) };
}

const tableLayer = layerKind<[SharedTable, readonly ScanRange[]]>(
  "table",
  ([table, ranges], { context }) => scanning(tableFromShared(table, context), ranges).wrap,
);

/** The table as it is now. Blocks that lie outside one of the ranges may be left out. */
export function sourceOfTable(table: Table, ranges: readonly ScanRange[] = []): Source {
  const now = table.snapshot();
  const { bounds, wrap } = scanning(now, ranges);
  return { bounds, layer: tableLayer(wrap, () => [shareTable(now), ranges]) };
}

/** A batch, and the order in which to read its rows if that is not their own. */
export interface Arranged<B = Batch> {
  readonly batch: B;
  readonly order?: Int32Array | undefined;
}

const lengthOf = ({ batch, order }: Arranged<{ length: number }>) => order ?? batch;

function reading(parts: readonly Arranged[]): Wrapping {
  return inBlocks(boundsOf(parts.map(lengthOf)), function* (part, start, end) {
    const { batch, order } = parts[part];
    for (let at = start; at < end; at += BATCH_ROWS) {
      const stop = Math.min(at + BATCH_ROWS, end);
      yield order ? batch.select(order.subarray(at, stop)) : batch.slice(at, stop);
    }
  });
}

export const arrangedFromShared = ({ batch, order }: Arranged<SharedBatch>, { registry }: Context): Arranged => ({
  batch: batchFromShared(batch, registry),
  order,
});

const memoryLayer = layerKind<Arranged<SharedBatch>[]>("memory", (parts, { context }) =>
  reading(parts.map((part) => arrangedFromShared(part, context))),
);

const objectBytesIn = ({ length, vectors }: Batch): number =>
  loadedWeightOf(
    new Batch(
      length,
      vectors.filter((vector) => vector.isLoaded && vector.source.kind === "object"),
    ),
  );

export function sourceOfArranged(parts: readonly Arranged[]): Source {
  const share = () =>
    parts.map(({ batch, order }) => ({ batch: shareBatch(batch), order: order && sharedArray(order) }));
  return {
    bounds: evenBounds(boundsOf(parts.map(lengthOf)).at(-1) as number),
    layer: {
      ...memoryLayer(reading(parts), share),
      bytesToCopy: () => parts.reduce((sum, { batch }) => sum + objectBytesIn(batch), 0),
    },
  };
}

export const sourceOfBatches = (batches: readonly Batch[]): Source => ({
  ...sourceOfArranged(batches.map((batch) => ({ batch }))),
  bounds: boundsOf(batches),
});
