// Tables, views and indexes with the numbers by which PostgreSQL's catalog joins them.

import { crc32 } from "node:zlib";
import type { Scope } from "../binding/scope.ts";
import type { Slot } from "../tables/assigning.ts";
import { headingOfColumn, type IndexDefinition } from "../tables/definition.ts";
import { allDescriptions, type Description } from "../tables/description.ts";

export const CATALOG_OID = 11;
export const PUBLIC_OID = 2200;
/** Those below are PostgreSQL's own. */
const FIRST_OID = 16_384;

/** Nothing stores such numbers, so each follows from a name, and lasts as long as that. */
export const oidOf = (name: string): number => FIRST_OID + (crc32(name) >>> 2);

export interface CatalogRelation {
  readonly oid: number;
  readonly name: string;
  /** A table, a view or an index. */
  readonly kind: "r" | "v" | "i";
  readonly columns: readonly (Slot & { readonly heading: string })[];
  readonly table: Description;
  readonly tableOid: number;
  readonly index?: IndexDefinition;
}

export function relationsIn({ catalog, context }: Scope): CatalogRelation[] {
  const taken = new Set<number>();
  const newOid = (name: string): number => {
    let oid = oidOf(name);
    while (taken.has(oid)) oid++;
    taken.add(oid);
    return oid;
  };
  return allDescriptions(catalog, context).flatMap((table): CatalogRelation[] => {
    const tableOid = newOid(table.name);
    const columns = table.columns.map((column) => ({ ...column, heading: headingOfColumn(column) }));
    const indexes = table.indexes.map((index): CatalogRelation => {
      const keys = index.keys.flatMap((key) => columns.filter(({ attribute }) => attribute === key.attribute));
      return { oid: newOid(index.name), name: index.name, kind: "i", columns: keys, table, tableOid, index };
    });
    return [
      { oid: tableOid, name: table.name, kind: table.kind === "view" ? "v" : "r", columns, table, tableOid },
      ...indexes,
    ];
  });
}
