import type { RenameStmt } from "libpg-query";
import { type Outcome, sessionEditor } from "../../core/host.ts";
import { type Context, UserError } from "../../core/index.ts";
import { type Scope, sameName } from "../binding/scope.ts";
import { caseOfName, definitionOf, type Label, tableDefinitionOf } from "../tables/definition.ts";
import { indexNamed, isTaken, labelFor, nameTaken, noSuch, type OwnedIndex, writtenName } from "../tables/naming.ts";
import { scanOf } from "../tables/scanning.ts";
import { slotOf, type Target } from "../tables/target.ts";
import { alteredTarget } from "./alter-table.ts";
import { kindIn, objectOfKind } from "./drop.ts";
import { TableDraft } from "./table-draft.ts";
import { keepingViews } from "./views.ts";

/** Renames the object too, if there is one. */
function relabelled(object: string, name: string, context: Context): Label {
  if (isTaken(name, context)) throw nameTaken(name);
  const [editor, label] = [context.use(sessionEditor), labelFor(name, context)];
  if (editor.entry(object)) editor.write().rename(object, label.object);
  return label;
}

function renameIndex({ table, definition, index }: OwnedIndex, name: string, context: Context): void {
  const renamed = { ...index, ...relabelled(index.object, name, context) };
  const changed = { ...definition, indexes: definition.indexes.map((each) => (each === index ? renamed : each)) };
  context.use(sessionEditor).write().define(table, changed);
}

function renameObject(object: string, name: string, { context, catalog }: Scope): void {
  const isTable = catalog.holdsTuples(object) && !context.use(sessionEditor).entry(object)?.derivation;
  const definition = isTable
    ? tableDefinitionOf(object, catalog.source(object).schema, context)
    : definitionOf(object, context);
  const label = relabelled(object, name, context);
  const changed = definition && { ...definition, label };
  if (changed) context.use(sessionEditor).write().define(label.object, changed);
}

function renameColumn(target: Target, from: string, to: string, scope: Scope, folded: string): void {
  const draft = TableDraft.of(target, scope);
  const position = slotOf(target, from, scope);
  const [old, naming] = [target.slots[position].attribute, draft.naming(to, undefined, position)];
  const follow = <T extends { attribute: string }>(each: T): T =>
    each.attribute === old ? { ...each, attribute: naming.attribute } : each;
  draft.change(position, { ...naming, keepsCase: caseOfName(folded).keepsCase });
  draft.checks = draft.checks.map((check) => ({ ...check, columns: check.columns.map(follow) }));
  draft.indexes = draft.indexes.map((index) => ({ ...index, keys: index.keys.map(follow) }));
  if (draft.spread === old) draft.spread = naming.attribute;
  draft.store(scanOf(target.source, scope));
}

function renameConstraint(target: Target, from: string, to: string, scope: Scope): void {
  const draft = TableDraft.of(target, scope);
  if (!draft.hasConstraint(from)) throw new UserError(`${target.name} has no constraint ${from}`, { code: "42704" });
  if (draft.hasConstraint(to)) throw new UserError(`the constraint ${to} exists already`, { code: "42710" });
  const { object: table, definition } = target;
  const index = definition.indexes.find(({ name }) => sameName(name, from));
  draft.checks = draft.checks.map((check) => (sameName(check.name, from) ? { ...check, name: to } : check));
  if (index) renameIndex({ table, definition, index }, to, scope.context);
  else draft.define();
}

export function rename(statement: RenameStmt, scope: Scope): Outcome {
  const { renameType, relationType, relation = {}, subname = "", newname = "", missing_ok } = statement;
  const { text, context } = scope;
  const isPart = renameType === "OBJECT_COLUMN" || renameType === "OBJECT_TABCONSTRAINT";
  const kind = kindIn(renameType === "OBJECT_COLUMN" ? relationType : isPart ? "OBJECT_TABLE" : renameType);
  if (!(isPart ? ["table"] : ["table", "view", "index"]).includes(kind))
    text.refuse(relation.location, `alter ${kind} ... rename${isPart ? " column" : ""}`);
  const to = text.spelling(
    newname,
    Buffer.byteLength(text.text.slice(0, text.text.search(/\bto\b(?![\s\S]*\bto\b)/i))),
  );
  keepingViews(false, context, () => {
    if (isPart) {
      const target = alteredTarget(relation, missing_ok, scope);
      if (target)
        (renameType === "OBJECT_COLUMN" ? renameColumn : renameConstraint)(target, subname, to, scope, newname);
      return;
    }
    const name = writtenName(relation, scope);
    const index = kind === "index" ? indexNamed(name, context) : undefined;
    const object = index ? undefined : objectOfKind(kind, name, scope);
    if (index) renameIndex(index, to, context);
    else if (object !== undefined) renameObject(object, to, scope);
    else if (missing_ok) context.console.warn(`there is no ${kind} ${name}, so nothing is renamed`);
    else throw noSuch(kind, name, context);
  });
  return { command: `ALTER ${kind.toUpperCase()}` };
}
