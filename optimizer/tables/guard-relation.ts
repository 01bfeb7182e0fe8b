import type { PagedIndex } from "../../algebras/btree/index.ts";
import { changedBySql } from "../../algebras/sql/index.ts";
import { type Difference, type ObjectChange, type ObjectEntry, PlanBuilder, sessionEditor } from "../../core/host.ts";
import { type Context, sameType, type Table, type Type } from "../../core/index.ts";
import type { TableDefinition } from "./definition.ts";
import {
  type AnyIndex,
  canFollow,
  definitionOfIndex,
  duplicateKey,
  follow,
  indexPlan,
  repeatedKey,
  storeIndex,
} from "./indexes.ts";
import { whileUnchanged } from "./naming.ts";
import { rowRulesOf } from "./row-rules.ts";

const lookalikes = whileUnchanged<string[]>("objects by tuple type");

/** The other objects that are made of the relation's tuple type, apart from indexes that a table lists. */
function relativesOf(name: string, { schema }: Table, context: Context): string[] {
  const editor = context.use(sessionEditor);
  const known = lookalikes(context);
  const relatives =
    known.get(name) ??
    [...context.objects.names()].filter((other) => {
      const { type = "", hasValue, definition } = editor.entry(other) ?? {};
      return other !== name && hasValue && definition?.kind !== "index" && sameType(type[1] ?? "", schema.type);
    });
  known.set(name, relatives);
  return relatives;
}

/** Those that a script has made, unless they also serve a copy of the relation as it was. */
function followWithScriptIndexes(
  name: string,
  table: Table,
  from: string | undefined,
  difference: Difference | undefined,
  context: Context,
): void {
  const { objects, registry } = context;
  const relatives = relativesOf(name, table, context);
  const typeOf = (object: string) => objects.typeOf(object) as Type;
  const indexes = relatives.filter(
    (other) =>
      canFollow(typeOf(other)) && from !== undefined && (objects.valueOf(other) as AnyIndex).origin?.version === from,
  );
  const isCopy = (other: string) =>
    registry.hasKind(typeOf(other), "REL") && (objects.valueOf(other) as Table).version === from;
  if (indexes.length === 0 || relatives.some(isCopy)) return;
  const plans = new PlanBuilder(context);
  const editor = context.use(sessionEditor);
  for (const object of indexes) {
    if (difference && follow(object, table, difference, context)) continue;
    const { type, value } = editor.evaluate(indexPlan(definitionOfIndex(object, context), plans.object(name), plans));
    editor.write().put(object, { ...(editor.entry(object) as ObjectEntry), type }, value);
  }
}

const isEmpty = ([first]: Iterable<unknown>): boolean => first === undefined;

/** `change` is missing if only one of its indexes has changed. */
export function guardRelation(
  name: string,
  definition: TableDefinition | undefined,
  change: ObjectChange | undefined,
  context: Context,
): void {
  const { objects } = context;
  const table = objects.valueOf(name) as Table;
  const { fromVersion, difference } = (change?.inPlace && table.changesSince(change.inPlace.fromRevision)) ?? {};
  if (context.use(changedBySql).has(name)) followWithScriptIndexes(name, table, fromVersion, difference, context);
  if (!definition) return;

  const rules = rowRulesOf(name, definition, table.schema, context);
  if (change && rules.isBroken) {
    for (const tuples of difference?.added() ?? table.scan()) {
      context.checkCancelled();
      rules.verify(tuples);
    }
  }
  for (const index of definition.indexes) {
    const { origin } = (objects.hasValue(index.object) ? objects.valueOf(index.object) : {}) as Partial<AnyIndex>;
    const version = origin?.attribute === index.keys[0].attribute ? origin.version : undefined;
    const isCurrent = version === table.version;
    if (isCurrent && !change?.inPlace) continue;
    const wasCurrent = !isCurrent && difference && version !== undefined && version === fromVersion;
    const added = wasCurrent ? follow(index.object, table, difference, context) : undefined;
    if (!isCurrent && !added) {
      const plans = new PlanBuilder(context);
      storeIndex(index, indexPlan(index, plans.object(name), plans), context);
    }
    // What held for all rows holds for fewer.
    if (wasCurrent && !added && isEmpty(difference.added())) continue;
    const repeated = index.unique && repeatedKey(objects.valueOf(index.object) as PagedIndex, added, context);
    if (repeated) throw duplicateKey(name, definition, index, repeated, context);
  }
}
