import { geoJsonFeatures, jsonText } from "../../algebras/imex/index.ts";
import { type Rows, rowsOf, rowToPlain, type TypedValue, valueToPlain } from "../../core/host.ts";
import { type Context, Schema, Table } from "../../core/index.ts";
import type { Output } from "../output/output.ts";
import type { Format } from "./format.ts";

function writeArray<T>(output: Output, items: Iterable<T>, plainOf: (item: T) => unknown): void {
  let separator = "\n";
  output.write("[");
  for (const item of items) {
    output.write(separator + jsonText(plainOf(item)));
    separator = ",\n";
  }
  output.write(separator === "\n" ? "]" : "\n]");
}

export const json: Format = (result, context, output) => {
  if (result.kind === "sequence") return;
  const rows = result.kind === "value" && result.value instanceof Table ? rowsOf(result, context) : undefined;
  if (rows) writeArray(output, rows.read(), (row) => rowToPlain(rows.schema, row));
  else if (result.kind === "inquiry") writeArray(output, result.rows, (row) => row);
  else output.write(jsonText(result.kind === "text" ? result.text : valueToPlain(result, context)));
  output.line("");
};

/** A result that is neither rows nor a geometry is written as JSON. */
export const geoJson: Format = (result, context, output, view) => {
  const rows = result.kind === "value" ? (rowsOf(result, context) ?? loneGeometry(result, context)) : undefined;
  if (!rows) return json(result, context, output, view);
  output.write('{"type":"FeatureCollection","features":');
  writeArray(output, rows.read(), geoJsonFeatures(rows.schema, context));
  output.line("}");
};

function loneGeometry({ type, value }: TypedValue, context: Context): Rows | undefined {
  const dataType = context.registry.dataType(type);
  return dataType?.toGeoJson && { schema: Schema.ofValues(dataType), count: 1, read: () => [[value]] };
}
