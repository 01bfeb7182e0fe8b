import type { InsertStmt, Node, SelectStmt } from "libpg-query";
import { PlanBuilder } from "../../core/host.ts";
import { type Plan, streamOfRows, Table } from "../../core/index.ts";
import { isStringLiteral } from "../binding/coercion.ts";
import { ExpressionBinder } from "../binding/expressions.ts";
import { withValues } from "../binding/parameters.ts";
import { bindQuery } from "../binding/query.ts";
import type { Bound, Scope } from "../binding/scope.ts";
import { type Branch, unionAll } from "../binding/set-operations.ts";
import { attach } from "../binding/subqueries.ts";
import type { Constant, Expression } from "../logical/expressions.ts";
import { ONE_ROW, type Relation, type Values } from "../logical/relations.ts";
import { simplify } from "../logical/simplify.ts";
import { planOnce } from "../plan-draft.ts";
import { columnsOfFields, type PlannedSql } from "../planning.ts";
import { itemsIn, locationOf, selectIn } from "../syntax.ts";
import { assigned, columnForSlot, defaultOf, type Slot } from "../tables/assigning.ts";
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

/** The values of each row, for these positions. */
function boundRows(lists: readonly Node[][], positions: readonly number[], change: Change, scope: Scope): Branch[] {
  const { text, context } = scope;
  // A plan for any parameters would need a branch for each row, and constant rows need no planning at all.
  const takesValues = lists.length > 1 || change.isPlain;
  return lists.map((list) => {
    if (list.length !== positions.length) {
      const message = `the rows differ in their number of values: ${positions.length} and ${list.length}`;
      text.fail(locationOf(list), message, undefined, "42601");
    }
    const binder = new ExpressionBinder(scope, { name: "values" }, bindQuery);
    const given = list.map((node, i) => change.valueFor(positions[i], node, binder, scope));
    const values = takesValues ? given.map((value) => simplify(withValues(value, context), context)) : given;
    return { relation: attach(ONE_ROW, binder.subqueries), values };
  });
}

function together(branches: readonly Branch[], slots: readonly Slot[]): Branch {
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

/** A default that is no constant is computed afterwards, for each row. */
function listedRows(lists: readonly Node[][], statement: InsertStmt, change: Change, scope: Scope): Branch {
  const { slots } = change.target;
  const positions = positionsFor(lists[0].length, statement, change, scope, lists[0]);
  const defaults = slots.map((slot, i) => (positions.includes(i) ? undefined : defaultOf(slot, scope)));
  const listed = [...slots.keys()].filter((i) => !defaults[i] || defaults[i].kind === "constant");
  const branches = boundRows(lists, positions, change, scope).map(({ relation, values }) => ({
    relation,
    values: listed.map((i) => defaults[i] ?? values[positions.indexOf(i)]),
  }));
  const { relation, values } = together(
    branches,
    listed.map((i) => slots[i]),
  );
  return { relation, values: slots.map((_, i) => values[listed.indexOf(i)] ?? defaults[i]) };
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
      : listedRows(select?.valuesLists?.map(itemsIn) ?? [[]], statement, change, scope);
  return change.withValues(relation, values);
}

/** There is nothing to optimize, which would take longer than a small insert does. Nor is the plan worth keeping. */
function planConstantRows({ rows }: Values, { target }: Change, { context }: Scope): PlannedSql {
  planOnce(context);
  const [plans, { schema }] = [new PlanBuilder(context), target.source];
  const batches = streamOfRows(
    schema,
    rows.map((row) => [...row]),
  );
  const constant: Plan = { kind: "constant", type: ["rel", schema.type], value: Table.inMemory(schema, [...batches]) };
  const plan = plans.call("sqlinsert", constant, plans.object(target.object));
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
  const [{ relation }, columns] = [rows, columnsOfFields(rows)];
  if (relation.kind === "values" && !change.returns && columns.every((column, i) => column === relation.columns[i]))
    return planConstantRows(relation, change, scope);
  return change.applied("sqlinsert", rows, columns, scope);
}
