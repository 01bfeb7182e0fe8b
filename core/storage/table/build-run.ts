import { Batch, type Stream } from "../../columns/batch.ts";
import type { Schema } from "../../types/schema.ts";
import type { BlobStore, BlobWriter } from "../blob.ts";
import { BlockCutter } from "../segment/cutter.ts";
import type { EncodedBlock, SegmentOptions } from "../segment/encoded-block.ts";
import { SegmentWriter } from "../segment/writer.ts";
import { idsOf, Run } from "./run.ts";

/** Nobody can tell when a table is no longer used, so what stays in memory is not reserved, and must be little. */
const inMemoryLimit = (store: BlobStore): number => Math.min(store.memory.limit / 32, 16 << 20);

export const STORED_RUN: SegmentOptions = { statistics: true, compressed: true };

export interface RunOptions {
  /** Numbers the rows from here. Default: they keep their ids, which must ascend. */
  readonly firstId?: number | undefined;
  /** Makes a blob of even the smallest run. */
  readonly stored?: boolean;
  /** Default: STORED_RUN. */
  readonly segment?: SegmentOptions;
  /** Encodes many blocks at a time. Default: this thread encodes each as it comes. */
  readonly encode?: ((blocks: readonly Batch[]) => Iterable<EncodedBlock>) | undefined;
}

/** Keeps rows in memory while they are few, and then writes them as a segment. */
export class RunBuilder {
  readonly #outline: { rowCount: number; firstId: number; lastId: number };
  readonly #cutter = new BlockCutter((block, bytes) => this.#hold(block, bytes));
  #held: Batch[] = [];
  #room: number;
  #file: { sink: BlobWriter; writer: SegmentWriter } | undefined;

  constructor(
    private readonly schema: Schema,
    private readonly store: BlobStore,
    private readonly options: RunOptions,
  ) {
    this.#outline = { rowCount: 0, firstId: options.firstId ?? 0, lastId: 0 };
    this.#room = options.stored ? 0 : inMemoryLimit(store);
  }

  get isWriting(): boolean {
    return this.#file !== undefined;
  }

  add(rows: Batch): void {
    this.#cutter.add(this.options.firstId === undefined ? rows : new Batch(rows.length, rows.vectors));
  }

  /** For a block that has been cut elsewhere. Only if rows are numbered. */
  addBlock(block: Batch | EncodedBlock): void {
    this.#cutter.flush();
    if (block instanceof Batch) this.#hold(block, block.byteLength);
    else {
      this.#outline.rowCount += block.length;
      this.#writeHeld().append(block);
    }
  }

  /** Gives no run for no rows. */
  finish(): Run[] {
    this.#cutter.flush();
    if (this.#file) this.#writeHeld().finish();
    const outline = this.#outline;
    if (this.options.firstId !== undefined) outline.lastId = outline.firstId + outline.rowCount - 1;
    return outline.rowCount === 0 ? [] : [new Run(this.schema, outline, this.#file?.sink.finish() ?? this.#held)];
  }

  #hold(block: Batch, bytes: number): void {
    const outline = this.#outline;
    if (this.options.firstId === undefined) {
      if (outline.rowCount === 0) outline.firstId = idsOf(block)[0];
      outline.lastId = idsOf(block)[block.length - 1];
    }
    outline.rowCount += block.length;
    this.#held.push(block);
    this.#room -= bytes;
    if (this.#room <= 0) this.#writeHeld();
  }

  #writeHeld(): SegmentWriter {
    const { segment = STORED_RUN, encode } = this.options;
    if (!this.#file) {
      const sink = this.store.blobWriter();
      this.#file = { sink, writer: new SegmentWriter(this.schema, sink, segment) };
    }
    const [held, { writer }] = [this.#held, this.#file];
    [this.#held, this.#room] = [[], encode ? inMemoryLimit(this.store) : 0];
    if (encode && held.length > 1) for (const block of encode(held)) writer.append(block);
    else for (const block of held) writer.writeBlock(block);
    return writer;
  }
}

export function buildRun(schema: Schema, rows: Stream, store: BlobStore, options: RunOptions): Run[] {
  const builder = new RunBuilder(schema, store, options);
  for (const batch of rows) builder.add(batch);
  return builder.finish();
}
