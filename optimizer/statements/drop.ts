import type { DropStmt } from "libpg-query";
import { type Outcome, sessionEditor } from "../../core/host.ts";
import { type Context, type Type, UserError } from "../../core/index.ts";
import type { Scope } from "../binding/scope.ts";
import { itemsIn, namesIn } from "../syntax.ts";
import { sqlNameOf } from "../tables/definition.ts";
import { canFollow } from "../tables/indexes.ts";
import { indexNamed, isTaken, noSuch, objectsNamed, writtenName } from "../tables/naming.ts";
import { isView, keepingViews } from "./views.ts";

export const kindIn = (type = ""): string =>
  type.replace("OBJECT_", "").replace("MATVIEW", "materialized view").replaceAll("_", " ").toLowerCase();

/** The object of a table or a view, or of an index that a script has made. Undefined if nothing has the name. */
export function objectOfKind(kind: string, name: string, { context, catalog }: Scope): string | undefined {
  const fits = (object: string) =>
    context.use(sessionEditor).entry(object) !== undefined &&
    (kind === "index"
      ? canFollow(context.objects.typeOf(object) as Type)
      : kind === "view"
        ? isView(object, context)
        : catalog.holdsTuples(object));
  const [object, other] = objectsNamed(name, context, fits);
  if (other)
    throw new UserError(`the ${kind} ${name} is ambiguous`, { hint: `it may be ${object} or ${other}`, code: "42P09" });
  if (object !== undefined || !isTaken(name, context)) return object;
  throw new UserError(`${name} is not ${kind === "index" ? "an" : "a"} ${kind}`, { code: "42809" });
}

function dropDefinedIndex(name: string, context: Context): boolean {
  const found = indexNamed(name, context);
  if (!found) return false;
  const { table, definition, index } = found;
  if (index.constraint) {
    const hint = `alter table ${sqlNameOf(table, context)} drop constraint ${index.name} removes both`;
    throw new UserError(`the index ${index.name} belongs to a constraint`, { hint, code: "2BP01" });
  }
  const changed = { ...definition, indexes: definition.indexes.filter((each) => each !== index) };
  context.use(sessionEditor).write().define(table, changed);
  return true;
}

export function drop({ objects = [], removeType, behavior, missing_ok }: DropStmt, scope: Scope): Outcome {
  const { text, context } = scope;
  const kind = kindIn(removeType);
  if (!["table", "view", "index"].includes(kind)) text.refuse(undefined, `drop ${kind}`);
  const names = objects.map((node) => {
    const [relname, schemaname, catalogname] = namesIn(itemsIn(node)).toReversed();
    return writtenName({ relname, ...(schemaname && { schemaname }), ...(catalogname && { catalogname }) }, scope);
  });
  keepingViews(behavior === "DROP_CASCADE", context, () => {
    for (const name of new Set(names)) {
      if (kind === "index" && dropDefinedIndex(name, context)) continue;
      const object = objectOfKind(kind, name, scope);
      if (object !== undefined) context.use(sessionEditor).write().remove(object);
      else if (missing_ok) context.console.warn(`there is no ${kind} ${name}, so nothing is dropped`);
      else throw noSuch(kind, name, context);
    }
  });
  return { command: `DROP ${kind.toUpperCase()}` };
}
