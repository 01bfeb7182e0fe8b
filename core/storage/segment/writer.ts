import type { Batch } from "../../columns/batch.ts";
import type { Column, NumberArray } from "../../columns/column.ts";
import type { Schema } from "../../types/schema.ts";
import { type ByteSink, checksumOf } from "../bytes/source.ts";
import { writeHeader } from "../bytes/trailer.ts";
import { ArrayWriter } from "./arrays.ts";
import { encodeColumn } from "./column-codec.ts";
import { BlockCutter } from "./cutter.ts";
import { SEGMENT, type SegmentHeader, storedTypes } from "./directory.ts";
import { StatisticsCollector } from "./statistics.ts";

/** With fewer rows, statistics would be much of the segment, and are computed when asked for. */
const LEAST_ROWS_FOR_STATISTICS = 1024;

// One buffer serves all writers, of which a shuffle has thousands.
const out = new ArrayWriter();

function numberBounds(data: NumberArray): [number, number] {
  let least = data[0];
  let most = data[0];
  let sawNaN = false;
  for (let row = 0; row < data.length; row++) {
    const value = data[row];
    if (value < least) least = value;
    else if (value > most) most = value;
    else if (Number.isNaN(value)) sawNaN = true;
  }
  return sawNaN ? [-Infinity, Infinity] : [least, most];
}

/** No row lies outside these, given that undefined is less than every number. */
function boundsOf(column: Column): [number, number] {
  if (column.kind !== "number") return [-Infinity, Infinity];
  const [least, most] = numberBounds(column.data);
  return [column.valid ? -Infinity : least, most];
}

/** Writes batches, with their tuple ids and absent columns, as one segment. */
export class SegmentWriter {
  readonly #directory: number[] = [];
  readonly #cutter = new BlockCutter((block) => this.writeBlock(block));
  readonly #statistics: StatisticsCollector | undefined;
  /** The rows given so far. */
  rowCount = 0;
  /** The bytes that have gone to the sink. */
  byteLength = 0;

  constructor(
    private readonly schema: Schema,
    private readonly sink: ByteSink,
    /** Without `bounds`, which are the default, no scan can skip a block. */
    private readonly options: { readonly statistics?: boolean; readonly bounds?: boolean } = {},
  ) {
    this.#statistics = options.statistics ? new StatisticsCollector(schema) : undefined;
  }

  write(batch: Batch): void {
    this.rowCount += batch.length;
    this.#cutter.add(batch);
  }

  /** The memory of the rows that wait for their block to fill. */
  get pendingBytes(): number {
    return this.#cutter.pendingBytes;
  }

  /** Writes those rows as a short block. */
  flush(): void {
    this.#cutter.flush();
  }

  /** @internal Writes a compact batch as one block, whatever its size. */
  writeBlock(block: Batch): void {
    const columns = [...block.vectors, block.ids].map((vector) => vector.column);
    this.#statistics?.add(block);
    out.reset();
    const entries = [block.length];
    columns.forEach((column, at) => {
      const start = out.size;
      encodeColumn(out, column, this.schema.attributes[at]?.dataType);
      const length = out.size - start;
      const bounds = this.options.bounds === false ? [-Infinity, Infinity] : boundsOf(column);
      entries.push(this.byteLength + start, length, length && checksumOf(out.bytesFrom(start)), ...bounds);
    });
    this.sink.write(out.bytesFrom(0));
    this.byteLength += out.size;
    for (const entry of entries) this.#directory.push(entry);
  }

  /** @internal Describes the blocks written so far. */
  header(): SegmentHeader {
    const collector = this.#statistics;
    const statistics = collector && collector.rows >= LEAST_ROWS_FOR_STATISTICS ? collector.finish() : undefined;
    return { types: storedTypes(this.schema), directory: Float64Array.from(this.#directory), statistics };
  }

  finish(): void {
    this.#cutter.flush();
    this.byteLength += writeHeader(this.sink, SEGMENT, this.header());
  }
}
