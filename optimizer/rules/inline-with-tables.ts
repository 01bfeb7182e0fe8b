import { extend, type Relation, referencesIn, sharedTablesOf } from "../logical/relations.ts";
import type { Rule } from "./rule.ts";

/** A `with` table that the query reads only once is no different from a subquery. */
export function inlineWithTables(query: Relation): Rule {
  const references = [query, ...sharedTablesOf(query).map(({ relation }) => relation)].flatMap(referencesIn);
  const once = references.filter((reference) =>
    references.every((other) => other === reference || other.table !== reference.table),
  );
  return {
    name: "inline-with-tables",
    apply: (relation) =>
      relation.kind === "reference" && once.includes(relation)
        ? extend(relation.table.relation, relation.columns)
        : undefined,
  };
}
