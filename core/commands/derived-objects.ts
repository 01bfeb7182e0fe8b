import type { SystemTable } from "../algebra/algebra.ts";
import { writeList } from "../language/nested-list.ts";
import type { DatabaseView } from "../storage/database-view.ts";
import { systemTable } from "./system-tables.ts";

export const DERIVED_OBJECTS = "SEC_DERIVED_OBJ";

/** In the order in which a restore must rebuild them. */
export function derivedObjects(database: DatabaseView) {
  return [...database.objectNames()]
    .flatMap((name) => {
      const derivation = database.entry(name)?.derivation;
      return derivation ? [{ name, ...derivation }] : [];
    })
    .sort((a, b) => a.turn - b.turn);
}

/** The relation by which a dump holds derived objects. The catalog is its source, so the two cannot disagree. */
export function derivedObjectsTable(database: () => DatabaseView): SystemTable {
  return systemTable(DERIVED_OBJECTS, "Name: string, Value: text, UsedObjs: text", () =>
    derivedObjects(database()).map(({ name, expression, uses }) => [name, expression, writeList(uses)]),
  );
}
