import {
  extend,
  inputsOf,
  type Reference,
  type Relation,
  referencesIn,
  type SharedTable,
  sharedTablesOf,
} from "../logical/relations.ts";
import type { Rule } from "./rule.ts";

/** What the second branch of a recursion reads, it reads more than once. */
function readsIn(relation: Relation): Reference[] {
  if (relation.kind === "reference") return [relation];
  const again = relation.kind === "recursion" ? referencesIn(relation.branches[1].relation) : [];
  return [...inputsOf(relation).flatMap(readsIn), ...again];
}

/** A `with` table that the query reads only once is no different from a subquery. */
export function inlineWithTables(query: Relation): Rule {
  const references = [query, ...sharedTablesOf(query).map(({ relation }) => relation)].flatMap(readsIn);
  const uses = new Map<SharedTable, number>();
  for (const { table } of references) uses.set(table, (uses.get(table) ?? 0) + 1);
  return {
    name: "inline-with-tables",
    apply: (relation) =>
      relation.kind === "reference" && uses.get(relation.table) === 1
        ? extend(relation.table.relation, relation.columns)
        : undefined,
  };
}
