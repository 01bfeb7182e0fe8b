import { suggestion } from "../../core/host.ts";
import type { Context } from "../../core/index.ts";
import type { Catalog } from "../catalog.ts";
import type { Column } from "../logical/expressions.ts";
import type { Relation } from "../logical/relations.ts";
import type { QueryText } from "../syntax.ts";

/** A column under the name by which a query sees it. */
export interface Field {
  readonly table?: string | undefined;
  readonly name: string;
  readonly column: Column;
  /** Merged with its partner by `using`, so that it is seen only with its table's name. */
  readonly merged?: boolean;
}

/** A query or an item of `from`. */
export interface Bound {
  readonly relation: Relation;
  readonly fields: readonly Field[];
}

/** What a part of a query can name. */
export interface Scope {
  readonly text: QueryText;
  readonly context: Context;
  readonly catalog: Catalog;
  /** The fields of this query, and then those of the enclosing ones. */
  readonly levels: readonly (readonly Field[])[];
  /** By name in lower case; each call gives new columns. */
  readonly withTables: ReadonlyMap<string, () => Bound>;
}

export const within = (scope: Scope, fields: readonly Field[]): Scope => ({
  ...scope,
  levels: [fields, ...scope.levels],
});

export const sameName = (a: string | undefined, b: string): boolean => a?.toLowerCase() === b.toLowerCase();

/** The items with that name in any letter case; if there are several, those spelt as written, if any are. */
export function named<T>(items: readonly T[], nameOf: (item: T) => string, name: string, written: () => string): T[] {
  const found = items.filter((item) => sameName(nameOf(item), name));
  const exact = found.length > 1 ? found.filter((item) => nameOf(item) === written()) : [];
  const differInCase = new Set(found.map(nameOf)).size > 1;
  return differInCase && exact.length > 0 ? exact : found;
}

export const visibleFields = (fields: readonly Field[], table: string | undefined): Field[] =>
  fields.filter((field) => (table === undefined ? !field.merged : sameName(field.table, table)));

/** The field from the innermost query that has one of this name. */
export function findField(scope: Scope, table: string | undefined, name: string, location?: number): Field | undefined {
  for (const level of scope.levels) {
    const written = () => scope.text.spelling(name, location);
    const found = named(visibleFields(level, table), (field) => field.name, name, written);
    if (found.length === 1 || (found.length > 1 && !table && new Set(found.map(({ column }) => column)).size === 1)) {
      return found[0];
    }
    if (found.length > 1) {
      const choices = found.map((field) => (field.table ? `${field.table}.${field.name}` : field.name));
      scope.text.fail(location, `the column ${written()} is ambiguous`, `it may be ${choices.join(" or ")}`);
    }
  }
  return undefined;
}

export function failOnColumn(scope: Scope, table: string | undefined, name: string, location?: number): never {
  const all = scope.levels.flat();
  const fields = visibleFields(all, table);
  if (table !== undefined && fields.length === 0) {
    scope.text.fail(
      location,
      `there is no table ${table} in from`,
      suggestion(
        table,
        all.flatMap((field) => field.table ?? []),
      ),
    );
  }
  const hint = suggestion(
    name,
    fields.map((field) => field.name),
  );
  return scope.text.fail(location, `there is no column ${scope.text.spelling(name, location)}`, hint);
}
