import { ABSENT, BATCH_ROWS, Batch, type Context, columnOf, type Stream, UserError } from "../../../core/index.ts";
import { fileReader } from "../inference/file-reader.ts";
import { errorIn } from "../io/files.ts";
import { ParquetFile } from "./file.ts";
import { type Reading, readingsOf } from "./readings.ts";
import { notedTypes } from "./type-note.ts";

/** Holds the needed columns of one row group at a time. */
function* batchesIn(path: string, readings: readonly (Reading | undefined)[], context: Context): Stream {
  const file = new ParquetFile(path);
  const label = `reading ${path}`;
  const total = Number(file.metadata.num_rows);
  let done = 0;
  try {
    for (const group of file.metadata.row_groups) {
      context.console.progress(label, done, total);
      const rows = Number(group.num_rows);
      const stored = readings.map((reading) => (reading ? file.values(group, reading.source, reading.decoding) : []));
      for (let start = 0; start < rows; start += BATCH_ROWS) {
        const length = Math.min(BATCH_ROWS, rows - start);
        const columns = readings.map((reading, index) => {
          if (!reading) return ABSENT;
          const values: unknown[] = [];
          try {
            for (let row = start; row < start + length; row++) {
              const value = stored[index][row];
              values.push(value === null || value === undefined ? undefined : reading.convert(value as never));
            }
          } catch (error) {
            const place = `row ${done + start + values.length + 1}, column ${reading.source}`;
            throw error instanceof UserError ? errorIn(path, place, error.message) : error;
          }
          return columnOf(reading.dataType, values);
        });
        yield Batch.ofColumns(length, columns);
      }
      done += rows;
    }
  } finally {
    file.close();
    context.console.progress(label, total, total);
  }
}

export const readparquet = fileReader({
  name: "readparquet",
  help: "Reads a Parquet file, and of it only the columns that the query uses.",
  example: ["readparquet('examples/files/towns.parquet') max[Population]", "1084831"],
  inspect(path, { registry }) {
    const file = new ParquetFile(path);
    try {
      const noted = notedTypes(file.metadata);
      const columns = file.columns.flatMap((column) =>
        readingsOf(file, column, registry.dataType(noted.get(column.element.name) ?? "")),
      );
      const neededOnly = (needed: readonly boolean[]) =>
        columns.map((column, index) => (needed[index] ? column : undefined));
      return { columns, warnings: [], read: (needed, context) => batchesIn(path, neededOnly(needed), context) };
    } finally {
      file.close();
    }
  },
});
