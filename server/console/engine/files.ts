// Files to and from the page, by the engine's own readers and writers. Names and options stay atoms of a nested list.

import { checkExpression, evaluate, resultPieces, writeTextFile } from "../../../core/host.ts";
import { type Context, type NestedList, StringAtom, type Table, TextAtom } from "../../../core/index.ts";
import type { DownloadFormat, Order } from "../protocol.ts";

const RESULT = "Result";

const WRITERS = {
  // With a header, and guarded against formulas, since a download is for a spreadsheet.
  csv: ["csvexport", false, true, new StringAtom(","), true],
  json: ["jsonexport"],
  parquet: ["parquetexport"],
  geojson: ["geojsonexport"],
} satisfies Record<string, NestedList>;

export const valueOfList = (list: NestedList, context: Context): unknown =>
  evaluate(checkExpression(list, context), context);

export async function readerFor(path: string, context: Context): Promise<string> {
  const { operatorForFile } = await import("../../../optimizer/binding/table-functions.ts");
  return operatorForFile(path, false, context);
}

export const reading = (reader: string, path: string, options: string): NestedList => [
  reader,
  new TextAtom(path),
  ...(options ? [new TextAtom(options)] : []),
];

export function writeResult(
  table: Table,
  order: Order | undefined,
  format: DownloadFormat,
  path: string,
  outer: Context,
): void {
  const type = ["rel", table.schema.type];
  const objects = {
    ...{ databaseName: "", names: () => [RESULT], namedType: () => undefined, hasValue: () => true },
    typeOf: (name: string) => (name === RESULT ? type : undefined),
    valueOf: () => table,
  };
  const context = { ...outer, objects };
  const key = order && [table.schema.names[order.column], order.descending ? "desc" : "asc"];
  const rows = key ? ["sortby", ["feed", RESULT], [key]] : ["feed", RESULT];
  if (format === "nested") {
    const value = key ? valueOfList(["consume", rows], context) : table;
    writeTextFile(path, resultPieces({ kind: "value", type, value }, context, "\n  "));
  } else {
    const [writer, ...options] = WRITERS[format];
    valueOfList(["count", [writer, rows, new TextAtom(path), ...options]], context);
  }
}
