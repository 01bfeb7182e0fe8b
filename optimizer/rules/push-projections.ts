import { type Column, columnsOf } from "../logical/expressions.ts";
import {
  expressionsOf,
  extend,
  mapInputs,
  ONE_ROW,
  outputsOf,
  type Relation,
  type Selection,
  type SharedTable,
  sharedTablesOf,
} from "../logical/relations.ts";
import type { Planning } from "./rule.ts";

/** The operator without what only computes columns that are not needed. */
function narrowed(relation: Relation, needed: ReadonlySet<Column>): Relation {
  const wanted = <T>(items: readonly T[], columns: readonly Column[]) => items.filter((_, i) => needed.has(columns[i]));
  switch (relation.kind) {
    case "scan":
      return { ...relation, columns: wanted(relation.columns, relation.columns) };
    case "values": {
      const { columns, rows } = relation;
      return { ...relation, columns: wanted(columns, columns), rows: rows.map((row) => wanted(row, columns)) };
    }
    case "reference":
    case "working":
      return { ...relation, columns: new Map([...relation.columns].filter(([column]) => needed.has(column))) };
    case "unnest": {
      const attributes = new Map([...relation.attributes].filter(([column]) => needed.has(column)));
      const ordinal = relation.ordinal && needed.has(relation.ordinal) ? relation.ordinal : undefined;
      return { ...relation, attributes, ordinal };
    }
    case "extend":
      return extend(
        relation.input,
        [...relation.definitions].filter(([column]) => needed.has(column)),
      );
    case "window": {
      const functions = relation.functions.filter(({ column }) => needed.has(column));
      return functions.length === 0 ? relation.input : { ...relation, functions };
    }
    case "join":
      return relation.mark && !needed.has(relation.mark) ? relation.left : relation;
    case "grouping": {
      const aggregates = relation.aggregates.filter(({ column }) => needed.has(column));
      return aggregates.length + relation.keys.length === 0 ? ONE_ROW : { ...relation, aggregates };
    }
    case "union": {
      const branches = relation.branches.map((branch) => ({
        ...branch,
        columns: wanted(branch.columns, relation.columns),
      }));
      return { ...relation, columns: wanted(relation.columns, relation.columns), branches };
    }
    default:
      return relation;
  }
}

/** Removes the columns that nothing reads, from the query and from its shared tables. */
export function pushProjections(query: Selection, { applied }: Planning): Relation {
  const neededOfTables = new Map<SharedTable, Set<Column>>();

  function prune(original: Relation, needed: ReadonlySet<Column>): Relation {
    const relation = narrowed(original, needed);
    if (outputsOf(relation).size < outputsOf(original).size) applied.add("push-projections");
    const isBypassed =
      ("input" in original && relation === original.input) || (original.kind === "join" && relation === original.left);
    if (isBypassed) return prune(relation, needed);
    if (relation.kind === "reference") {
      const known = neededOfTables.get(relation.table) ?? [];
      neededOfTables.set(relation.table, new Set([...known, ...relation.columns.values()]));
    }
    if ("branches" in relation) {
      const branches = relation.branches.map((each) => ({
        ...each,
        relation: prune(each.relation, new Set(each.columns)),
      }));
      return { ...relation, branches };
    }
    const below = neededBelow(relation, needed);
    return mapInputs(relation, (input) => prune(input, below));
  }

  const tables = sharedTablesOf(query.relation).toReversed();
  const pruned = prune(query.relation, new Set(query.columns));
  for (const table of tables) {
    const needed = neededOfTables.get(table);
    if (needed) table.relation = prune(table.relation, needed);
  }
  return pruned;
}

/** What the operator needs of its inputs, to give these columns. */
export function neededBelow(relation: Relation, needed: ReadonlySet<Column>): Set<Column> {
  const passed = relation.kind === "grouping" || "branches" in relation ? [] : needed;
  return new Set([...passed, ...expressionsOf(relation).flatMap(columnsOf)]);
}
