import { ABSENT, BATCH_ROWS, Batch, checkCancelled, columnOf, type Stream, UserError } from "../../../core/index.ts";
import { errorIn } from "../io/files.ts";
import type { FileColumn } from "./file-reader.ts";

/** One record of a file that is read row by row. */
export interface Placed<T> {
  readonly value: T;
  /** Such as `line 3`. */
  readonly place: string;
}

export interface RowColumn<T> extends FileColumn {
  convert(row: T): unknown;
}

/** Adds the place to what `work` has against a record. */
export function atPlace<T, R>(path: string, { value, place }: Placed<T>, work: (value: T) => R): R {
  try {
    return work(value);
  } catch (error) {
    checkCancelled();
    if (error instanceof RangeError) throw errorIn(path, place, "the value is nested too deeply or too large");
    throw error instanceof UserError ? errorIn(path, place, error.message, error.hint) : error;
  }
}

const BATCH_BYTES = 8 << 20;

/** Converts the needed columns of each record. Batches of large values, such as regions, are short. */
export function* batchesOfRows<T>(
  path: string,
  rows: Iterable<Placed<T>>,
  columns: readonly RowColumn<T>[],
  needed: readonly boolean[],
): Stream {
  const values = columns.map((): unknown[] => []);
  let length = 0;
  let bytes = 0;
  const add = (row: T) => {
    for (let index = 0; index < columns.length; index++) {
      if (!needed[index]) continue;
      const value = columns[index].convert(row);
      values[index].push(value);
      if (typeof value === "string") bytes += value.length;
      else if (value !== undefined) bytes += columns[index].dataType.byteLength?.(value) ?? 8;
    }
  };
  const batch = () =>
    Batch.ofColumns(
      length,
      columns.map(({ dataType }, index) => (needed[index] ? columnOf(dataType, values[index].splice(0)) : ABSENT)),
    );
  for (const row of rows) {
    atPlace(path, row, add);
    if (++length < BATCH_ROWS && bytes < BATCH_BYTES) continue;
    yield batch();
    length = bytes = 0;
  }
  if (length > 0) yield batch();
}
