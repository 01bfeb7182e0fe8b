// Making the indexes that a definition lists, and letting them follow their relation.

import { entriesFor, keyAttributesOf, keyProblem, PagedIndex, partsOf } from "../../algebras/btree/index.ts";
import { type HasOrigin, TID } from "../../algebras/relational/index.ts";
import { constructorName, type Difference, PlanBuilder, sessionEditor } from "../../core/host.ts";
import {
  Batch,
  type Context,
  type DataType,
  type Plan,
  Schema,
  Table,
  type Type,
  tupleWithin,
  UserError,
  type Vector,
} from "../../core/index.ts";
import { columnWith, INDEX_MARK, type IndexDefinition, sqlNameOf, type TableDefinition } from "./definition.ts";
import { shown } from "./row-rules.ts";

type IndexShape = Pick<IndexDefinition, "method" | "keys">;
export type AnyIndex = HasOrigin & { revision: number };

/** The call that builds the index of a relation. */
export function indexPlan({ method, keys }: IndexShape, relation: Plan, plans: PlanBuilder): Plan {
  const [{ attribute, descending }] = keys;
  const { dataType } = plans.context.registry.schemaOf(tupleWithin(relation.type) as Type).find(attribute) ?? {};
  const isSimple = keys.length === 1 && !descending && !keyProblem(dataType?.name ?? "", plans.context);
  if (method !== "btree" || isSimple) return plans.call(`create${method}`, relation, plans.identifier(attribute));
  const parts = keys.map((key) => plans.labelled(key.attribute, plans.identifier(key.descending ? "desc" : "asc")));
  return plans.call("createkeytree", relation, plans.list(parts));
}

/** For an index that a script has made, of a type that `canFollow`. */
export function definitionOfIndex(object: string, { objects }: Context): IndexShape {
  const index = objects.valueOf(object) as AnyIndex;
  const type = constructorName(objects.typeOf(object) as Type);
  const parts = partsOf(index) ?? [{ name: index.origin?.attribute as string, descending: false }];
  return {
    method: type === "hash" ? type : index instanceof PagedIndex ? "btree" : "rtree",
    keys: parts.map(({ name, descending }) => ({ attribute: name, descending })),
  };
}

export function storeIndex({ object }: IndexDefinition, plan: Plan, context: Context): void {
  const editor = context.use(sessionEditor);
  const entry = editor.entry(object);
  if (entry && entry.definition?.kind !== "index") throw new UserError(`the name of the index ${object} is taken`);
  const { type, value } = editor.evaluate(plan);
  editor.write().put(object, { type, hasValue: true, definition: entry?.definition ?? INDEX_MARK }, value);
}

/** Whether `follow` can change an index of this type. */
export const canFollow = (type: Type): boolean => /^(btree|hash|keytree|rtree3?)$/.test(constructorName(type) ?? "");

/** Beyond this share of the rows, and this number, building an index anew is quicker than changing it. */
const [REBUILT_SHARE, REBUILT_ROWS] = [1 / 32, 1 << 12];

const mostFollowed = ({ rowCount }: Table): number => Math.max(REBUILT_ROWS, rowCount * REBUILT_SHARE);

function sameValues(a: Vector, b: Vector, length: number, type?: DataType): boolean {
  for (let row = 0; row < length; row++) {
    const [x, y] = [a.get(row), b.get(row)];
    if (x !== y && (x === undefined || y === undefined || type?.compare(x, y) !== 0)) return false;
  }
  return true;
}

/** Whether two batches of the relation's tuples give the index the same entries. */
const sameEntries = (index: PagedIndex, { schema }: Table, a: Batch, b: Batch): boolean =>
  a.length === b.length &&
  sameValues(a.ids, b.ids, a.length) &&
  keyAttributesOf(index, schema).every(({ index: at, dataType }) =>
    sameValues(a.vectors[at], b.vectors[at], a.length, dataType),
  );

