import { Batch, type Stream } from "../../columns/batch.ts";
import type { Schema } from "../../types/schema.ts";
import type { BlobStore, BlobWriter } from "../blob.ts";
import { BlockCutter } from "../segment/cutter.ts";
import { SegmentWriter } from "../segment/writer.ts";
import { idsOf, Run } from "./run.ts";

/** Nobody can tell when a table is no longer used, so what stays in memory is not reserved, and must be little. */
const inMemoryLimit = (store: BlobStore): number => Math.min(store.memory.limit / 32, 16 << 20);

export interface RunOptions {
  /** Numbers the rows from here. Default: they keep their ids, which must ascend. */
  readonly firstId?: number | undefined;
  /** Makes a blob of even the smallest run. */
  readonly stored?: boolean;
}

/** Gives no run for no rows. */
export function buildRun(schema: Schema, rows: Stream, store: BlobStore, { firstId, stored }: RunOptions): Run[] {
  const outline = { rowCount: 0, firstId: firstId ?? 0, lastId: 0 };
  const held: Batch[] = [];
  let room = stored ? 0 : inMemoryLimit(store);
  let file: { sink: BlobWriter; writer: SegmentWriter } | undefined;

  const cutter = new BlockCutter((block, bytes) => {
    if (firstId === undefined && outline.rowCount === 0) outline.firstId = idsOf(block)[0];
    outline.rowCount += block.length;
    outline.lastId = firstId === undefined ? idsOf(block)[block.length - 1] : firstId + outline.rowCount - 1;
    held.push(block);
    room -= bytes;
    if (room > 0) return;
    if (!file) {
      const sink = store.blobWriter();
      file = { sink, writer: new SegmentWriter(schema, sink, { statistics: true, compressed: true }) };
    }
    for (const each of held.splice(0)) file.writer.writeBlock(each);
  });
  for (const batch of rows) cutter.add(firstId === undefined ? batch : new Batch(batch.length, batch.vectors));
  cutter.flush();

  file?.writer.finish();
  return outline.rowCount === 0 ? [] : [new Run(schema, outline, file ? file.sink.finish() : held)];
}
