import { sharingApart } from "../../columns/allocator.ts";
import { Batch, type Stream } from "../../columns/batch.ts";
import { ABSENT, type Column, NumberColumn } from "../../columns/column.ts";
import { ABSENT_VECTOR, Vector } from "../../columns/vector.ts";
import { UserError } from "../../errors.ts";
import type { Schema } from "../../types/schema.ts";
import type { ColumnArea } from "../block-cache.ts";
import { type ByteSource, readVerified } from "../bytes/source.ts";
import { readHeader } from "../bytes/trailer.ts";
import type { MemoryBudget } from "../memory.ts";
import { uniqueId } from "../unique-id.ts";
import { decodeColumn } from "./column-codec.ts";
import { decompressColumn } from "./compressed-column.ts";
import {
  CHECKSUM,
  ENTRY_NUMBERS,
  LEAST,
  LENGTH,
  MOST,
  numbersPerBlock,
  OFFSET,
  type ScanRange,
  SEGMENT,
  type SegmentHeader,
  storedTypes,
} from "./directory.ts";
import { type Statistics, statisticsOf } from "./statistics.ts";

/** For guessing the memory of objects whose type does not measure them. */
const USUAL_COMPRESSION = 4;

/** Some rows of a segment. The tuple ids are a column after those of the attributes. */
export class SegmentBlock {
  readonly length: number;

  /** @internal */
  constructor(
    private readonly segment: Segment,
    private readonly start: number,
  ) {
    this.length = segment.header.directory[start];
  }

  get idColumn(): number {
    return this.segment.schema.attributes.length;
  }

  /** Where a column lies in the segment; an absent one has length 0. */
  extent(column: number): { offset: number; length: number } {
    return { offset: this.#number(column, OFFSET), length: this.#number(column, LENGTH) };
  }

  least(column: number): number {
    return this.#number(column, LEAST);
  }

  most(column: number): number {
    return this.#number(column, MOST);
  }

  mayHold(ranges: readonly ScanRange[]): boolean {
    for (const { attribute, least, most } of ranges) {
      if (this.most(attribute) < least || this.least(attribute) > most) return false;
    }
    return true;
  }

  column(column: number): Column {
    const key = this.start + column;
    return this.segment.cache?.get(key) ?? this.#load(column, key);
  }

  vector(column: number): Vector {
    return this.#number(column, LENGTH) === 0 ? ABSENT_VECTOR : new Vector(() => this.column(column));
  }

  /** Each column is read when it is first used. */
  batch(ids?: Vector): Batch {
    const count = this.idColumn;
    const vectors: Vector[] = [];
    for (let column = 0; column < count; column++) vectors.push(this.vector(column));
    return new Batch(this.length, vectors, ids ?? this.vector(count));
  }

  #number(column: number, field: number): number {
    return this.segment.header.directory[this.start + 1 + column * ENTRY_NUMBERS + field];
  }

  #load(column: number, key: number): Column {
    const { source, schema, cache, header } = this.segment;
    const { offset, length } = this.extent(column);
    if (length === 0) return ABSENT;
    const type = schema.attributes[column]?.dataType;
    const read = () => readVerified(source, offset, length, this.#number(column, CHECKSUM));
    // A plain column is used where it was read, so only its bytes belong in shared memory.
    const compressed = header.compressed && read();
    const decode = () =>
      compressed ? decompressColumn(compressed, this.length, type) : decodeColumn(read(), this.length, type);
    const areObjects = type?.layout === "object";
    const isKept = areObjects || cache?.admits(key, source.size);
    let decoded = isKept && !areObjects && cache?.isShared() ? sharingApart(decode) : decode();
    if (decoded.kind === "number") {
      decoded = new NumberColumn(decoded.layout, decoded.data, decoded.valid, this.least(column), this.most(column));
    }
    const unmeasured = decoded.kind === "object" && !decoded.dataType.byteLength;
    const bytes = decoded.byteLength + (unmeasured ? length * (compressed ? USUAL_COMPRESSION : 1) : 0);
    if (isKept) cache?.put(key, decoded, bytes);
    else cache?.pass(key, bytes);
    return decoded;
  }
}

/** An immutable sequence of blocks of rows: a part of a relation, a piece of a file list, or a spill file. */
export class Segment {
  readonly blocks: readonly SegmentBlock[];
  readonly rowCount: number;
  #statistics: Statistics | undefined;

  /** @internal */
  constructor(
    readonly source: ByteSource,
    readonly schema: Schema,
    readonly header: SegmentHeader,
    readonly cache: ColumnArea | undefined,
  ) {
    const expected = storedTypes(schema).join(", ");
    const found = header.types.join(", ");
    if (found !== expected) throw new UserError(`${source.name} holds values of ${found}, not of ${expected}`);
    const stride = numbersPerBlock(schema);
    this.blocks = Array.from(
      { length: header.directory.length / stride },
      (_, i) => new SegmentBlock(this, i * stride),
    );
    this.rowCount = this.blocks.reduce((rows, block) => rows + block.length, 0);
    this.#statistics = header.statistics;
  }

  /** Names it among threads, if it is cached. */
  get id(): string | undefined {
    return this.cache?.id;
  }

  /** Reads only the header. With a budget, columns stay in its cache once they have been read. */
  static open(source: ByteSource, schema: Schema, memory?: Pick<MemoryBudget, "cache">): Segment {
    return new Segment(source, schema, readHeader(source, SEGMENT) as SegmentHeader, memory?.cache.columns(uniqueId()));
  }

  /** Blocks that lie outside one of the ranges may be left out. */
  *scan(ranges: readonly ScanRange[] = []): Stream {
    for (const block of this.blocks) if (block.mayHold(ranges)) yield block.batch();
  }

  /** Reads all rows, unless the writer has recorded them. */
  statistics(): Statistics {
    this.#statistics ??= statisticsOf(this.schema, this.scan());
    return this.#statistics;
  }

  /** Drops its columns from the cache. */
  release(): void {
    this.cache?.release();
  }
}
