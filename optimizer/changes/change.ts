// What insert, update and delete have in common.

import type { Node, RangeVar, ResTarget, ReturningClause, WithClause } from "libpg-query";
import { ExpressionBinder } from "../binding/expressions.ts";
import { bindQuery, withTables } from "../binding/query.ts";
import { type Bound, type Field, type Scope, within } from "../binding/scope.ts";
import { SelectBinder } from "../binding/select.ts";
import { attach, guarded } from "../binding/subqueries.ts";
import { type Column, choice, type Expression, newColumn, test } from "../logical/expressions.ts";
import { extend, filter, grouping, isRepeatable, type Relation, rowCount } from "../logical/relations.ts";
import { columnsOfFields, type PlannedSql, Stages } from "../planning.ts";
import { locationOf } from "../syntax.ts";
import { assigned, columnForSlot, defaultOf } from "../tables/assigning.ts";
import { declaredFor, headingOfColumn } from "../tables/definition.ts";
import { scanOf } from "../tables/scanning.ts";
import { slotOf, type Target, targetOf } from "../tables/target.ts";
import { spreadTable } from "./spreading.ts";

interface Statement {
  readonly relation?: RangeVar;
  readonly withClause?: WithClause;
  readonly onConflictClause?: unknown;
  readonly returningClause?: ReturningClause;
}

export const hidden = (column: Column): Field => ({ name: column.name, column });

export const resTargets = (nodes: readonly Node[] = []): ResTarget[] =>
  nodes.map((node) => ("ResTarget" in node ? node.ResTarget : {}));

/** `set (a, b) = (1, 2)` is two assignments. */
function valueOfAssignment({ val }: ResTarget, { text }: Scope): Node {
  if (!val || !("MultiAssignRef" in val)) return val as Node;
  const { source, colno = 1, ncolumns } = val.MultiAssignRef;
  const at = locationOf(source);
  if (!source || !("RowExpr" in source)) return text.refuse(at, "setting several columns from one subquery");
  const { args = [] } = source.RowExpr;
  return args.length === ncolumns
    ? args[colno - 1]
    : text.fail(at, `${ncolumns} columns get ${args.length} values`, undefined, "42601");
}

/** One statement. The first fields of its rows are the table's columns. */
export class Change {
  readonly target: Target;
  readonly stages: Stages;
  /** What the statement calls the table. */
  readonly alias: string;

  constructor(
    private readonly statement: Statement,
    private readonly outer: Scope,
  ) {
    const { relation = {} } = statement;
    this.target = targetOf(relation, outer);
    this.alias = relation.alias?.aliasname ?? relation.relname ?? "";
    this.stages = new Stages(outer.context);
  }

  get returns(): boolean {
    return this.statement.returningClause !== undefined;
  }

  /** It changes a relation, and neither returns rows nor looks for conflicts. */
  get isPlain(): boolean {
    return !(this.returns || this.statement.onConflictClause || this.target.source.spread);
  }

  /** Each stage needs its own, since rules change the tables of `with` in place. */
  newScope(): Scope {
    return withTables(this.statement.withClause, this.outer);
  }

  scan(id?: Column): Bound {
    const { relation, fields } = scanOf(this.target.source, this.outer, id);
    return { relation, fields: fields.map((field) => ({ ...field, table: this.alias })) };
  }

  /** The relation with the values as the target's columns. */
  withValues(relation: Relation, values: readonly Expression[]): Bound {
    const { slots } = this.target;
    const columns = values.map((value, i) => {
      const declared = declaredFor(slots[i].type);
      const fits = value.kind === "column" && value.declared?.name === declared?.name && values.indexOf(value) === i;
      return fits ? value : columnForSlot(slots[i]);
    });
    return {
      relation: extend(
        relation,
        columns.flatMap((column, i) => (column === values[i] ? [] : [[column, values[i]] as const])),
      ),
      fields: columns.map((column, i) => ({
        table: this.alias,
        name: slots[i].name,
        heading: headingOfColumn(slots[i]),
        column,
      })),
    };
  }

  /** The position of each column that is named, none of them twice. */
  positionsOf(targets: readonly ResTarget[]): number[] {
    const { text } = this.outer;
    const positions: number[] = [];
    for (const { name, indirection, location } of targets) {
      if (indirection) text.refuse(location, "assigning to a part of a column", "write the column's name alone");
      const position = slotOf(this.target, name, this.outer, location);
      if (positions.includes(position)) text.fail(location, `the column ${name} gets two values`, undefined, "42701");
      positions.push(position);
    }
    return positions;
  }

