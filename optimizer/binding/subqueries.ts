import { UserError } from "../../core/index.ts";
import {
  type Column,
  choice,
  columnsOf,
  copyColumn,
  type Expression,
  isVolatile,
  lenientCall,
  newColumn,
  nullOf,
  replace,
  usesOnly,
} from "../logical/expressions.ts";
import { mayFail } from "../logical/failure.ts";
import {
  grouping,
  type Join,
  mapAllExpressions,
  outerColumnsOf,
  outputsOf,
  type Relation,
  rowCount,
} from "../logical/relations.ts";
import type { Bound } from "./scope.ts";

/** The join that brings in a subquery's result, still without its left input. */
export type Subquery = Omit<Join, "left">;

export const attach = (relation: Relation, subqueries: readonly Subquery[]): Relation =>
  subqueries.reduce<Relation>((left, subquery) => ({ ...subquery, left }), relation);

/** What may fail on the enclosing query's values is NULL in the rows for which the guard is not true. */
export function guarded(subquery: Subquery, guard: () => Expression): Subquery {
  const { right, comparison } = subquery;
  const shield = (outer: ReadonlySet<Column>) => (expression: Expression) =>
    replace(expression, (part) => {
      if (!mayFail(part)) return part;
      const condition = usesOnly(part, outer) ? guard() : undefined;
      return condition && !isVolatile(condition) ? choice(condition, part, nullOf(part.type)) : undefined;
    });
  const compared = comparison ? columnsOf(comparison).filter((column) => !outputsOf(right).has(column)) : [];
  const shielded = shield(new Set([...outerColumnsOf(right), ...compared]));
  return { ...subquery, right: mapAllExpressions(right, shielded), comparison: comparison && shielded(comparison) };
}

export function markedBy(right: Relation, comparison?: Expression): { subquery: Subquery; value: Column } {
  const mark = newColumn("Found", "bool");
  return { subquery: { kind: "join", type: "mark", right, predicates: [], mark, comparison }, value: mark };
}

export function hasOneRow(relation: Relation): boolean {
  if (relation.kind === "extend") return hasOneRow(relation.input);
  return relation.kind === "grouping"
    ? relation.keys.length === 0
    : relation.kind === "values" && relation.rows.length === 1;
}

/** Made to have exactly one row, so that an inner join brings it in. */
export function scalarSubquery({ relation, fields }: Bound): { subquery: Subquery; value: Expression } {
  if (fields.length !== 1)
    throw new UserError(`a subquery that is used as a value has one column, not ${fields.length}`);
  const [{ column }] = fields;
  const joined = (right: Relation): Subquery => ({ kind: "join", type: "inner", right, predicates: [] });
  if (hasOneRow(relation)) return { subquery: joined(relation), value: column };
  const [first, rows] = [copyColumn(column), newColumn("Rows", "int")];
  return {
    subquery: joined(grouping(relation, [], [{ column: first, operator: "min", argument: column }, rowCount(rows)])),
    value: { ...lenientCall("sqlsingle", column.type, [first, rows]), declared: column.declared },
  };
}
