import type { InsertStmt, Node, SelectStmt } from "libpg-query";
import { PlanBuilder } from "../../core/host.ts";
import { streamOfRows, Table } from "../../core/index.ts";
import { isStringLiteral } from "../binding/coercion.ts";
import { ExpressionBinder } from "../binding/expressions.ts";
import { bindQuery } from "../binding/query.ts";
import type { Bound, Scope } from "../binding/scope.ts";
import { type Branch, unionAll } from "../binding/set-operations.ts";
import { attach } from "../binding/subqueries.ts";
import type { Constant, Expression } from "../logical/expressions.ts";
import { ONE_ROW, type Relation, type Values } from "../logical/relations.ts";
import { columnsOfFields, type PlannedSql } from "../planning.ts";
import { itemsIn, locationOf, selectIn } from "../syntax.ts";
import { assigned, columnForSlot, defaultOf } from "../tables/assigning.ts";
import { Change, resTargets } from "./change.ts";
import { planUpsert, withoutConflicts } from "./conflicts.ts";

const isBareValues = ({ valuesLists, sortClause, limitCount, limitOffset, withClause }: SelectStmt): boolean =>
  valuesLists !== undefined && !(sortClause || limitCount || limitOffset || withClause);

/** The positions that so many values go to. */
function positionsFor(count: number, { cols }: InsertStmt, change: Change, { text }: Scope, at: unknown): number[] {
  const { slots, name } = change.target;
  const positions = cols ? change.positionsOf(resTargets(cols)) : [...slots.keys()].slice(0, count);
  if (positions.length === count) return positions;
  const columns = cols ? "are named" : `are in ${name}`;
  return text.fail(
    locationOf(at),
    `a row has ${count} values, but ${positions.length} columns ${columns}`,
    undefined,
    "42601",
  );
}

function listedRows(lists: readonly Node[][], statement: InsertStmt, change: Change, scope: Scope): Branch[] {
  const positions = positionsFor(lists[0].length, statement, change, scope, lists[0]);
  return lists.map((list) => {
    if (list.length !== positions.length)
      scope.text.fail(
        locationOf(list),
        `the rows differ in their number of values: ${positions.length} and ${list.length}`,
        undefined,
        "42601",
      );
    const binder = new ExpressionBinder(scope, { name: "values" }, bindQuery);
    const values = change.target.slots.map((slot, position) => {
      const node = list[positions.indexOf(position)];
      return node ? change.valueFor(position, node, binder, scope) : defaultOf(slot, scope);
    });
    return { relation: attach(ONE_ROW, binder.subqueries), values };
  });
}

function together(branches: readonly Branch[], { target: { slots } }: Change): Branch {
  if (branches.every(({ values }) => values.every(({ kind }) => kind === "constant"))) {
    const columns = slots.map(columnForSlot);
    const rows = branches.map(({ values }) => values.map((value) => (value as Constant).value));
    return { relation: { kind: "values", columns, rows }, values: columns };
  }
  if (branches.length === 1) return branches[0];
  const union = unionAll(
    branches,
    slots.map(({ attribute }) => attribute),
  );
  return { relation: union, values: union.columns };
}

/** A string literal in the select list takes the column's type. */
function literalOr(column: Expression, relation: Relation): Expression {
  const value = relation.kind === "extend" && column.kind === "column" ? relation.definitions.get(column) : undefined;
  return value && isStringLiteral(value)
    ? value
    : relation.kind === "limit"
      ? literalOr(column, relation.input)
      : column;
}

function selectedRows(select: SelectStmt, statement: InsertStmt, change: Change, scope: Scope): Branch {
  const { relation, fields } = bindQuery(select, scope);
  const positions = positionsFor(fields.length, statement, change, scope, select);
  const values = change.target.slots.map((slot, position) => {
    const field = fields[positions.indexOf(position)];
    return scope.text.at(locationOf(select), () =>
      field ? assigned(literalOr(field.column, relation), slot, scope) : defaultOf(slot, scope),
    );
  });
  return { relation, values };
}

function newRows(statement: InsertStmt, change: Change, scope: Scope): Bound {
  const select = selectIn(statement.selectStmt);
  const { relation, values } =
    select && !isBareValues(select)
      ? selectedRows(select, statement, change, scope)
      : together(listedRows(select?.valuesLists?.map(itemsIn) ?? [[]], statement, change, scope), change);
  return change.withValues(relation, values);
}

/** There is nothing to optimize, which would take longer than a small insert does. */
function planConstantRows({ rows }: Values, { target }: Change, { context }: Scope): PlannedSql {
  const [plans, { schema }] = [new PlanBuilder(context), target.source];
  const value = Table.inMemory(schema, [
    ...streamOfRows(
      schema,
      rows.map((row) => [...row]),
    ),
  ]);
  const plan = plans.call(
    "sqlinsert",
    { kind: "constant", type: ["rel", schema.type], value },
    plans.object(target.object),
  );
  return { plan, steps: [{ label: "values", rows: rows.length, inputs: [] }], rules: new Set() };
}

export function planInsert(statement: InsertStmt, outer: Scope): PlannedSql {
  const change = new Change(statement, outer);
  const { onConflictClause: conflict } = statement;
  const proposed = (scope: Scope) => newRows(statement, change, scope);
  if (conflict?.action === "ONCONFLICT_UPDATE") return planUpsert(conflict, proposed(change.newScope()), change);
  return insertRows(
    change,
    conflict ? () => withoutConflicts(conflict, proposed(change.newScope()), change) : proposed,
  );
}

export function insertRows(change: Change, added: (scope: Scope) => Bound): PlannedSql {
  if (change.target.source.spread) {
    const read = change.twice(added, false);
    return change.replaced([change.scan(), read()], read());
  }
  const scope = change.newScope();
  const rows = added(scope);
  const isListed =
    rows.relation.kind === "values" &&
    rows.fields.every(({ column }, i) => (rows.relation as Values).columns[i] === column);
  if (isListed && !statement.returningClause) return planConstantRows(rows.relation as Values, change, scope);
  return change.applied("sqlinsert", rows, columnsOfFields(rows), scope);
}
