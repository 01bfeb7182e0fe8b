// Runs at the end of every command that has changed a table with a definition, in whichever language.
// It makes the indexes what the definition lists, and undoes the command if a constraint no longer holds.

import { changedBySql } from "../../algebras/sql/index.ts";
import { type ObjectChange, sessionEditor } from "../../core/host.ts";
import { type Context, fieldsOf, tupleWithin, UserError, unwrap } from "../../core/index.ts";
import { definedTables, definitionOf, FORMAT_VERSION, sqlNameOf, type TableDefinition } from "./definition.ts";
import { guardRelation } from "./guard-relation.ts";
import { guardSpread } from "./guard-spread.ts";

function ownerOf(index: string, context: Context): [string, TableDefinition] | undefined {
  return definedTables(context).find(([, { indexes }]) => indexes.some(({ object }) => object === index));
}

/** A script has deleted the index, renamed it, or given its name to something else. */
function forgetIndex(index: string, [table, definition]: [string, TableDefinition], context: Context): void {
  const { name, unique, constraint } = definition.indexes.find(({ object }) => object === index) ?? {};
  if (unique) {
    const written = sqlNameOf(table, context);
    throw new UserError(`the index ${index} keeps a key of ${written} unique`, {
      hint: constraint
        ? `alter table ${written} drop constraint ${name} removes both`
        : `drop index ${name} removes both`,
      code: "2BP01",
    });
  }
  const indexes = definition.indexes.filter(({ object }) => object !== index);
  context
    .use(sessionEditor)
    .write()
    .define(table, { ...definition, indexes } as TableDefinition);
}

/** A dump may have been edited. */
function checkDefinition(object: string, context: Context): void {
  const definition = definitionOf(object, context) as TableDefinition | undefined;
  const names =
    fieldsOf(tupleWithin(context.use(sessionEditor).entry(object)?.type ?? ""))?.map(([name]) => name) ?? [];
  const areAttributes = (parts: readonly { attribute: string }[]) =>
    Array.isArray(parts) && parts.every((part) => names.includes(part?.attribute));
  const fits = ({ columns, checks, indexes }: TableDefinition) =>
    [checks, indexes].every(Array.isArray) &&
    areAttributes(columns) &&
    columns.map(({ attribute }) => attribute).join() === names.join() &&
    checks.every((check) => areAttributes(check?.columns)) &&
    indexes.every((index) => areAttributes(index?.keys) && index.keys.length > 0);
  if (definition && !fits(definition)) throw new UserError(`the definition of ${object} does not fit its attributes`);
}

export function guardChanges(changes: readonly ObjectChange[], context: Context): void {
  const editor = context.use(sessionEditor);
  const kindOf = (name: string) => editor.entry(name)?.definition?.kind;
  const tables = new Map<string, ObjectChange | undefined>();
  for (const change of changes)
    if (kindOf(change.name) === "table" || context.use(changedBySql).has(change.name)) tables.set(change.name, change);

  for (const [name, change] of tables) if (!change?.inPlace) checkDefinition(name, context);

  for (const { name, before, inPlace } of changes) {
    const was = before?.definition;
    if (was?.kind === "index" || kindOf(name) === "index") {
      const owner = ownerOf(name, context);
      const isOwnerNew = owner && tables.has(owner[0]) && !tables.get(owner[0])?.inPlace;
      if (!owner && kindOf(name) === "index") editor.write().define(name, undefined);
      else if (owner && !isOwnerNew && kindOf(name) !== "index") forgetIndex(name, owner, context);
      else if (owner && !tables.has(owner[0])) tables.set(owner[0], undefined);
    }
    if (inPlace || was?.kind !== "table" || was.version !== FORMAT_VERSION) continue;
    for (const { object } of (was as TableDefinition).indexes)
      if (kindOf(object) === "index" && !ownerOf(object, context)) editor.write().remove(object);
  }

  for (const [name, change] of tables) {
    const entry = editor.entry(name);
    if (!entry?.hasValue || editor.view?.problem(name)) continue;
    const definition = definitionOf(name, context) as TableDefinition | undefined;
    if (!unwrap(entry.type, "flist")) guardRelation(name, definition, change, context);
    else if (definition) guardSpread(name, definition, change !== undefined, context);
  }
}
