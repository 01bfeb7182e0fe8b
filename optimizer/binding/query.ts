import type { CommonTableExpr, Node, SelectStmt, WithClause } from "libpg-query";
import { type Column, type Constant, copyColumn } from "../logical/expressions.ts";
import { grouping, ONE_ROW, operatorCount, outerColumnsOf, type Relation } from "../logical/relations.ts";
import { simplify } from "../logical/simplify.ts";
import { continuesUnion } from "../nesting.ts";
import { itemsIn, locationOf, selectIn } from "../syntax.ts";
import { ExpressionBinder } from "./expressions.ts";
import { FromBinder, renameFields } from "./from.ts";
import { bindRecursion } from "./recursion.ts";
import type { Bound, Field, Scope } from "./scope.ts";
import { SelectBinder } from "./select.ts";
import { alignedAt, type Branch, branchOf, byCounting, columnFor, unionAll } from "./set-operations.ts";
import { attach } from "./subqueries.ts";

/** An operator takes the rules far longer than a part of an expression does. */
const COPY_COST = 20;

const STAR: Node = { ResTarget: { val: { ColumnRef: { fields: [{ A_Star: {} }] } } } };

/** Resolves the names and types of a query, and gives it as logical algebra. */
export function bindQuery(select: SelectStmt, enclosing: Scope): Bound {
  const { text } = enclosing;
  if (select.intoClause) text.refuse(locationOf(select.intoClause), "select into", "write let NAME = select ...");
  if (select.lockingClause) text.refuse(locationOf(select), "locking with for update or for share");
  enclosing.context.checkCancelled();
  const scope = withTables(select.withClause, enclosing);
  if (!select.valuesLists && !select.larg) {
    return new SelectBinder(select, new FromBinder(scope, bindQuery).bind(select.fromClause), scope, bindQuery).bind();
  }
  const rows = select.valuesLists ? bindValues(select.valuesLists, scope) : bindSetOperation(select, scope);
  return new SelectBinder({ ...select, targetList: [STAR] }, rows, scope, bindQuery).bind();
}

export function withTables(clause: WithClause | undefined, enclosing: Scope): Scope {
  const tables = (clause?.ctes ?? []).map(
    (node): CommonTableExpr => ("CommonTableExpr" in node ? node.CommonTableExpr : {}),
  );
  const twice = tables.find(({ ctename }, i) => tables.findIndex((other) => other.ctename === ctename) < i);
  if (twice) enclosing.text.fail(twice.location, `the table ${twice.ctename} occurs twice in with`);
  return tables.reduce((outer, table) => withTable(table, outer, clause?.recursive ?? false), enclosing);
}

function withTable(definition: CommonTableExpr, scope: Scope, mayRecur: boolean): Scope {
  const { ctename = "", ctequery, aliascolnames, location } = definition;
  if (definition.search_clause || definition.cycle_clause) scope.text.refuse(location, "search or cycle");
  const query = selectIn(ctequery) ?? scope.text.refuse(location, "a with table that changes data");
  const bindPart = (part: SelectStmt, inner: Scope) =>
    renameFields(bindQuery(part, inner), ctename, aliascolnames, scope, location);
  const misplaced = () =>
    scope.text.fail(location, `the recursive table ${ctename} may read itself only in the last part of a union`);
  const own = mayRecur ? { ...scope, withTables: new Map([...scope.withTables, [ctename, misplaced]]) } : scope;
  const bindAnew = () =>
    (mayRecur && bindRecursion(ctename, query, withTables(query.withClause, own), bindPart)) || bindPart(query, own);
  const { relation, fields } = bindAnew();
  const table = { name: ctename, relation };
  const refer = (): Bound => {
    const copies = fields.map((field) => ({ ...field, column: copyColumn(field.column) }));
    const columns = new Map(copies.map(({ column }, i) => [column, fields[i].column]));
    return { relation: { kind: "reference", table, columns }, fields: copies };
  };
  // One that depends on an enclosing query has no single value to share.
  let uses = 0;
  const copy = (): Bound => {
    if (uses++ === 0) return { relation, fields };
    scope.budget.spend(COPY_COST * operatorCount(relation));
    return bindAnew();
  };
  const read = outerColumnsOf(relation).length > 0 ? copy : refer;
  return { ...scope, withTables: new Map([...scope.withTables, [ctename, read]]) };
}

const withNames = (relation: Relation, columns: readonly Column[], like: readonly Field[] = []): Bound => ({
  relation,
  fields: columns.map((column, i) => ({
    name: column.name,
    folded: like[i]?.folded,
    heading: like[i]?.heading,
    column,
  })),
});

function bindValues(lists: readonly Node[], scope: Scope): Bound {
  const given = lists.map((list): Branch => {
    const binder = new ExpressionBinder(scope, { name: "values" }, bindQuery);
    const values = itemsIn(list).map((node) => simplify(binder.bind(node), scope.context));
    return { relation: attach(ONE_ROW, binder.subqueries), values };
  });
  const branches = alignedAt(given, lists, "values", scope).map(({ relation, values }) => ({
    relation,
    values: values.map((value) => simplify(value, scope.context)),
  }));
  const names = branches[0].values.map((_, i) => `column${i + 1}`);
  if (branches.some(({ values }) => values.some(({ kind }) => kind !== "constant"))) {
    const union = unionAll(branches, names);
    return withNames(union, union.columns);
  }
  const columns = names.map((name, i) => columnFor(branches, i, name));
  const rows = branches.map(({ values }) => values.map((value) => (value as Constant).value));
  return withNames({ kind: "values", columns, rows }, columns);
}

/** A chain of unions is one operation, however long it is. */
function partsOf(select: SelectStmt): SelectStmt[] {
  const parts: SelectStmt[] = [];
  let first = select;
  for (; continuesUnion(first); first = first.larg ?? {}) parts.push(first.rarg ?? {});
  return [first.larg ?? {}, first.rarg ?? {}, ...parts.reverse()];
}

function bindSetOperation(select: SelectStmt, scope: Scope): Bound {
  const { op, all = false } = select;
  const parts = partsOf(select);
  const sides = parts.map((side) => bindQuery(side, scope));
  const names = sides[0].fields.map(({ name }) => name);
  const what = String(op).replace("SETOP_", "").toLowerCase();
  const branches = alignedAt(sides.map(branchOf), parts, what, scope);
  if (what !== "union") {
    const { relation, columns } = byCounting(what === "intersect", all, branches, names);
    return withNames(relation, columns, sides[0].fields);
  }
  const union = unionAll(branches, names);
  return withNames(all ? union : grouping(union, union.columns), union.columns, sides[0].fields);
}
