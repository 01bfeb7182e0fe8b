import type { DataType } from "../../algebra/data-type.ts";
import type { Batch } from "../../columns/batch.ts";
import type { Column, NumberArray } from "../../columns/column.ts";
import type { Schema } from "../../types/schema.ts";
import { checksumOf } from "../bytes/source.ts";
import { ArrayWriter } from "./arrays.ts";
import { encodeColumn } from "./column-codec.ts";
import { compressColumn } from "./compressed-column.ts";
import { type Statistics, statisticsOf } from "./statistics.ts";

export interface SegmentOptions {
  readonly statistics?: boolean;
  /** Without `bounds`, which are the default, no scan can skip a block. */
  readonly bounds?: boolean;
  /** Pays for rows that are kept, but not for those that are read once. */
  readonly compressed?: boolean;
}

/** A block that only needs to be appended to its segment. Any thread can make it. */
export interface EncodedBlock {
  readonly length: number;
  readonly bytes: Uint8Array;
  /** Its columns' entries in the directory, with offsets from the start of the block. */
  readonly entries: readonly number[];
  readonly statistics: Statistics | undefined;
}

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

/** The block must be compact. The bytes are valid until the next call. */
export function encodeBlock(schema: Schema, block: Batch, options: SegmentOptions): EncodedBlock {
  const columns = [...block.vectors, block.ids].map((vector) => vector.column);
  const statistics = options.statistics ? statisticsOf(schema, [block]) : undefined;
  const encode = options.compressed ? compressColumn : encodeColumn;
  out.reset();
  const entries: number[] = [];
  columns.forEach((column, at) => {
    const start = out.size;
    encode(out, column, schema.attributes[at]?.dataType);
    const length = out.size - start;
    const bounds = options.bounds === false ? [-Infinity, Infinity] : boundsOf(column);
    entries.push(start, length, length && checksumOf(out.bytesFrom(start)), ...bounds);
  });
  return { length: block.length, bytes: out.bytesFrom(0), entries, statistics };
}

/** One attribute of some consecutive blocks, which have no bounds. */
export interface EncodedStripe {
  readonly position: number;
  readonly firstBlock: number;
  readonly bytes: Uint8Array;
  /** For each block the length and the checksum of its bytes. */
  readonly parts: readonly (readonly [length: number, checksum: number])[];
}

const STRIPE_BYTES = 1 << 20;

/** `columns` has one for each block. The bytes of a stripe are valid until anything else is encoded. */
export function* encodeStripes(
  position: number,
  columns: Iterable<Column>,
  compressed: boolean,
  type?: DataType,
): Generator<EncodedStripe> {
  const encode = compressed ? compressColumn : encodeColumn;
  let firstBlock = 0;
  let parts: [number, number][] = [];
  for (const column of columns) {
    if (parts.length === 0) out.reset();
    const start = out.size;
    encode(out, column, type);
    parts.push([out.size - start, checksumOf(out.bytesFrom(start))]);
    if (out.size < STRIPE_BYTES) continue;
    yield { position, firstBlock, bytes: out.bytesFrom(0), parts };
    [firstBlock, parts] = [firstBlock + parts.length, []];
  }
  if (parts.length > 0) yield { position, firstBlock, bytes: out.bytesFrom(0), parts };
}
