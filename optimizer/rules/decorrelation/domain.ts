// The way that always works, after Neumann and Kemper's unnesting: the subquery is computed for all distinct values
// of the outer columns at once, with these values as further columns, and is then joined back on them.

import { UserError } from "../../../core/index.ts";
import { type Column, coalesce, copyColumn, type Expression, substitute, test } from "../../logical/expressions.ts";
import {
  correlationOf,
  extend,
  filter,
  grouping,
  type Join,
  join,
  mapAllExpressions,
  mapExpressions,
  mapInputs,
  outerColumnsOf,
  type Relation,
  shared,
  type WorkingTable,
  workingTablesOf,
} from "../../logical/relations.ts";
import { joinWithGroups } from "./empty-groups.ts";

interface PerValue {
  readonly relation: Relation;
  /** For each outer column, the one that holds its value. */
  readonly values: readonly Column[];
}

const matching = (a: readonly Column[], b: readonly Column[]): Expression[] =>
  a.map((column, i) => test("same", column, b[i]));

export function joinThroughDomain(dependent: Join): Relation {
  const outer = correlationOf(dependent);
  const left = shared(dependent.left, "outer rows");
  const isCorrelated = (relation: Relation) => outerColumnsOf(relation).some((column) => outer.includes(column));

  function domain(): PerValue {
    const values = outer.map(copyColumn);
    return {
      relation: grouping({ ...left, columns: new Map(values.map((value, i) => [value, outer[i]])) }, values),
      values,
    };
  }

  function renamed(relation: Relation, values: readonly Column[], deep = false): Relation {
    const names = new Map(outer.map((column, i) => [column, values[i]]));
    return (deep ? mapAllExpressions : mapExpressions)(relation, (expression) => substitute(expression, names));
  }

  /** The rounds of a recursion hold the rows for all values, of which each value must see only its own. */
  function withOwnRounds(relation: Relation, table: WorkingTable, values: readonly Column[]): Relation {
    if (relation.kind === "reference" && workingTablesOf(relation).includes(table))
      throw new UserError("a with table within a recursion that uses an enclosing query is not supported");
    if (relation.kind !== "working" || relation.table !== table)
      return mapInputs(relation, (input) => withOwnRounds(input, table, values));
    const own = values.map(copyColumn);
    const columns = new Map([...relation.columns, ...own.map((column, i) => [column, values[i]] as const)]);
    return filter({ ...relation, columns }, matching(own, outer));
  }

  function perValue(relation: Relation): PerValue {
    if (!isCorrelated(relation) || !("input" in relation || relation.kind === "join" || "branches" in relation)) {
      const all = domain();
      return { ...all, relation: join("inner", all.relation, relation) };
    }
    if (relation.kind === "join") return joinPerValue(relation);
    if ("branches" in relation) {
      const values = outer.map(copyColumn);
      const branches = relation.branches.map((branch) => {
        const each = perValue(
          relation.kind === "union" ? branch.relation : withOwnRounds(branch.relation, relation.table, values),
        );
        return { relation: each.relation, columns: [...branch.columns, ...each.values] };
      });
      return { relation: { ...relation, branches, columns: [...relation.columns, ...values] }, values };
    }
    const { relation: input, values } = perValue(relation.input);
    if (relation.kind === "limit" || relation.kind === "window") {
      return { relation: { ...relation, input, partition: [...relation.partition, ...values] }, values };
    }
    if (relation.kind !== "grouping") return { relation: renamed({ ...relation, input }, values), values };
    const groups = { ...relation, input, keys: [...relation.keys, ...values] };
    if (relation.keys.length > 0) return { relation: groups, values };
    const all = domain();
    return { ...all, relation: joinWithGroups(all.relation, groups, matching(all.values, values)) };
  }

  function joinPerValue(relation: Join): PerValue {
    if (
      relation.type === "inner" &&
      !isCorrelated(relation.left) &&
      isCorrelated(relation.right) &&
      correlationOf(relation).length === 0
    ) {
      return joinPerValue({ ...relation, left: relation.right, right: relation.left });
    }
    const first = perValue(relation.left);
    if (relation.type !== "full") {
      // The right input now depends on the left, and will be decorrelated in its turn.
      const right = renamed(relation.right, first.values, true);
      return { ...first, relation: renamed({ ...relation, left: first.relation, right }, first.values) };
    }
    const second = perValue(relation.right);
    const { predicates } = renamed(relation, first.values) as Join;
    const both = join("full", first.relation, second.relation, [
      ...predicates,
      ...matching(first.values, second.values),
    ]);
    const values = outer.map(copyColumn);
    return {
      relation: extend(
        both,
        values.map((value, i) => [value, coalesce(first.values[i], second.values[i])]),
      ),
      values,
    };
  }

  const { relation: right, values } = perValue(dependent.right);
  return { ...dependent, left, right, predicates: [...dependent.predicates, ...matching(outer, values)] };
}