  /** For a value in `values` or `set`. */
  valueFor(position: number, node: Node, binder: ExpressionBinder, scope: Scope): Expression {
    const slot = this.target.slots[position];
    return scope.text.at(locationOf(node), () =>
      "SetToDefault" in node ? defaultOf(slot, scope) : assigned(binder.bind(node), slot, scope),
    );
  }

  /** The values after `set`, for rows that begin with the old ones. With `hit`, only where that is true. */
  set(assignments: readonly Node[] | undefined, rows: Bound, scope: Scope, hit?: Expression) {
    const targets = resTargets(assignments);
    const binder = new ExpressionBinder(within(scope, rows.fields), { name: "set" }, bindQuery);
    const values: Expression[] = columnsOfFields(rows).slice(0, this.target.slots.length);
    for (const [i, position] of this.positionsOf(targets).entries()) {
      const value = this.valueFor(position, valueOfAssignment(targets[i], scope), binder, scope);
      values[position] = hit ? choice(hit, value, values[position]) : value;
    }
    const subqueries = binder.subqueries.map((subquery) => (hit ? guarded(subquery, () => hit) : subquery));
    return { relation: attach(rows.relation, subqueries), values };
  }

  /** The rows with the joins that the condition needs, and that as a value which is never NULL. */
  condition(node: Node | undefined, { relation, fields }: Bound, scope: Scope) {
    if (node && "CurrentOfExpr" in node) scope.text.refuse(undefined, "where current of");
    const binder = new ExpressionBinder(within(scope, fields), { name: "where" }, bindQuery);
    const predicates = node ? [binder.condition(node)] : [];
    return {
      relation: attach(relation, binder.subqueries),
      predicates,
      decided: predicates.map((each) => test("istrue", each)),
    };
  }

  /** Has no fields if nothing is to be returned. */
  #returned(rows: Bound, scope: Scope): Bound {
    const { exprs: targetList, options } = this.statement.returningClause ?? {};
    if (options) scope.text.refuse(locationOf(options), "returning with");
    if (!targetList) return { relation: rows.relation, fields: [] };
    // A select list would allow what makes fewer or more rows.
    const strict = new ExpressionBinder(within(scope, rows.fields), { name: "returning" }, bindQuery);
    for (const { val } of resTargets(targetList)) if (val && !("ColumnRef" in val)) strict.bind(val);
    return new SelectBinder({ targetList }, rows, scope, bindQuery).bind();
  }

  /** For a relation. `taken` are the columns that the operator needs of each row. */
  applied(operator: string, rows: Bound, taken: readonly Column[], scope: Scope): PlannedSql {
    const { stages } = this;
    const { writer } = stages.planner;
    const { relation, fields } = this.#returned(rows, scope);
    const stream = stages.stream({ relation, fields: [...fields, ...taken.map(hidden)] });
    return stages.finish(stream, (given) => writer.call(operator, given, writer.plans.object(this.target.object)));
  }

  /** A way to read the rows twice. They are computed twice if that gives the same, and reads only a table. */
  twice(bind: (scope: Scope) => Bound, isCheap: boolean): () => Bound {
    const first = bind(this.newScope());
    if (isCheap && isRepeatable(first.relation)) return () => bind(this.newScope());
    return this.stages.keep(this.stages.flow(first), first, "the changes");
  }

  /** For an flist: all `parts` together are its new rows, and `changed` those that the statement reports. */
  replaced(parts: readonly Bound[], changed: Bound): PlannedSql {
    const { stages, target } = this;
    const { writer } = stages.planner;
    const object = writer.plans.object(target.object);
    const flist = spreadTable(parts, object.type, target.key as string, stages);
    const returned = this.#returned(changed, this.newScope());
    const count = newColumn("Rows", "int");
    const counted = { relation: grouping(changed.relation, [], [rowCount(count)]), fields: [hidden(count)] };
    const stream = writer.call(
      "sqlassign",
      stages.stream(returned.fields.length > 0 ? returned : counted),
      object,
      flist,
    );
    return stages.finish(stream, (result) =>
      returned.fields.length > 0 ? result : writer.call("extract", writer.call("feed", result), count.name),
    );
  }

  /** The same for rows whose last field says which of them are changed, and which all stay. */
  replacedWhere(read: () => Bound): PlannedSql {
    const [all, changed] = [read(), read()];
    return this.replaced([{ ...all, fields: all.fields.slice(0, this.target.slots.length) }], whereMarked(changed));
  }
}

/** The rows whose last field is true, or meets the test, without that field. */
export function whereMarked({ relation, fields }: Bound, meets = (mark: Expression) => mark): Bound {
  return { relation: filter(relation, [meets(fields[fields.length - 1].column)]), fields: fields.slice(0, -1) };
}
