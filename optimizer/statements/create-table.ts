import type { CreateStmt, CreateTableAsStmt, Node, RangeVar, SelectStmt } from "libpg-query";
import { dataServers, distributionOf } from "../../algebras/hadoop/index.ts";
import type { Outcome } from "../../core/host.ts";
import type { Table } from "../../core/index.ts";
import { declaredOf } from "../binding/declared.ts";
import { renameFields } from "../binding/from.ts";
import { bindQuery } from "../binding/query.ts";
import type { Scope } from "../binding/scope.ts";
import { FALSE, storedType } from "../logical/expressions.ts";
import { filter } from "../logical/relations.ts";
import { locationOf, namesIn, selectIn } from "../syntax.ts";
import { caseOfName, type Label, sqlTypeFor } from "../tables/definition.ts";
import { isTaken, labelFor, nameTaken, writtenName } from "../tables/naming.ts";
import { slotOf } from "../tables/target.ts";
import { TableDraft } from "./table-draft.ts";

/** Undefined, after a warning, if the name is taken and that `isAllowed`. */
export function newLabel(
  table: RangeVar | undefined = {},
  isAllowed: boolean | undefined,
  scope: Scope,
): Label | undefined {
  const { text, context } = scope;
  if (table.relpersistence === "t") text.refuse(table.location, "a temporary table or view");
  const name = writtenName(table, scope);
  if (!isTaken(name, context)) return labelFor(name, context);
  if (isAllowed) return void context.console.warn(`${name} exists already, and is left as it is`);
  return text.at(table.location, () => {
    throw nameTaken(name);
  });
}

function applyOptions(options: readonly Node[] = [], draft: TableDraft, scope: Scope): void {
  const { text, context } = scope;
  for (const option of options) {
    const { defname, arg, location } = "DefElem" in option ? option.DefElem : {};
    if (defname !== "spread") text.refuse(location, `the option ${defname}`, "the only one is spread");
    const [key] = namesIn(arg && "TypeName" in arg ? arg.TypeName.names : arg && "String" in arg ? [arg] : []);
    if (key === undefined)
      text.fail(location, "spread needs the name of a column", "write with (spread = 'key')", "42601");
    draft.spread = draft.slots[slotOf(draft, key, scope, location)].attribute;
    if (dataServers(context) === 0) text.fail(location, "there are no data servers", "start Terzo with --servers N");
  }
}

export function createTable(statement: CreateStmt, scope: Scope): Outcome {
  const { relation, tableElts = [], if_not_exists, options } = statement;
  const { text } = scope;
  const done = { command: "CREATE TABLE" };
  const what =
    ((statement.partspec || statement.partbound) && "a partitioned table") ||
    (statement.inhRelations && "inherits") ||
    (statement.ofTypename && "a typed table") ||
    ((statement.tablespacename || statement.accessMethod) && "a tablespace or access method");
  if (what) text.refuse(relation?.location, what);
  const label = newLabel(relation, if_not_exists, scope);
  if (!label) return done;
  const draft = new TableDraft(label, scope);
  for (const node of tableElts) {
    if ("ColumnDef" in node) draft.addColumn(node.ColumnDef);
    if ("TableLikeClause" in node)
      text.refuse(locationOf(node), "like in create table", "write create table ... as select ... with no data");
  }
  if (draft.slots.length === 0) text.refuse(relation?.location, "a table without columns");
  for (const node of tableElts) {
    if ("ColumnDef" in node) draft.addConstraintsOf(node.ColumnDef);
    if ("Constraint" in node) draft.addConstraint(node.Constraint);
  }
  applyOptions(options, draft, scope);
  draft.storeNoRows();
  return done;
}

export function createTableAs({ query, into = {}, objtype, if_not_exists }: CreateTableAsStmt, scope: Scope): Outcome {
  const { text, context } = scope;
  const at = into.rel?.location;
  if (objtype !== "OBJECT_TABLE") text.refuse(at, "a materialized view", "write create table ... as");
  const select: SelectStmt = selectIn(query) ?? text.refuse(at, "create table as execute");
  const label = newLabel(into.rel, if_not_exists, scope);
  if (!label) return { command: "CREATE TABLE AS" };
  const { relation, fields } = renameFields(bindQuery(select, scope), label.name, into.colNames, scope, at);
  const draft = new TableDraft(label, scope);
  for (const { name, column, heading, folded } of fields)
    draft.slots.push({
      ...draft.naming(name, at),
      ...caseOfName(heading ?? folded ?? ""),
      dataType: storedType(column.type),
      type: sqlTypeFor(declaredOf(column)),
    });
  applyOptions(into.options, draft, scope);
  draft.store({ relation: into.skipData ? filter(relation, [FALSE]) : relation, fields });
  if (into.skipData) return { command: "CREATE TABLE AS" };
  const value = context.objects.valueOf(label.object);
  return { command: "SELECT", rows: draft.spread ? distributionOf(value, context).tuples : (value as Table).rowCount };
}
