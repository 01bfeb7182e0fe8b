import type { Outcome } from "../../core/host.ts";
import { sessionEditor } from "../../core/host.ts";
import { type Context, streamOfRows, Table, UserError } from "../../core/index.ts";
import { declaredOf } from "../binding/declared.ts";
import { bindQuery } from "../binding/query.ts";
import { Catalog } from "../catalog.ts";
import { storedType } from "../logical/expressions.ts";
import { scopeFor } from "../planning.ts";
import { QueryText } from "../syntax.ts";
import type { Slot } from "../tables/assigning.ts";
import { sqlTypeFor } from "../tables/definition.ts";
import { allDescriptions, type Description, descriptionOf, fullTypeOf } from "../tables/description.ts";
import { noSuch, writtenName } from "../tables/naming.ts";

function shown(command: string, names: readonly string[], rows: unknown[][], context: Context): Outcome {
  const schema = context.registry.schemaOf(["tuple", names.map((name) => [name, "string"])]);
  const value = Table.inMemory(schema, [...streamOfRows(schema, rows)]);
  return { command, result: { kind: "value", type: ["rel", schema.type], value } };
}

export function showTables(context: Context): Outcome {
  context.use(sessionEditor).requireOpen();
  const rows = allDescriptions(new Catalog(context), context).map(({ name, kind, object }) => [name, kind, object]);
  return shown("SHOW", ["Name", "Kind", "Object"], rows, context);
}

type Described = Pick<Description, "columns" | "indexes">;

function ofQuery(sql: string, context: Context): Described {
  const scope = scopeFor(new QueryText(sql), context);
  const columns = bindQuery(scope.text.parse(), scope).fields.map(
    ({ name, column }): Slot => ({
      name,
      attribute: name,
      dataType: storedType(column.type),
      type: sqlTypeFor(declaredOf(column)),
    }),
  );
  return { columns, indexes: [] };
}

function ofTable(sql: string, context: Context): Described {
  if (!/[^\s;]/.test(sql)) throw new UserError("describe needs a table or a query", { code: "42601" });
  // The parser reads a name after this word, which fits into the blanks of the shortest command.
  const scope = scopeFor(new QueryText(`lock${sql.slice("lock".length)}`), context);
  const statement = scope.text.statement();
  const [node, other] = ("LockStmt" in statement && statement.LockStmt.relations) || [];
  if (!node || other || !("RangeVar" in node))
    throw new UserError("describe takes one table or query", { code: "42601" });
  const name = writtenName(node.RangeVar, scope);
  const object = scope.catalog.objectNamed(name);
  if (object === undefined) throw noSuch("table", name, context);
  return descriptionOf(object, context);
}

/** `sql` has blanks in place of the command's word. */
export function describe(sql: string, context: Context): Outcome {
  context.use(sessionEditor).requireOpen();
  const isQuery = /^\s*(\(|(select|with|values)\b)/i.test(sql);
  const isFile = /^\s*'/.test(sql);
  const { columns, indexes } =
    isQuery || isFile ? ofQuery(isFile ? `select * from ${sql}` : sql, context) : ofTable(sql, context);
  const rows = columns.map((column) => {
    const own = indexes.filter(({ keys }) => keys.some(({ attribute }) => attribute === column.attribute));
    const keys = own.map(
      ({ constraint, unique, method, name }) => `${constraint ?? (unique ? "unique" : method)} ${name}`,
    );
    return [column.name, fullTypeOf(column), column.notNull ? "NO" : "YES", column.default ?? "", keys.join(", ")];
  });
  return shown("DESCRIBE", ["Column_name", "Column_type", "Nullable", "Default", "Indexes"], rows, context);
}
