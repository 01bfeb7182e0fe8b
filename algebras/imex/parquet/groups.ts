// Row groups are read on any thread, from what a look at their files has found.
import type { RowGroup } from "hyparquet";
import {
  ABSENT,
  BATCH_ROWS,
  Batch,
  type Context,
  type DataType,
  partReader,
  type Stream,
  type StreamPart,
  UserError,
} from "../../../core/index.ts";
import { widened } from "../inference/matching.ts";
import { errorIn } from "../io/files.ts";
import { BadValue } from "./conversions.ts";
import { type KnownFile, ParquetFile } from "./file.ts";
import type { ChunkReader } from "./flat.ts";
import { type Reading, readingsOf } from "./readings.ts";

/** A Reading as plain data. */
export interface PlainReading {
  /** The position of its column. */
  readonly column: number;
  readonly heading: string;
  readonly type: string;
  readonly noted: string | undefined;
}

interface Files {
  /** With a reading for each attribute that is needed. */
  readonly files: readonly (KnownFile & { readonly readings: readonly (PlainReading | undefined)[] })[];
  /** Those of all files together. */
  readonly types: readonly string[];
}

export interface GroupPart extends StreamPart {
  readonly file: number;
  readonly rowsBefore: number;
  /** With only the chunks that are needed. */
  readonly group: RowGroup;
}

/** Batches of large values are short. */
const BATCH_BYTES = 8 << 20;

/** Holds one page and the dictionary of each needed column at a time. */
function* batchesIn(file: ParquetFile, part: GroupPart, readings: readonly (Reading | undefined)[], context: Context) {
  const { group, rows, rowsBefore } = part;
  const bytes = group.columns.reduce((sum, chunk) => sum + Number(chunk.meta_data?.total_uncompressed_size ?? 0), 0);
  const most = Math.min(BATCH_ROWS, Math.ceil((BATCH_BYTES * rows) / Math.max(bytes, 1)));
  const readers: ChunkReader[] = [];
  for (let done = 0; done < rows; done += most) {
    const length = Math.min(most, rows - done);
    const columns = readings.map((reading, index) => {
      if (!reading) return ABSENT;
      const column = `column ${reading.source}`;
      try {
        readers[index] ??= file.decoding(column, () => reading.open(file, group));
        return file.decoding(column, () => readers[index].take(length));
      } catch (error) {
        context.checkCancelled();
        if (!(error instanceof BadValue)) throw error;
        const row = error.index < 0 ? `a row up to ${rowsBefore + rows}` : `row ${rowsBefore + done + error.index + 1}`;
        throw errorIn(file.path, `${row}, ${column}`, error.message);
      }
    });
    yield Batch.ofColumns(length, columns);
  }
}

export const readGroups = partReader<Files, GroupPart>("imex.parquet", ({ files, types }, context) => {
  const { registry } = context;
  function typeNamed(name: string): DataType {
    const dataType = registry.dataType(name);
    if (!dataType) throw new UserError(`the type ${name} is not loaded here`);
    return dataType;
  }
  const common = types.map(typeNamed);
  return function* (part): Stream {
    const known = files[part.file];
    const file = new ParquetFile(known.path, context.memory, known);
    try {
      const readings = known.readings.map((plain) => {
        const found = plain && { heading: plain.heading, dataType: typeNamed(plain.type) };
        return plain && readingsOf(file, file.columns[plain.column], registry.dataType(plain.noted ?? ""), found)[0];
      });
      const own = readings.map((reading, at) => reading?.dataType ?? common[at]);
      yield* widened(batchesIn(file, part, readings, context), own, common);
    } finally {
      file.close();
    }
  };
});
