// Values as the page shows them.

import { formatInstant, instant, UNIX_TIME_OF_ORIGIN } from "../../../algebras/datetime/index.ts";
import { endOf, startOf, Timeline } from "../../../algebras/temporal/index.ts";
import { counted } from "../../../api/terminal-text.ts";
import { dataToText } from "../../../core/host.ts";
import type { Batch, DataType, Schema } from "../../../core/index.ts";
import type { ColumnInfo, Page } from "../protocol.ts";

const CELL_LENGTH = 200;
/** Writing out a larger value, only to show its beginning, would hold up the table. */
const LARGE_BYTES = 4096;

export const cutTo = (text: string, length: number): string =>
  text.length > length ? `${text.slice(0, length)}…` : text;

function roleOf(dataType: DataType): ColumnInfo["role"] {
  if (dataType.toGeoJson) return "shape";
  if (dataType.name === instant.name) return "time";
  return dataType.layout === "int" || dataType.layout === "real" || dataType.name === "longint" ? "number" : "other";
}

export const columnsOf = ({ attributes }: Schema): ColumnInfo[] =>
  attributes.map(({ name, dataType }) => ({ name, type: dataType.name, role: roleOf(dataType) }));

function cellOf(dataType: DataType, value: unknown): string | null {
  if (value === undefined) return null;
  if (value instanceof Timeline && value.count > 1) {
    const [from, to] = [startOf(value.from), endOf(value.to)].map((time) => formatInstant(time, " "));
    return `${counted(value.count, "unit")}, ${from} to ${to}`;
  }
  const bytes = dataType.layout === "object" ? (dataType.byteLength?.(value) ?? 0) : 0;
  if (bytes > LARGE_BYTES) return `${dataType.name} of ${Math.round(bytes / 1024)} KiB`;
  return cutTo(dataToText(dataType, value), CELL_LENGTH);
}

export const cellsOf = ({ attributes }: Schema, batch: Batch): Page["cells"] =>
  Array.from({ length: batch.length }, (_, row) =>
    attributes.map(({ dataType, index }) => cellOf(dataType, batch.vectors[index].get(row))),
  );

/** For a chart, or for colours. */
export function plotted(dataType: DataType, value: unknown): number | string | null {
  const role = roleOf(dataType);
  if (value === undefined || role === "other" || role === "shape") return cellOf(dataType, value);
  const number = Number(value) + (role === "time" ? UNIX_TIME_OF_ORIGIN : 0);
  return Number.isFinite(number) ? number : null;
}
