// Any result as a table.

import { text } from "../../algebras/standard/index.ts";
import { type Heading, listPieces, type Result, type Shape } from "../../core/host.ts";
import {
  Batch,
  type Context,
  type DataType,
  type Stream,
  Table,
  Tuple,
  type Type,
  tupleWithin,
} from "../../core/index.ts";
import { PG_TYPES, type PgType, pgTypeFor } from "../../optimizer/pg-catalog/types.ts";
import type { ColumnHeading } from "../wire/replies.ts";

export interface ResultColumn extends ColumnHeading {
  readonly type: PgType;
  readonly dataType: DataType;
}

export interface Tabular {
  readonly columns: readonly ResultColumn[];
  readonly count: number;
  readonly rows: Stream;
}

function column({ name, declared }: Heading, dataType: DataType, { registry }: Context): ResultColumn {
  // A plug-in may have taken the name of a built-in type.
  const isBuiltIn = !registry.plugIns.includes(registry.algebraOf(dataType) as never);
  const type = isBuiltIn ? pgTypeFor(dataType.name, declared) : PG_TYPES.text;
  return { name, oid: type.oid, size: type.size, type, dataType };
}

const VALUE = { name: "value" };

/** A relation or a tuple has its attributes. Any other value is one cell, in list form unless it has a text. */
function columnsOfValue(type: Type, headings: Shape["headings"], context: Context): ResultColumn[] {
  const { registry } = context;
  const isTable = registry.hasKind(type, "REL") || registry.hasKind(type, "TUPLE");
  if (!isTable) return [column(VALUE, registry.dataType(type) ?? text, context)];
  const { attributes } = registry.schemaOf(tupleWithin(type) ?? type);
  return attributes.map(({ name, dataType }, i) => column(headings?.[i] ?? { name }, dataType, context));
}

function textTable(names: readonly string[], rows: readonly (readonly string[])[], context: Context): Tabular {
  const schema = context.registry.schemaOf(["tuple", names.map((_, i) => [`C${i}`, text.name])]);
  const columns = names.map((name) => column({ name }, text, context));
  return { columns, count: rows.length, rows: rows.length > 0 ? [Batch.ofRows(schema, rows)] : [] };
}

export const columnsOf = (shape: Shape | Result, context: Context): readonly ResultColumn[] =>
  "type" in shape ? columnsOfValue(shape.type, shape.headings, context) : tabular(shape, context).columns;

export function tabular(result: Result, context: Context): Tabular {
  if (result.kind === "sequence") throw new Error("the results of a sequence were not asked for");
  if (result.kind === "text") {
    const lines = result.text.split("\n").map((line) => [line]);
    return textTable(["QUERY PLAN"], lines, context);
  }
  if (result.kind === "inquiry")
    return textTable(Object.keys(result.rows[0] ?? { Name: "" }), result.rows.map(Object.values), context);
  const { type, value, headings } = result;
  const columns = columnsOfValue(type, headings, context);
  if (value instanceof Table) return { columns, count: value.rowCount, rows: value.scan() };
  if (value instanceof Tuple) return { columns, count: 1, rows: [value.batch.slice(value.row, value.row + 1)] };
  if (!context.registry.dataType(type))
    return textTable([VALUE.name], [[[...listPieces(result, context)].join("")]], context);
  return { columns, count: 1, rows: [Batch.ofRows(context.registry.schemaOf(type), [[value]])] };
}
