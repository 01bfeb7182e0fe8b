import type { FileMetaData } from "hyparquet";
import { ABSENT, BATCH_ROWS, Batch, type Context, type Stream } from "../../../core/index.ts";
import { systemWarnings } from "../geometry/systems.ts";
import { fileReader } from "../inference/file-reader.ts";
import { errorIn } from "../io/files.ts";
import { BadValue } from "./conversions.ts";
import { ParquetFile } from "./file.ts";
import type { ChunkReader } from "./flat.ts";
import { holdsGeometries, type Reading, readingsOf } from "./readings.ts";
import type { Field } from "./schema.ts";
import { notedTypes } from "./type-note.ts";

/** Holds one page and the dictionary of each needed column at a time. */
function* batchesIn(path: string, readings: readonly (Reading | undefined)[], context: Context): Stream {
  const file = new ParquetFile(path);
  const label = `reading ${path}`;
  const total = file.metadata.row_groups.reduce((sum, group) => sum + Number(group.num_rows), 0);
  let done = 0;
  try {
    for (const group of file.metadata.row_groups) {
      const readers: ChunkReader[] = [];
      for (const end = done + Number(group.num_rows); done < end; ) {
        context.console.progress(label, done, total);
        const length = Math.min(BATCH_ROWS, end - done);
        const columns = readings.map((reading, index) => {
          if (!reading) return ABSENT;
          const column = `column ${reading.source}`;
          try {
            readers[index] ??= file.decoding(column, () => reading.open(file, group));
            return file.decoding(column, () => readers[index].take(length));
          } catch (error) {
            context.checkCancelled();
            if (!(error instanceof BadValue)) throw error;
            const row = error.index < 0 ? `a row up to ${end}` : `row ${done + error.index + 1}`;
            throw errorIn(path, `${row}, ${column}`, error.message);
          }
        });
        yield Batch.ofColumns(length, columns);
        done += length;
      }
    }
  } finally {
    file.close();
    context.console.progress(label, total, total);
  }
}

/** GeoParquet describes a column's coordinate system in the footer. Parquet's own types name it, or a note that does. */
function systemOf({ key_value_metadata: notes }: FileMetaData, { element }: Field): unknown {
  const note = (name: string) => notes?.find(({ key }) => key === name)?.value;
  const named = (element.logical_type as { crs?: string }).crs;
  const described = JSON.parse(note("geo") || "{}")?.columns?.[element.name]?.crs;
  return described ?? (named && (note(named.replace(/^projjson:/, "")) ?? named));
}

export const readparquet = fileReader({
  name: "readparquet",
  help: "Reads a Parquet file, and of it only the columns that the query uses.",
  example: ["readparquet('examples/files/towns.parquet') max[Population]", "1084831"],
  inspect(path, { registry }) {
    const file = new ParquetFile(path);
    try {
      const noted = notedTypes(file.metadata);
      const columns = file.columns.flatMap((column) => {
        const { name } = column.element;
        return file.decoding(`column ${name}`, () =>
          readingsOf(file, column, registry.dataType(noted.get(name) ?? "")),
        );
      });
      const warnings = file.columns
        .filter(holdsGeometries)
        .flatMap((column) => systemWarnings(systemOf(file.metadata, column)));
      const neededOnly = (needed: readonly boolean[]) =>
        columns.map((column, index) => (needed[index] ? column : undefined));
      return {
        columns,
        warnings: [...new Set(warnings)],
        read: (needed, context) => batchesIn(path, neededOnly(needed), context),
      };
    } finally {
      file.close();
    }
  },
});
