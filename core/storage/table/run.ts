import { Batch, type Stream } from "../../columns/batch.ts";
import { type Column, type NumberArray, NumberColumn } from "../../columns/column.ts";
import { rowRange } from "../../columns/gather.ts";
import { Vector } from "../../columns/vector.ts";
import type { Schema } from "../../types/schema.ts";
import { StoredBlob } from "../blob.ts";
import { readHeader } from "../bytes/trailer.ts";
import { type ScanRange, SEGMENT, type SegmentHeader } from "../segment/directory.ts";
import { Segment, SegmentBlock } from "../segment/segment.ts";
import { type Statistics, statisticsOf } from "../segment/statistics.ts";

export const idsOf = (batch: Batch): NumberArray => (batch.ids.column as NumberColumn).data;

/** The position of the first item whose last id is at least `id`. */
export function firstReaching(items: readonly { readonly lastId: number }[], id: number): number {
  let low = 0;
  for (let high = items.length; low < high; ) {
    const middle = (low + high) >>> 1;
    if (items[middle].lastId < id) low = middle + 1;
    else high = middle;
  }
  return low;
}

function firstAtLeast(ids: NumberArray, id: number): number {
  let low = 0;
  for (let high = ids.length; low < high; ) {
    const middle = (low + high) >>> 1;
    if (ids[middle] < id) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** Rows with ascending tuple ids, in memory or in a segment. */
export class Block {
  readonly length: number;

  constructor(
    private readonly rows: Batch | SegmentBlock,
    readonly firstId: number,
    readonly lastId: number,
  ) {
    this.length = rows.length;
  }

  /** Without gaps, ids need not be stored or read. */
  get #isDense(): boolean {
    return this.lastId - this.firstId + 1 === this.length;
  }

  batch(): Batch {
    const { rows, firstId, lastId } = this;
    const ids = this.#isDense ? new Vector(() => new NumberColumn("int", rowRange(firstId, lastId + 1))) : undefined;
    return rows instanceof SegmentBlock ? rows.batch(ids) : new Batch(rows.length, rows.vectors, ids ?? rows.ids);
  }

  column(attribute: number): Column {
    return this.rows.column(attribute);
  }

  mayHold(ranges: readonly ScanRange[]): boolean {
    return !(this.rows instanceof SegmentBlock) || this.rows.mayHold(ranges);
  }

  /** The first row whose id is at least `id`. */
  rowFrom(id: number): number {
    if (id <= this.firstId) return 0;
    if (id > this.lastId) return this.length;
    const ids = this.storedIds();
    return ids ? firstAtLeast(ids, id) : id - this.firstId;
  }

  /** -1 if no row has this id. Whoever asks often passes `storedIds()`, which the cache may not keep. */
  rowOf(id: number, ids = this.storedIds()): number {
    if (id < this.firstId || id > this.lastId) return -1;
    if (!ids) return id - this.firstId;
    const row = firstAtLeast(ids, id);
    return ids[row] === id ? row : -1;
  }

  /** Undefined if they have no gaps. */
  storedIds(): NumberArray | undefined {
    if (this.#isDense) return undefined;
    const { rows } = this;
    return rows instanceof SegmentBlock ? (rows.column(rows.idColumn) as NumberColumn).data : idsOf(rows);
  }
}

/** What a table records of a run, so that opening the table reads none of them. */
export interface RunOutline {
  readonly rowCount: number;
  readonly firstId: number;
  readonly lastId: number;
}

/** Immutable rows with ascending tuple ids. If the ids have no gaps, the rows need not carry them. */
export class Run implements RunOutline {
  readonly rowCount: number;
  readonly firstId: number;
  readonly lastId: number;
  #blocks: readonly Block[] | undefined;
  #heldBytes: number | undefined;

  constructor(
    readonly schema: Schema,
    outline: RunOutline,
    readonly rows: readonly Batch[] | Segment | StoredBlob,
  ) {
    this.rowCount = outline.rowCount;
    this.firstId = outline.firstId;
    this.lastId = outline.lastId;
  }

  get isInMemory(): boolean {
    return Array.isArray(this.rows);
  }

  /** Infinite for rows that lie elsewhere, and may not last. */
  get heldBytes(): number {
    this.#heldBytes ??= Array.isArray(this.rows)
      ? this.rows.reduce((sum, batch) => sum + batch.byteLength, 0)
      : Infinity;
    return this.#heldBytes as number;
  }

  get isDense(): boolean {
    return this.lastId - this.firstId + 1 === this.rowCount;
  }

  get blob(): StoredBlob | undefined {
    return this.rows instanceof StoredBlob ? this.rows : undefined;
  }

  get blocks(): readonly Block[] {
    this.#blocks ??= this.#makeBlocks();
    return this.#blocks;
  }

  /** The only block that can hold the id. */
  blockFor(id: number): Block | undefined {
    if (id < this.firstId || id > this.lastId) return undefined;
    const { blocks } = this;
    return blocks[firstReaching(blocks, id)];
  }

  *scan(): Stream {
    for (const block of this.blocks) yield block.batch();
  }

  statistics(): Statistics {
    return this.isInMemory ? statisticsOf(this.schema, this.scan()) : this.#segment().statistics();
  }

  #segment(): Segment {
    if (this.rows instanceof Segment) return this.rows;
    const blob = this.rows as StoredBlob;
    const types = this.schema.attributes.map(({ dataType }) => dataType.name).join();
    return blob.view(types, () => {
      return new Segment(blob, this.schema, readHeader(blob, SEGMENT) as SegmentHeader, blob.columns);
    });
  }

  #makeBlocks(): Block[] {
    const parts: readonly (Batch | SegmentBlock)[] = this.isInMemory ? (this.rows as Batch[]) : this.#segment().blocks;
    let next = this.firstId;
    return parts.map((part) => {
      next += part.length;
      if (this.isDense) return new Block(part, next - part.length, next - 1);
      if (part instanceof SegmentBlock) return new Block(part, part.least(part.idColumn), part.most(part.idColumn));
      return new Block(part, idsOf(part)[0], idsOf(part)[part.length - 1]);
    });
  }
}
