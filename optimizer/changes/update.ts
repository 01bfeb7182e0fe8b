// Update and delete. A relation's rows are told by their ids; an flist gets all its rows anew.

import type { DeleteStmt, Node, UpdateStmt } from "libpg-query";
import { FromBinder } from "../binding/from.ts";
import { bindQuery } from "../binding/query.ts";
import type { Bound, Scope } from "../binding/scope.ts";
import { allOf, type Column, isNull, newColumn, not, TRUE } from "../logical/expressions.ts";
import { extend, filter, join, type Relation } from "../logical/relations.ts";
import { columnsOfFields, type PlannedSql } from "../planning.ts";
import { locationOf } from "../syntax.ts";
import { newRowId } from "../tables/scanning.ts";
import { Change, hidden, whereMarked } from "./change.ts";

/** The other tables, and which rows are changed. */
interface Choice {
  readonly from: Node[] | undefined;
  readonly where: Node | undefined;
}

const firstOfEach = (input: Relation, partition: readonly Column[]): Relation => ({
  kind: "limit",
  input,
  partition,
  order: [],
  offset: 0,
  count: 1,
});

function otherTables(from: Node[], { alias }: Change, scope: Scope): Bound {
  const others = new FromBinder(scope, bindQuery).bind(from);
  if (others.fields.some(({ table }) => table === alias))
    scope.text.fail(locationOf(from), `the table ${alias} occurs twice`, "give one an alias", "42712");
  return others;
}

/** The rows to be changed, each once, beside one of its partners. */
function chosen(change: Change, { from, where }: Choice, id: Column, scope: Scope): Bound {
  const [table, others] = [change.scan(id), from && otherTables(from, change, scope)];
  const fields = [...table.fields, ...(others?.fields ?? [])];
  const pairs = others ? join("inner", table.relation, others.relation) : table.relation;
  const { relation, predicates } = change.condition(where, { relation: pairs, fields }, scope);
  const passed = filter(relation, predicates);
  return { relation: others ? firstOfEach(passed, [id]) : passed, fields };
}

/** All rows, and a column that says which are to be changed. Those have one of their partners beside them. */
function marked(change: Change, { from, where }: Choice, scope: Scope): { rows: Bound; hit: Column } {
  const [table, hit] = [change.scan(), newColumn("Changed", "bool")];
  if (!from) {
    const { relation, decided } = change.condition(where, table, scope);
    return { rows: { relation: extend(relation, [[hit, allOf(decided)]]), fields: table.fields }, hit };
  }
  const others = otherTables(from, change, scope);
  const fields = [...table.fields, ...others.fields];
  const { relation, predicates } = change.condition(where, { relation: others.relation, fields }, scope);
  const found = newColumn("Found", "bool");
  const partner = extend(firstOfEach(filter(relation, predicates), []), [[found, TRUE]]);
  const all = extend(join("left", table.relation, partner), [[hit, not(isNull(found))]]);
  return { rows: { relation: all, fields }, hit };
}

export function planUpdate(statement: UpdateStmt, outer: Scope): PlannedSql {
  const change = new Change(statement, outer);
  const choice = { from: statement.fromClause, where: statement.whereClause };
  const { length } = change.target.slots;
  const updated = (rows: Bound, scope: Scope, hit?: Column): Bound => {
    const set = change.set(statement.targetList, rows, scope, hit);
    const { relation, fields } = change.withValues(set.relation, set.values);
    const others = change.returns ? rows.fields.slice(length) : [];
    return { relation, fields: [...fields, ...others, ...(hit ? [hidden(hit)] : [])] };
  };
  if (change.target.source.spread) {
    const bind = (scope: Scope) => {
      const { rows, hit } = marked(change, choice, scope);
      return updated(rows, scope, hit);
    };
    return change.replacedWhere(change.twice(bind, !choice.from));
  }
  const [scope, id] = [change.newScope(), newRowId()];
  const rows = updated(chosen(change, choice, id, scope), scope);
  return change.applied("sqlupdate", rows, [...columnsOfFields(rows).slice(0, length), id], scope);
}

export function planDelete(statement: DeleteStmt, outer: Scope): PlannedSql {
  const change = new Change(statement, outer);
  const choice = { from: statement.usingClause, where: statement.whereClause };
  const { source, slots } = change.target;
  if (!source.spread) {
    const [scope, id] = [change.newScope(), newRowId()];
    return change.applied("sqldelete", chosen(change, choice, id, scope), [id], scope);
  }
  const read = change.twice((scope) => {
    const { rows, hit } = marked(change, choice, scope);
    const fields = change.returns ? rows.fields : rows.fields.slice(0, slots.length);
    return { ...rows, fields: [...fields, hidden(hit)] };
  }, !choice.from);
  const left = whereMarked(read(), not);
  return change.replaced([{ ...left, fields: left.fields.slice(0, slots.length) }], whereMarked(read()));
}
