import { csvFormat, csvQuoter, guardFormula } from "../../algebras/imex/index.ts";
import { rowsOf, valueToPlain } from "../../core/host.ts";
import type { DataType } from "../../core/index.ts";
import type { Format } from "./format.ts";

const quote = csvQuoter(",;\t");
const NUMBER = /^-?\d+(\.\d*)?(e[-+]?\d+)?$/;

// An empty string is quoted, which tells it from an undefined value.
const textField = (text: string): string => (text === "" ? '""' : quote(guardFormula(text)));

function field(dataType: DataType, value: unknown): string {
  if (value === undefined) return "";
  const text = csvFormat(dataType)(value as never);
  return dataType.layout !== "string" && NUMBER.test(text) ? text : textField(text);
}

/** For spreadsheets: a field that would be taken for a formula gets an apostrophe before it. */
export const csv: Format = (result, context, output) => {
  const record = (fields: readonly string[]) => output.line(fields.join(","));
  if (result.kind === "sequence") return;
  if (result.kind === "text") return record([textField(result.text)]);
  if (result.kind === "inquiry") {
    for (const row of result.rows.slice(0, 1)) record(Object.keys(row));
    for (const row of result.rows) record(Object.values(row).map(textField));
    return;
  }
  const rows = rowsOf(result, context);
  if (!rows) {
    const dataType = context.registry.dataType(result.type);
    return record([dataType ? field(dataType, result.value) : textField(`${valueToPlain(result, context)}`)]);
  }
  record(rows.schema.names);
  for (const row of rows.read())
    record(rows.schema.attributes.map(({ dataType, index }) => field(dataType, row[index])));
};
