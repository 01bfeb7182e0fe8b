import type { Batch, Stream } from "../columns/batch.ts";
import { compact } from "../columns/concat.ts";
import { LONG_STRING } from "../columns/dictionary.ts";
import type { Schema } from "../types/schema.ts";
import type { BlobWriter, StoredBlob } from "./blob.ts";
import type { EncodedStripe } from "./segment/encoded-block.ts";
import { Segment } from "./segment/segment.ts";
import { SegmentWriter } from "./segment/writer.ts";

/** Batches set aside on disk. Absent columns stay absent, and tuple ids are kept. */
export interface SpillFile {
  write(batch: Batch): void;
  /** @internal For an empty file: begins blocks of these lengths, and gives the function that takes their attributes. */
  inStripes(lengths: readonly number[], compressed: boolean): (stripe: EncodedStripe) => void;
  /** The batches as written; may be called more than once. */
  read(): Stream;
  /** One of them, counted from 0. */
  readAt(number: number): Batch;
  remove(): void;
}

/** Long strings compress quickly, and left plain they could take many times the room of their relation. */
export const hasLongStrings = ({ length, vectors }: Batch): boolean =>
  vectors.some(({ source }) => source.kind === "string" && source.byteLength > length * LONG_STRING);

/** A segment whose header never leaves memory. Its blocks bypass the cache, since most are read once. */
export class SpilledSegment implements SpillFile {
  #writer: SegmentWriter | undefined;
  #blob: StoredBlob | undefined;
  #segment: Segment | undefined;

  constructor(
    private readonly schema: Schema,
    private readonly sink: BlobWriter,
    private readonly removeFile: () => void,
  ) {}

  write(batch: Batch): void {
    this.#closeReader();
    if (batch.length === 0) return;
    const block = compact(batch);
    this.#writer ??= new SegmentWriter(this.schema, this.sink, { bounds: false, compressed: hasLongStrings(block) });
    this.#writer.writeBlock(block);
  }

  inStripes(lengths: readonly number[], compressed: boolean): (stripe: EncodedStripe) => void {
    this.#writer = new SegmentWriter(this.schema, this.sink, { bounds: false, compressed });
    return this.#writer.inStripes(lengths);
  }

  *read(): Stream {
    if (!this.#writer) return;
    // Compacting loads the columns, so that a batch may outlive the file.
    for (const batch of this.#open(this.#writer).scan()) yield compact(batch);
  }

  readAt(number: number): Batch {
    this.#segment ??= this.#open(this.#writer as SegmentWriter);
    return compact(this.#segment.blocks[number].batch());
  }

  remove(): void {
    this.#closeReader();
    this.removeFile();
  }

  #open(writer: SegmentWriter): Segment {
    this.#blob ??= this.sink.finish();
    return new Segment(this.#blob, this.schema, writer.header(), undefined);
  }

  #closeReader(): void {
    this.#segment = undefined;
    this.#blob?.release();
    this.#blob = undefined;
  }
}
