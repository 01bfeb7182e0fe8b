import { suggestion } from "../../core/host.ts";
import { type Context, UserError } from "../../core/index.ts";
import type { Catalog } from "../catalog.ts";
import type { Column } from "../logical/expressions.ts";
import type { Relation } from "../logical/relations.ts";
import type { QueryText } from "../syntax.ts";

/** A column under the name by which a query sees it. */
export interface Field {
  readonly table?: string | undefined;
  readonly name: string;
  /** The name as PostgreSQL holds it, in lower case unless it was quoted. A stored attribute has none. */
  readonly folded?: string | undefined;
  /** What PostgreSQL would call it in a result, where that is neither of these in lower case. */
  readonly heading?: string | undefined;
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
  /** By name as the parser gives it; each call gives new columns. */
  readonly withTables: ReadonlyMap<string, () => Bound>;
  /** How many more nodes the query may grow to, where aliases and tables that it names are written out. */
  readonly budget: Budget;
}

/** An alias or a `with` table that uses the one before it twice doubles the query, so its growth needs a limit. */
export class Budget {
  #left: number;

  constructor(textLength: number) {
    this.#left = MAX_GROWTH + textLength;
  }

  spend(nodes: number): void {
    this.#left -= nodes;
    if (this.#left >= 0) return;
    throw new UserError(
      `the query grows by more than ${MAX_GROWTH.toLocaleString("en-US")} parts when the names that it defines are written out`,
      {
        hint: "compute repeated values in a subquery in from",
      },
    );
  }
}

const MAX_GROWTH = 20_000;

export const within = (scope: Scope, fields: readonly Field[]): Scope => ({
  ...scope,
  levels: [fields, ...scope.levels],
});

export const sameName = (a: string | undefined, b: string): boolean => a?.toLowerCase() === b.toLowerCase();

/** The items with that name in any letter case; if there are several, those spelt as written, if any are. */
export function named<T>(items: readonly T[], nameOf: (item: T) => string, name: string, written: () => string): T[] {
  const found = items.filter((item) => sameName(nameOf(item), name));
  if (new Set(found.map(nameOf)).size <= 1) return found;
  const spelt = (spelling: string) => found.filter((item) => nameOf(item) === spelling);
  return [spelt(written()), spelt(name)].find((exact) => exact.length > 0) ?? found;
}

export function visibleFields(fields: readonly Field[], table: string | undefined): Field[] {
  if (table === undefined) return fields.filter((field) => !field.merged);
  const exact = fields.filter((field) => field.table === table);
  return exact.length > 0 ? exact : fields.filter((field) => sameName(field.table, table));
}

/** Whether PostgreSQL would take the name for this one too, which it does not for `"A"` and `a`. */
export const isMeantBy = (name: string, { folded }: { readonly folded?: string | undefined }): boolean =>
  folded === undefined || folded === name;

/** The field from the innermost query that has one of this name; one that PostgreSQL would find goes first. */
export function findField(scope: Scope, table: string | undefined, name: string, location?: number): Field | undefined {
  const written = () => scope.text.spelling(name, location, table === undefined ? "name" : "qualified");
  const holder = scope.levels.find((level) => table !== undefined && level.some((field) => field.table === table));
  const candidates = (holder ? [holder] : scope.levels).map((level) =>
    named(visibleFields(level, table), (field) => field.name, name, written),
  );
  const found =
    candidates.find((fields) => fields.some((field) => isMeantBy(name, field) || field.name === written())) ??
    candidates.find((fields) => fields.length > 0) ??
    [];
  if (found.length <= 1 || (!table && new Set(found.map(({ column }) => column)).size === 1)) return found[0];
  const choices = found.map((field) => (field.table ? `${field.table}.${field.name}` : field.name));
  return scope.text.fail(
    location,
    `the column ${written()} is ambiguous`,
    `it may be ${choices.join(" or ")}`,
    "42702",
  );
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
  return scope.text.fail(location, `there is no column ${scope.text.spelling(name, location)}`, hint, "42703");
}
