import type { CommonTableExpr, Node, SelectStmt } from "libpg-query";
import { UserError } from "../../core/index.ts";
import { type Column, type Constant, copyColumn, newColumn } from "../logical/expressions.ts";
import { grouping, ONE_ROW, outerColumnsOf, type Relation } from "../logical/relations.ts";
import { simplify } from "../logical/simplify.ts";
import { itemsIn, locationOf, selectIn } from "../syntax.ts";
import { ExpressionBinder } from "./expressions.ts";
import { FromBinder, renameFields } from "./from.ts";
import type { Bound, Scope } from "./scope.ts";
import { SelectBinder } from "./select.ts";
import { aligned, type Branch, byCounting, unionAll } from "./set-operations.ts";
import { attach } from "./subqueries.ts";

const STAR: Node = { ResTarget: { val: { ColumnRef: { fields: [{ A_Star: {} }] } } } };

/** Resolves the names and types of a query, and gives it as logical algebra. */
export function bindQuery(select: SelectStmt, enclosing: Scope): Bound {
  const { text } = enclosing;
  if (select.intoClause) text.refuse(locationOf(select.intoClause), "select into", "write let NAME = select ...");
  if (select.lockingClause) text.refuse(locationOf(select), "locking with for update or for share");
  if (select.windowClause) text.refuse(locationOf(select.windowClause), "a window");
  if (select.withClause?.recursive) text.refuse(select.withClause.location ?? 0, "with recursive");
  const scope = (select.withClause?.ctes ?? []).reduce(
    (outer, node) => withTable("CommonTableExpr" in node ? node.CommonTableExpr : {}, outer),
    enclosing,
  );
  if (!select.valuesLists && !select.larg) {
    return new SelectBinder(select, new FromBinder(scope, bindQuery).bind(select.fromClause), scope, bindQuery).bind();
  }
  const rows = select.valuesLists ? bindValues(select.valuesLists, scope) : bindSetOperation(select, scope);
  return new SelectBinder({ ...select, targetList: [STAR] }, rows, scope, bindQuery).bind();
}

function withTable({ ctename = "", ctequery, aliascolnames, location }: CommonTableExpr, scope: Scope): Scope {
  const query = selectIn(ctequery) ?? scope.text.refuse(location, "a with table that changes data");
  const bindAnew = () => renameFields(bindQuery(query, scope), ctename, aliascolnames, scope, location);
  const { relation, fields } = bindAnew();
  const table = { name: ctename, relation };
  const refer = (): Bound => {
    const copies = fields.map((field) => ({ ...field, column: copyColumn(field.column) }));
    const columns = new Map(copies.map(({ column }, i) => [column, fields[i].column]));
    return { relation: { kind: "reference", table, columns }, fields: copies };
  };
  // One that depends on an enclosing query has no single value to share.
  const read = outerColumnsOf(relation).length > 0 ? bindAnew : refer;
  return { ...scope, withTables: new Map([...scope.withTables, [ctename.toLowerCase(), read]]) };
}

const withNames = (relation: Relation, columns: readonly Column[]): Bound => ({
  relation,
  fields: columns.map((column) => ({ name: column.name, column })),
});

function alignedAt(branches: readonly Branch[], nodes: readonly unknown[], what: string, { text, context }: Scope) {
  const { length } = branches[0].values;
  const odd = branches.findIndex(({ values }) => values.length !== length);
  if (odd >= 0)
    text.fail(
      locationOf(nodes[odd]),
      `the parts of ${what} differ in their number of columns: ${length} and ${branches[odd].values.length}`,
    );
  try {
    return aligned(branches, what, context);
  } catch (error) {
    if (error instanceof UserError) text.fail(locationOf(nodes.at(-1)), error.message, error.hint);
    throw error;
  }
}

function bindValues(lists: readonly Node[], scope: Scope): Bound {
  const given = lists.map((list): Branch => {
    const binder = new ExpressionBinder(scope, { name: "values" }, bindQuery);
    const values = itemsIn(list).map((node) => simplify(binder.bind(node), scope.context));
    return { relation: attach(ONE_ROW, binder.subqueries), values };
  });
  const branches = alignedAt(given, lists, "values", scope);
  const names = branches[0].values.map((_, i) => `column${i + 1}`);
  if (branches.some(({ values }) => values.some(({ kind }) => kind !== "constant"))) {
    const union = unionAll(branches, names);
    return withNames(union, union.columns);
  }
  const columns = branches[0].values.map(({ type }, i) => newColumn(names[i], type));
  const rows = branches.map(({ values }) => values.map((value) => (value as Constant).value));
  return withNames({ kind: "values", columns, rows }, columns);
}

function bindSetOperation({ op, all = false, larg = {}, rarg = {} }: SelectStmt, scope: Scope): Bound {
  const sides = [larg, rarg].map((side) => bindQuery(side, scope));
  const names = sides[0].fields.map(({ name }) => name);
  const what = String(op).replace("SETOP_", "").toLowerCase();
  const given = sides.map(({ relation, fields }) => ({ relation, values: fields.map(({ column }) => column) }));
  const branches = alignedAt(given, [larg, rarg], what, scope);
  if (what !== "union") {
    const { relation, columns } = byCounting(what === "intersect", all, branches, names);
    return withNames(relation, columns);
  }
  const union = unionAll(branches, names);
  return withNames(all ? union : grouping(union, union.columns), union.columns);
}
