import type { Batch, Stream } from "../columns/batch.ts";
import { compact } from "../columns/concat.ts";
import type { Schema } from "../types/schema.ts";
import type { BlobWriter, StoredBlob } from "./blob.ts";
import { Segment } from "./segment/segment.ts";
import { SegmentWriter } from "./segment/writer.ts";

/** Batches set aside on disk. Absent columns stay absent, and tuple ids are kept. */
export interface SpillFile {
  write(batch: Batch): void;
  /** The batches as written; may be called more than once. */
  read(): Stream;
  remove(): void;
}

/** A segment whose header never leaves memory. Its blocks bypass the cache, since most are read once. */
export class SpilledSegment implements SpillFile {
  readonly #writer: SegmentWriter;
  #blob: StoredBlob | undefined;

  constructor(
    private readonly schema: Schema,
    private readonly sink: BlobWriter,
    private readonly removeFile: () => void,
  ) {
    this.#writer = new SegmentWriter(schema, sink, { bounds: false });
  }

  write(batch: Batch): void {
    this.#closeReader();
    if (batch.length > 0) this.#writer.writeBlock(compact(batch));
  }

  *read(): Stream {
    this.#blob ??= this.sink.finish();
    const segment = new Segment(this.#blob, this.schema, this.#writer.header(), undefined);
    // Compacting loads the columns, so that a batch may outlive the file.
    for (const batch of segment.scan()) yield compact(batch);
  }

  remove(): void {
    this.#closeReader();
    this.removeFile();
  }

  #closeReader(): void {
    this.#blob?.release();
    this.#blob = undefined;
  }
}
