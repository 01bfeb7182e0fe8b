import type { IndexStmt } from "libpg-query";
import type { Outcome } from "../../core/host.ts";
import type { Scope } from "../binding/scope.ts";
import type { IndexDefinition } from "../tables/definition.ts";
import { isTaken } from "../tables/naming.ts";
import { slotOf, targetOf } from "../tables/target.ts";
import { TableDraft } from "./table-draft.ts";

const METHODS = new Map<string, IndexDefinition["method"]>([
  ["btree", "btree"],
  ["hash", "hash"],
  ["rtree", "rtree"],
  ["gist", "rtree"],
]);

/** The index is built at the end of the command, as all are that a definition lists. */
export function createIndex(statement: IndexStmt, scope: Scope): Outcome {
  const { idxname, relation, accessMethod = "btree", indexParams = [], unique = false } = statement;
  const { text, context } = scope;
  const [at, done] = [relation?.location, { command: "CREATE INDEX" }];
  const what =
    (statement.whereClause && "a partial index") ||
    (statement.indexIncludingParams && "include") ||
    (statement.nulls_not_distinct && "nulls not distinct") ||
    ((statement.options || statement.tableSpace) && "an option of an index");
  if (what) text.refuse(at, what);
  const method =
    METHODS.get(accessMethod) ?? text.refuse(at, `the index method ${accessMethod}`, "there are btree, hash and rtree");
  const target = targetOf(relation, scope);
  const keys = indexParams.map((node) => {
    const { name, ordering, nulls_ordering, collation, opclass } = "IndexElem" in node ? node.IndexElem : {};
    if (name === undefined) text.refuse(at, "an index on an expression");
    if (collation || opclass) text.refuse(at, "a collation or operator class");
    if (nulls_ordering === "SORTBY_NULLS_FIRST") text.refuse(at, "nulls first in an index");
    return {
      attribute: target.slots[slotOf(target, name, scope, at)].attribute,
      descending: ordering === "SORTBY_DESC",
    };
  });
  if (method !== "btree" && (unique || keys.length > 1 || keys[0].descending))
    text.refuse(
      at,
      `${unique ? "unique" : keys.length > 1 ? "more than one column" : "desc"} with the method ${accessMethod}`,
    );
  if (!unique && target.source.spread?.ofObjects === false) text.refuse(at, "an index on an flist of files");
  const name = idxname && text.spelling(idxname);
  if (name && statement.if_not_exists && isTaken(name, context)) {
    context.console.warn(`${name} exists already, and is left as it is`);
    return done;
  }
  const draft = TableDraft.of(target, scope);
  draft.addIndex(name, "idx", { method, keys, unique });
  draft.define();
  return done;
}
