// SQL's names for tables, views and indexes, and the objects that hold them.

import type { RangeVar } from "libpg-query";
import { sessionEditor, suggestion } from "../../core/host.ts";
import { type Context, service, UserError } from "../../core/index.ts";
import { named, type Scope, sameName } from "../binding/scope.ts";
import { definedTables, type IndexDefinition, type Label, sqlNameOf, type TableDefinition } from "./definition.ts";

/** Leaves room for a number within the 48 characters of an identifier. */
const MAX_STEM = 44;

/** Gives an empty map whenever objects have come, gone or been defined anew. */
export function whileUnchanged<V>(token: string): (context: Context) => Map<string, V> {
  const kept = service(token, () => ({ outline: undefined as string | undefined, known: new Map<string, V>() }));
  return (context) => {
    const [state, outline] = [context.use(kept), context.objects.outline?.()];
    if (state.outline !== outline) Object.assign(state, { outline, known: new Map() });
    return state.known;
  };
}

const byLowerName = whileUnchanged<string[]>("objects by their names in SQL");

/** In any letter case, and by preference as written. An object with a label answers to its own name too. */
export function objectsNamed(written: string, context: Context, accepts = (_: string) => true): string[] {
  const known = byLowerName(context);
  if (known.size === 0) {
    for (const object of context.objects.names()) {
      for (const name of new Set([object.toLowerCase(), sqlNameOf(object, context).toLowerCase()]))
        known.set(name, [...(known.get(name) ?? []), object]);
    }
  }
  const found = (known.get(written.toLowerCase()) ?? []).filter(accepts);
  const labelled = named(
    found,
    (object) => sqlNameOf(object, context),
    written,
    () => written,
  );
  return labelled.length > 0 ? labelled : found;
}

export const sqlNames = (context: Context): string[] =>
  [...context.objects.names()].map((object) => sqlNameOf(object, context));

/** As it is written. All tables are in the schema `public`. */
export function writtenName({ relname = "", schemaname, catalogname, location }: RangeVar, { text }: Scope): string {
  if (catalogname || (schemaname && schemaname !== "public")) text.refuse(location, "a schema name other than public");
  return text.spelling(relname, location, schemaname ? "qualified" : "name");
}

export const noSuch = (what: string, written: string, context: Context): UserError =>
  new UserError(`there is no ${what} ${written}`, { hint: suggestion(written, sqlNames(context)), code: "42P01" });

export interface OwnedIndex {
  readonly table: string;
  readonly definition: TableDefinition;
  readonly index: IndexDefinition;
}

export const definedIndexes = (context: Context): OwnedIndex[] =>
  definedTables(context).flatMap(([table, definition]) =>
    definition.indexes.map((index) => ({ table, definition, index })),
  );

export const indexNamed = (written: string, context: Context): OwnedIndex | undefined =>
  named(
    definedIndexes(context),
    ({ index }) => index.name,
    written,
    () => written,
  )[0];

/** Tables, views and indexes share their names with all other objects. */
export const isTaken = (name: string, context: Context): boolean =>
  objectsNamed(name, context).some((object) => sameName(sqlNameOf(object, context), name)) ||
  indexNamed(name, context) !== undefined;

export const nameTaken = (name: string): UserError => new UserError(`${name} exists already`, { code: "42P07" });

/** The object has the name itself if the executable language leaves that free, and else one like `region_`. */
export function labelFor(name: string, context: Context, pending: readonly Label[] = []): Label {
  const { registry, objects } = context;
  const used = [...pending, ...definedIndexes(context).map(({ index }) => index)].map(({ object }) => object);
  const isFree = (object: string) =>
    !registry.isReserved(object) &&
    !registry.yields(object) &&
    !context.use(sessionEditor).entry(object) &&
    !objects.namedType(object) &&
    !objects.typeOf(object) &&
    !used.includes(object);
  const plain = name.normalize("NFD").replace(/\p{M}/gu, "").replace(/\W+/g, "_");
  const stem = (/^[a-z]/i.test(plain) ? plain : `t${plain}`).slice(0, MAX_STEM);
  let object = stem;
  for (let number = 1; !isFree(object); number++) object = `${stem}_${number > 1 ? number : ""}`;
  return { name, object };
}
