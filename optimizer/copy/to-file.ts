// `copy ... to` is a query that ends in a writer.

import type { CopyStmt, Node, SelectStmt } from "libpg-query";
import { bool, string, text } from "../../algebras/standard/index.ts";
import { type Plan, type Type, tupleWithin, UserError } from "../../core/index.ts";
import { cast } from "../binding/coercion.ts";
import { bindQuery } from "../binding/query.ts";
import type { Bound, Scope } from "../binding/scope.ts";
import { endingsIn, operatorForFile } from "../binding/table-functions.ts";
import { integer, newColumn, strictCall } from "../logical/expressions.ts";
import { extend } from "../logical/relations.ts";
import { type PlannedSql, Stages } from "../planning.ts";
import { selectIn } from "../syntax.ts";
import { CopyOptions } from "./options.ts";

function queryOf({ query, relation, attlist = [{ A_Star: {} }] }: CopyStmt, scope: Scope): SelectStmt {
  if (query) return selectIn(query) ?? scope.text.refuse(undefined, "copy of a statement other than a query");
  const targetList = attlist.map((name): Node => ({ ResTarget: { val: { ColumnRef: { fields: [name] } } } }));
  return { targetList, fromClause: [{ RangeVar: relation ?? {} }] };
}

/** Each value as SQL writes it. PostgreSQL's own bools are `t` and `f`. */
function asText({ relation, fields }: Bound, hasShortBools: boolean, { context }: Scope): Bound {
  const definitions = fields.map(({ column }) => {
    const value = cast(column, "string", context);
    const isShort = hasShortBools && column.type === "bool";
    return [
      newColumn(column.name, "string"),
      isShort ? strictCall("sqlleft", "string", value, integer(1)) : value,
    ] as const;
  });
  return {
    relation: extend(relation, definitions),
    fields: fields.map((field, i) => ({ ...field, column: definitions[i][0] })),
  };
}

export function planCopyTo(statement: CopyStmt, scope: Scope): PlannedSql {
  const { context } = scope;
  const options = new CopyOptions(statement, scope);
  const { path, header } = options;
  if (/\.(gz|zst|zip)$/i.test(path)) scope.text.refuse(undefined, "copy to a compressed file");
  if (!/^(utf-?8)?$/.test(options.encoding)) scope.text.refuse(undefined, "copy to another encoding than UTF8");
  if (header === "match") throw new UserError("header match is for copy from");
  const format = options.format(endingsIn(context, true));
  const rows = bindQuery(queryOf(statement, scope), scope);
  const stages = new Stages(context);
  const { writer } = stages.planner;
  const file = writer.plans.constant(text, path);

  function inLines(): Plan {
    const isByEnding = format === "csv" && options.get("format") === undefined;
    const stream = stages.stream(asText(rows, !isByEnding, scope));
    const names = rows.fields.map(({ name }) => name);
    const attributes = context.registry.schemaOf(tupleWithin(stream.type) as Type).names;
    const quoted = attributes.filter((_, i) => options.lists("force_quote", names[i]));
    const layout = options.layout(format, names).map((value) => writer.plans.constant(string, value));
    const hasHeader = writer.plans.constant(bool, header ? header === "yes" : isByEnding);
    return writer.call(
      "sqlcopyout",
      stream,
      file,
      ...layout,
      hasHeader,
      writer.plans.constant(string, quoted.join(" ")),
    );
  }

  const written =
    format === "csv" || format === "text"
      ? inLines()
      : writer.callNamed(operatorForFile(`.${format}`, true, context), stages.stream(rows), file);
  return stages.finish(written, undefined, "count");
}
