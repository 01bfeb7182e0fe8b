import { stringify } from "csv-stringify/sync";
import { dataToText, rowsOf, valueToPlain } from "../../core/host.ts";
import type { DataType } from "../../core/index.ts";
import type { Output } from "../output.ts";
import type { Format } from "./format.ts";

const ROWS_AT_ONCE = 1000;

// An empty string is quoted, which tells it from an undefined value.
const writeRecords = (output: Output, records: unknown[][]): void =>
  output.write(stringify(records, { escape_formulas: true, quoted_match: /^$|\r/ }));

/** Numbers stay numbers, so that a minus sign is not taken for the start of a formula. */
function field(dataType: DataType, value: unknown): unknown {
  return value === undefined || (typeof value === "number" && isNumeric(dataType)) ? value : dataToText(dataType, value);
}

const isNumeric = ({ layout, toText }: DataType): boolean => !toText && (layout === "int" || layout === "real");

export const csv: Format = (result, context, output) => {
  if (result.kind === "sequence") return;
  if (result.kind === "text") return writeRecords(output, [[result.text]]);
  if (result.kind === "inquiry") {
    return writeRecords(output, [...result.rows.slice(0, 1).map(Object.keys), ...result.rows.map(Object.values)]);
  }
  const rows = rowsOf(result, context);
  if (!rows) {
    const dataType = context.registry.dataType(result.type);
    return writeRecords(output, [[dataType ? field(dataType, result.value) : valueToPlain(result, context)]]);
  }
  const records: unknown[][] = [rows.schema.names];
  for (const row of rows.read()) {
    records.push(rows.schema.attributes.map(({ dataType, index }) => field(dataType, row[index])));
    if (records.length === ROWS_AT_ONCE) writeRecords(output, records.splice(0));
  }
  writeRecords(output, records);
};
