import type { SelectStmt } from "libpg-query";
import { type Column, copyColumn, newColumn, storedType } from "../logical/expressions.ts";
import type { Recursion, Relation, WorkingTable } from "../logical/relations.ts";
import { locationOf } from "../syntax.ts";
import { coerce } from "./coercion.ts";
import { declare, declaredOf } from "./declared.ts";
import type { Bound, Scope } from "./scope.ts";
import { alignedAt, type Branch, branchOf, unionAll } from "./set-operations.ts";

/** Binds a part of the table's query, with the table's names for its columns. */
type PartBinder = (part: SelectStmt, scope: Scope) => Bound;

/** A table of `with recursive`, as `first part union [all] part that reads the table`. Undefined if it never reads itself. */
export function bindRecursion(name: string, query: SelectStmt, outer: Scope, bind: PartBinder): Bound | undefined {
  const { text, context } = outer;
  const { op, all = false, larg, rarg } = query;
  if (op !== "SETOP_UNION" || !larg || !rarg) return undefined;
  const first = bind(larg, outer);
  const table: WorkingTable = { name, first: first.relation };
  const names = first.fields.map((field) => field.name);
  let start = branchOf(first);
  // The second part may need a wider type than the first one has, and must then be bound for that type.
  for (;;) {
    const columns = start.values.map((value, i) =>
      declare(newColumn(names[i], storedType(value.type)), declaredOf(value)),
    );
    const withColumns = (relation: Relation, own: readonly Column[]): Bound => ({
      relation,
      fields: first.fields.map((field, i) => ({ ...field, column: own[i] })),
    });
    let uses = 0;
    const read = (): Bound => {
      if (uses++ > 0) text.fail(locationOf(rarg), `the recursive table ${name} may read itself only once`);
      const copies = columns.map(copyColumn);
      const mapping = new Map(copies.map((copy, i) => [copy, columns[i]]));
      return withColumns({ kind: "working", table, columns: mapping }, copies);
    };
    const second = bind(rarg, { ...outer, withTables: new Map([...outer.withTables, [name, read]]) });
    if (uses === 0) return undefined;
    const parts = alignedAt([start, branchOf(second)], [larg, rarg], "union", outer).map(
      ({ relation, values }): Branch => ({
        relation,
        values: values.map((value) => coerce(value, storedType(value.type), context)),
      }),
    );
    [start] = parts;
    if (start.values.some(({ type }, i) => type !== columns[i].type)) continue;

    const { branches } = unionAll(parts, names);
    const recursion: Recursion = { kind: "recursion", table, columns, branches, isDistinct: !all };
    const ordering = query.sortClause ?? query.limitCount ?? query.limitOffset;
    if (ordering) text.refuse(locationOf(ordering), "order by, limit or offset on a recursive union");
    return withColumns(recursion, columns);
  }
}
