// Stored tables and views, as a query sees them.

import { UserError } from "../../core/index.ts";
import { declare } from "../binding/declared.ts";
import type { QueryBinder } from "../binding/expressions.ts";
import { type Bound, type Scope, sameName } from "../binding/scope.ts";
import type { Source } from "../catalog.ts";
import { type Column, newColumn } from "../logical/expressions.ts";
import { ROW_ID } from "../logical/relations.ts";
import { declaredFor, headingOfColumn, sqlNameOf, tableDefinitionOf, type ViewDefinition } from "./definition.ts";
import { inStored } from "./stored-sql.ts";

/** `id` is among the scan's columns, but no field. Only a relation can give it. */
export function scanOf(source: Source, { context }: Scope, id?: Column): Bound {
  const defined = tableDefinitionOf(source.name, source.schema, context).columns;
  const columns = source.schema.attributes.map(({ name, dataType }, i) =>
    declare(newColumn(name, dataType.name), declaredFor(defined[i].type)),
  );
  return {
    relation: { kind: "scan", source, columns: id ? [...columns, id] : columns },
    fields: columns.map((column, i) => ({ name: defined[i].name, heading: headingOfColumn(defined[i]), column })),
  };
}

export const newRowId = (): Column => newColumn(ROW_ID, "tid");

export function bindView(object: string, { columns }: ViewDefinition, scope: Scope, bindQuery: QueryBinder): Bound {
  const { context, catalog } = scope;
  const name = sqlNameOf(object, context);
  if (catalog.openViews.has(object)) throw new UserError(`the view ${name} refers to itself`);
  const sql = (context.objects.valueOf(object) as string | undefined) ?? "";
  scope.budget.spend(1);
  catalog.openViews.add(object);
  try {
    return inStored(sql, `the view ${name}`, scope, (inner) => {
      const { relation, fields } = bindQuery(inner.text.parse(), inner);
      const unused = [...fields];
      const kept = columns.map(({ name, keepsCase, source, type }) => {
        const at = unused.findIndex((field) => sameName(field.name, source) && field.column.type === type);
        if (at < 0) throw new UserError(`there is no longer a column ${source} of type ${type}`);
        return { name, heading: headingOfColumn({ name, keepsCase }), column: unused.splice(at, 1)[0].column };
      });
      return { relation, fields: kept };
    });
  } finally {
    catalog.openViews.delete(object);
  }
}
