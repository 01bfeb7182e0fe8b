import {
  type Column,
  choice,
  constant,
  copyColumn,
  type Expression,
  isNull,
  newColumn,
} from "../../logical/expressions.ts";
import { extend, type Grouping, join, type Relation, rowCount } from "../../logical/relations.ts";

/** Gives each row its group, and where it has none, the aggregates of no rows: a count is 0 then, not NULL. */
export function joinWithGroups(left: Relation, groups: Grouping, predicates: readonly Expression[]): Relation {
  const definitions = new Map<Column, Expression>();
  const witness = newColumn("Rows", "int");
  const aggregates = groups.aggregates.map((aggregate) => {
    const { column, empty } = aggregate;
    if (empty === undefined) return aggregate;
    const raw = copyColumn(column);
    const isCount = aggregate.operator === "count" || aggregate.operator === "countdefined";
    definitions.set(column, choice(isNull(isCount ? raw : witness), constant(column.type, empty), raw));
    return { ...aggregate, column: raw };
  });
  const right = { ...groups, aggregates: [...aggregates, rowCount(witness)] };
  return extend(join("left", left, right, predicates), definitions);
}
