import type { SelectStmt, ViewStmt } from "libpg-query";
import { text as textType } from "../../algebras/standard/index.ts";
import { Cancelled, type Outcome, sessionEditor } from "../../core/host.ts";
import { type Context, UserError } from "../../core/index.ts";
import { declaredOf } from "../binding/declared.ts";
import { renameFields } from "../binding/from.ts";
import { bindQuery } from "../binding/query.ts";
import { type Scope, sameName } from "../binding/scope.ts";
import { scopeFor } from "../planning.ts";
import { QueryText, selectIn } from "../syntax.ts";
import {
  caseOfName,
  definitionOf,
  FORMAT_VERSION,
  sqlNameOf,
  sqlTypeFor,
  type ViewDefinition,
} from "../tables/definition.ts";
import { objectsNamed, writtenName } from "../tables/naming.ts";
import { bindView } from "../tables/scanning.ts";
import { queryText } from "../tables/stored-sql.ts";
import { newLabel } from "./create-table.ts";

export const isView = (object: string, context: Context): boolean =>
  context.use(sessionEditor).entry(object)?.definition?.kind === "view";

function problemOf(view: string, context: Context): UserError | undefined {
  try {
    bindView(view, definitionOf(view, context) as ViewDefinition, scopeFor(new QueryText(""), context), bindQuery);
    return undefined;
  } catch (error) {
    if (error instanceof UserError && !(error instanceof Cancelled)) return error;
    throw error;
  }
}

/** Fails if the action breaks a view that worked before. With `cascade`, such views are dropped instead. */
export function keepingViews(cascade: boolean, context: Context, action: () => void): void {
  const working = [...context.objects.names()].filter(
    (object) => isView(object, context) && !problemOf(object, context),
  );
  action();
  for (const view of working.filter((object) => isView(object, context))) {
    const [name, problem] = [sqlNameOf(view, context), problemOf(view, context)];
    if (!problem) continue;
    if (!cascade) {
      const hint = `it would fail ${problem.message}; drop the view first`;
      throw new UserError(`the view ${name} depends on what would change`, { hint, code: "2BP01" });
    }
    context.console.warn(`the view ${name} is dropped too`);
    context.use(sessionEditor).write().remove(view);
  }
}

export function createView(
  { view = {}, aliases, query, replace, options, withCheckOption }: ViewStmt,
  scope: Scope,
): Outcome {
  const { text, context } = scope;
  const select = selectIn(query) as SelectStmt;
  if (options || withCheckOption !== "NO_CHECK_OPTION") text.refuse(view.location, "an option of a view");
  if (/\brecursive\s+view\b/i.test(Buffer.from(text.text).toString("utf8", 0, view.location)))
    text.refuse(view.location, "create recursive view", "write create view ... as with recursive ...");
  const [old] = replace ? objectsNamed(writtenName(view, scope), context, (object) => isView(object, context)) : [];
  const label = old ? { name: sqlNameOf(old, context), object: old } : newLabel(view, false, scope);
  const sql = queryText(text, view.location ?? 0);
  const bound = bindQuery(select, scope);
  const columns = renameFields(bound, label?.name, aliases, scope, view.location).fields.map(
    ({ name, column, heading, folded }, i) => ({
      name,
      ...caseOfName(heading ?? folded ?? ""),
      source: bound.fields[i].name,
      type: column.type,
      sqlType: sqlTypeFor(declaredOf(column)),
    }),
  );
  const twice = columns.find(({ name }, i) => columns.findIndex((other) => sameName(other.name, name)) < i);
  if (twice)
    text.fail(view.location, `the column ${twice.name} would occur twice in ${label?.name}`, undefined, "42701");
  const definition: ViewDefinition = { version: FORMAT_VERSION, kind: "view", label, columns };
  const object = label?.object as string;
  const put = () =>
    context.use(sessionEditor).write().put(object, { type: textType.name, hasValue: true, definition }, sql);
  if (old) keepingViews(false, context, put);
  else put();
  return { command: "CREATE VIEW" };
}
