import { duration } from "../../algebras/datetime/index.ts";
import { intervalOfDuration, intervalText } from "../../algebras/sql/index.ts";
import { visibleText } from "../../api/terminal-text.ts";
import {
  constructorName,
  dataToText,
  isFunction,
  rowsOf,
  type TypedValue,
  unparse,
  valueToList,
  vocabularyOf,
} from "../../core/host.ts";
import { type Context, type DataType, describeType, type NestedList, writeList } from "../../core/index.ts";
import type { Format } from "./format.ts";
import { drawGrid } from "./grid.ts";

const cell = (dataType: DataType, value: unknown): string =>
  value === undefined ? "undefined" : dataToText(dataType, value);

/** In a column, `42 days` reads better than `(42 0)`. */
const field = (dataType: DataType, value: unknown): string =>
  dataType === duration && value !== undefined
    ? intervalText(intervalOfDuration(value as number))
    : cell(dataType, value);

export const table: Format = (result, context, output, view) => {
  if (result.kind === "sequence") return;
  if (result.kind === "text") return output.line(visibleText(result.text));
  if (result.kind === "inquiry") {
    const { rows } = result;
    if (rows.length === 0) return output.line("none");
    const columns = Object.keys(rows[0]).map((name) => ({ name, numeric: false }));
    return drawGrid({ columns, count: rows.length, read: () => rows.map(Object.values) }, output, {
      width: view.width,
    });
  }
  const rows = rowsOf(result, context);
  if (!rows) return output.line(visibleText(describeValue(result, context)));
  const { attributes } = rows.schema;
  const columns = attributes.map(({ name, dataType }) => ({ name, numeric: /^(int|real)$/.test(dataType.layout) }));
  function* read() {
    for (const row of rows?.read() ?? []) yield attributes.map(({ dataType, index }) => field(dataType, row[index]));
  }
  drawGrid({ columns, count: rows.count, read }, output, view);
};

function describeValue({ type, value }: TypedValue, context: Context): string {
  const { registry } = context;
  const dataType = registry.dataType(type);
  if (dataType) return cell(dataType, value);
  if (isFunction(type)) return unparse(value as NestedList, vocabularyOf(context));
  const definition = registry.typeConstructor(constructorName(type));
  if (definition?.describe) return definition.describe(value, type, context);
  return definition?.toList ? writeList(valueToList(type, value, context)) : describeType(type);
}
