import type { Batch } from "../../columns/batch.ts";
import type { Schema } from "../../types/schema.ts";
import type { ByteSink } from "../bytes/source.ts";
import { writeHeader } from "../bytes/trailer.ts";
import { BlockCutter } from "./cutter.ts";
import {
  CHECKSUM,
  ENTRY_NUMBERS,
  LENGTH,
  numbersPerBlock,
  OFFSET,
  SEGMENT,
  type SegmentHeader,
  storedTypes,
} from "./directory.ts";
import { type EncodedBlock, type EncodedStripe, encodeBlock, type SegmentOptions } from "./encoded-block.ts";
import { StatisticsCollector } from "./statistics.ts";

/** With fewer rows, statistics would be much of the segment, and are computed when asked for. */
const LEAST_ROWS_FOR_STATISTICS = 1024;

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
    private readonly options: SegmentOptions = {},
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
    this.append(encodeBlock(this.schema, block, this.options));
  }

  /** @internal The block must have been encoded with this writer's options. */
  append({ length, bytes, entries, statistics }: EncodedBlock): void {
    this.sink.write(bytes);
    if (statistics) this.#statistics?.merge(statistics);
    this.#directory.push(length);
    entries.forEach((number, at) => {
      this.#directory.push(at % ENTRY_NUMBERS === OFFSET ? this.byteLength + number : number);
    });
    this.byteLength += bytes.length;
  }

  /** @internal Adds blocks whose attributes are absent until they are given to the result, in any order. */
  inStripes(lengths: readonly number[]): (stripe: EncodedStripe) => void {
    const [directory, stride] = [this.#directory, numbersPerBlock(this.schema)];
    const first = directory.length;
    const absent = Array.from({ length: this.schema.attributes.length + 1 }, () => [0, 0, 0, -Infinity, Infinity]);
    for (const length of lengths) directory.push(length, ...absent.flat());
    return ({ position, firstBlock, bytes, parts }) => {
      this.sink.write(bytes);
      parts.forEach(([length, checksum], at) => {
        const entry = first + (firstBlock + at) * stride + 1 + position * ENTRY_NUMBERS;
        directory[entry + OFFSET] = this.byteLength;
        directory[entry + LENGTH] = length;
        directory[entry + CHECKSUM] = checksum;
        this.byteLength += length;
      });
    };
  }

  /** @internal Describes the blocks written so far. */
  header(): SegmentHeader {
    const collector = this.#statistics;
    const statistics = collector && collector.rows >= LEAST_ROWS_FOR_STATISTICS ? collector.finish() : undefined;
    const { compressed = false } = this.options;
    return { types: storedTypes(this.schema), directory: Float64Array.from(this.#directory), compressed, statistics };
  }

  finish(): void {
    this.#cutter.flush();
    this.byteLength += writeHeader(this.sink, SEGMENT, this.header());
  }
}