/** Gives the entries that it has added; or undefined, with nothing changed, if there is too much to do. */
function followInPages(index: PagedIndex, table: Table, difference: Difference, context: Context): Batch[] | undefined {
  const [removed, added]: Batch[][] = [[], []];
  let room = mostFollowed(table);
  const fitsInto = (list: Batch[], entries: Batch): boolean => {
    list.push(entries);
    room -= entries.length;
    return room >= 0;
  };
  const entriesOf = (tuples: Batch) => entriesFor(index, tuples, table.schema);
  const later = difference.added()[Symbol.iterator]();
  let next = later.next();
  for (const tuples of difference.removed()) {
    context.checkCancelled();
    // Most updates leave the key alone.
    if (!next.done && sameEntries(index, table, tuples, next.value)) next = later.next();
    else if (!fitsInto(removed, entriesOf(tuples))) return undefined;
  }
  for (; !next.done; next = later.next()) if (!fitsInto(added, entriesOf(next.value))) return undefined;
  for (const entries of removed) index.change({ removed: entries, added: undefined }, context);
  for (const entries of added) index.change({ removed: undefined, added: entries }, context);
  return added;
}

function followInBoxes(
  object: string,
  attribute: string,
  { schema }: Table,
  difference: Difference,
  context: Context,
): void {
  const plans = new PlanBuilder(context);
  const changes = new Schema([...schema.attributes, TID]);
  for (const [verb, batches] of [
    ["delete", difference.removed()],
    ["insert", difference.added()],
  ] as const) {
    for (const { length, vectors, ids } of batches) {
      const value = Table.inMemory(changes, [new Batch(length, [...vectors, ids])]);
      const stream = plans.call("feed", { kind: "constant", type: ["rel", changes.type], value });
      const applied = plans.call(`${verb}rtree`, stream, plans.object(object), plans.identifier(attribute));
      context.use(sessionEditor).evaluate(plans.call("count", applied));
    }
  }
}

/**
 * For an index that was current before the difference. Gives the new entries of a B-tree or hash index. Undefined if it
 * is better built anew.
 */
export function follow(object: string, table: Table, difference: Difference, context: Context): Batch[] | undefined {
  const index = context.objects.valueOf(object) as AnyIndex;
  const origin = index.origin as NonNullable<AnyIndex["origin"]>;
  const isPaged = index instanceof PagedIndex;
  const added = isPaged
    ? followInPages(index, table, difference, context)
    : difference.size <= mostFollowed(table)
      ? []
      : undefined;
  if (!added) return undefined;
  if (!isPaged) followInBoxes(object, origin.attribute, table, difference, context);
  index.origin = { ...origin, version: table.version };
  index.revision++;
  return added;
}

export function duplicateKey(
  object: string,
  table: TableDefinition,
  { name, keys }: IndexDefinition,
  values: readonly unknown[],
  context: Context,
): UserError {
  const schema = context.registry.schemaOf(tupleWithin(context.objects.typeOf(object) as Type) as Type);
  const types = keys.map(({ attribute }) => schema.attributes[schema.names.indexOf(attribute)].dataType);
  const names = keys.map(({ attribute }) => columnWith(table, attribute).name).join(", ");
  const key = `(${names}) = ${shown(types, values)}`;
  const message = `duplicate key ${key} violates the unique constraint ${name} of ${sqlNameOf(object, context)}`;
  return new UserError(message, { code: "23505" });
}

const valuesOf = (index: PagedIndex, key: unknown): readonly unknown[] => (partsOf(index) ? (key as unknown[]) : [key]);

/** The values of a key that the B-tree has twice: among those of the added entries, or else among all. */
export function repeatedKey(
  index: PagedIndex,
  added: readonly Batch[] | undefined,
  context: Context,
): readonly unknown[] | undefined {
  const within = (key: unknown): readonly unknown[] | undefined => {
    let previous: unknown;
    for (const { leaf, start, end } of index.search(key, key)) {
      if (key === undefined) context.checkCancelled();
      for (let at = start; at < end; previous = leaf.keys[at++]) {
        if (previous === undefined || index.keyType.compare(previous, leaf.keys[at]) !== 0) continue;
        if (!valuesOf(index, previous).includes(undefined)) return valuesOf(index, previous);
      }
    }
    return undefined;
  };
  if (!added) return within(undefined);
  for (const { length, vectors } of added) {
    context.checkCancelled();
    for (let row = 0; row < length; row++) {
      const key = vectors[0].get(row);
      const repeated = valuesOf(index, key).includes(undefined) ? undefined : within(key);
      if (repeated) return repeated;
    }
  }
  return undefined;
}
