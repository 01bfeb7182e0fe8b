// The table that a statement changes.

import type { RangeVar } from "libpg-query";
import { distributionOf } from "../../algebras/hadoop/index.ts";
import { sessionEditor } from "../../core/host.ts";
import { UserError } from "../../core/index.ts";
import { named, type Scope } from "../binding/scope.ts";
import type { Source } from "../catalog.ts";
import type { Slot } from "./assigning.ts";
import { sqlNameOf, type TableDefinition, tableDefinitionOf } from "./definition.ts";
import { noSuch, writtenName } from "./naming.ts";

export interface Target {
  readonly object: string;
  readonly name: string;
  readonly source: Source;
  readonly definition: TableDefinition;
  readonly slots: readonly Slot[];
  /** For an flist, the attribute by which its rows are placed. */
  readonly key: string | undefined;
}

/** Undefined if there is none of that name. */
export function findTarget(table: RangeVar, scope: Scope): Target | undefined {
  const { text, context, catalog } = scope;
  const written = writtenName(table, scope);
  return text.at(table.location, () => {
    const object = catalog.objectNamed(written);
    if (object === undefined) return undefined;
    const [entry, name] = [context.use(sessionEditor).entry(object), sqlNameOf(object, context)];
    const what = !entry
      ? "a system table"
      : entry.definition?.kind === "view"
        ? "a view"
        : entry.derivation && "derived";
    if (what) throw new UserError(`${name} is ${what}, so it cannot be changed as a table`, { code: "42809" });
    if (!entry?.hasValue)
      throw new UserError(`${name} has no value yet`, { hint: `truncate ${name} makes it an empty table` });
    const source = catalog.source(object);
    const definition = tableDefinitionOf(object, source.schema, context);
    const slots = definition.columns.map((column, i) => ({
      ...column,
      dataType: source.schema.attributes[i].dataType.name,
    }));
    const key = source.spread && (definition.spread ?? distributionOf(context.objects.valueOf(object), context).key);
    if (!source.spread || key) return { object, name, source, definition, slots, key };
    throw new UserError(
      `changing an flist that has lost the key by which it was spread, as ${name} has, is not supported`,
      {
        hint: `create table ... with (spread = 'key') as select * from ${name} makes one that can be changed`,
        code: "0A000",
      },
    );
  });
}

export const targetOf = (table: RangeVar | undefined = {}, scope: Scope): Target =>
  findTarget(table, scope) ??
  scope.text.at(table.location, () => {
    throw noSuch("table", writtenName(table, scope), scope.context);
  });

/** The position of the column, or -1. */
export function findSlot(slots: readonly Slot[], name: string, { text }: Scope, location?: number): number {
  const [found] = named(
    slots,
    (slot) => slot.name,
    name,
    () => text.spelling(name, location),
  );
  return slots.indexOf(found);
}

export function slotOf(table: Pick<Target, "name" | "slots">, name = "", scope: Scope, location?: number): number {
  const position = findSlot(table.slots, name, scope, location);
  if (position >= 0) return position;
  const hint = `it has ${table.slots.map((slot) => slot.name).join(", ")}`;
  return scope.text.fail(location, `${table.name} has no column ${scope.text.spelling(name, location)}`, hint, "42703");
}
