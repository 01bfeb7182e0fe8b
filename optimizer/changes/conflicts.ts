// `on conflict`: the new rows are joined with the table on its keys.

import type { OnConflictClause } from "libpg-query";
import { type Bound, sameName } from "../binding/scope.ts";
import { allOf, anyOf, type Column, choice, isNull, newColumn, not, TRUE, test } from "../logical/expressions.ts";
import { extend, filter, join } from "../logical/relations.ts";
import { described, type Flow } from "../physical/flow.ts";
import { columnsOfFields, type PlannedSql } from "../planning.ts";
import { newRowId } from "../tables/scanning.ts";
import { slotOf } from "../tables/target.ts";
import { type Change, hidden } from "./change.ts";

/** The positions of a key's columns. */
type Key = readonly number[];

/** Up to this share of the table's rows, new ones look for their partners first, which an index can serve. */
const FEW = 1 / 64;

function keysOf({ infer, action, location }: OnConflictClause, change: Change): Key[] {
  const [scope, { target }] = [change.newScope(), change];
  const { text } = scope;
  const unique = target.definition.indexes.filter((index) => index.unique);
  const keys = unique.map(({ keys }) => keys.map(({ attribute }) => target.source.schema.names.indexOf(attribute)));
  if (!infer) {
    if (action !== "ONCONFLICT_UPDATE") return keys;
    return text.fail(location, "on conflict do update needs the columns of a key, or its name", undefined, "42601");
  }
  const { conname, indexElems = [], whereClause } = infer;
  if (whereClause) text.refuse(infer.location, "on conflict for a partial index");
  if (conname) {
    const key = keys[unique.findIndex(({ name, constraint }) => constraint && sameName(name, conname))];
    return [key ?? text.fail(infer.location, `${target.name} has no key named ${conname}`, undefined, "42704")];
  }
  const wanted = new Set(
    indexElems.map((node) => {
      const { name = text.refuse(infer.location, "on conflict for an expression") } =
        "IndexElem" in node ? node.IndexElem : {};
      return slotOf(target, name, scope, infer.location);
    }),
  );
  const key = keys.find((each) => each.length === wanted.size && each.every((position) => wanted.has(position)));
  return [
    key ??
      text.fail(infer.location, `these columns are no primary or unique key of ${target.name}`, undefined, "42P10"),
  ];
}

const equalOn = (key: Key, a: Bound, b: Bound) => key.map((i) => test("=", a.fields[i].column, b.fields[i].column));

/** The rows after an operator that must see all those with equal keys. */
function sifted(
  operator: string,
  rows: Bound,
  keys: readonly Key[],
  { stages }: Change,
): { flow: Flow; read: () => Bound } {
  const { writer, exchange } = stages.planner;
  const columns = keys.map((key) => key.map((i) => rows.fields[i].column));
  const given = writer.project(stages.flow(rows), new Set(columnsOfFields(rows)));
  const isTogether = columns.length === 1 && exchange.keepsTogether(given, columns[0]);
  const moved = isTogether
    ? given
    : columns.length === 1
      ? exchange.repartitioned(given, columns[0])
      : exchange.gathered(given);
  const flow = described(writer.piped(moved, operator, columns), "one row for each key");
  return { flow, read: stages.keep(flow, rows, "the new rows") };
}

/** At least those rows of the table that have the key of a new one. No two new ones have the same. */
function partners(read: () => Bound, count: number, key: Key, change: Change, id?: Column): Bound {
  const [table, { source }] = [change.scan(id), change.target];
  if (source.spread || count > source.rows * FEW) return table;
  const rows = read();
  return { ...table, relation: join("inner", rows.relation, table.relation, equalOn(key, rows, table)) };
}

function withoutPartners(rows: Bound, read: () => Bound, count: number, keys: readonly Key[], change: Change): Bound {
  const relation = keys.reduce((left, key) => {
    const table = partners(read, count, key, change);
    return join("anti", left, table.relation, equalOn(key, rows, table));
  }, rows.relation);
  return { ...rows, relation };
}

/** For `do nothing`: the rows whose keys are neither in the table nor in an earlier row that is inserted. */
export function withoutConflicts(conflict: OnConflictClause, proposed: Bound, change: Change): Bound {
  const keys = keysOf(conflict, change);
  if (keys.length === 0) return proposed;
  if (keys.length === 1) {
    const { flow, read } = sifted("sqlfirstkeys", proposed, keys, change);
    return withoutPartners(read(), read, flow.step.rows, keys, change);
  }
  // A row that the table turns away by one key must not keep out a later one by another.
  const { stages } = change;
  const { writer, exchange } = stages.planner;
  const number = newColumn("RowNumber", "int");
  const flow = writer.piped(exchange.gathered(stages.flow(proposed)), "addcounter", number, 1);
  const read = stages.keep(flow, { fields: [...proposed.fields, hidden(number)] }, "the numbered rows");
  const { relation: input, fields } = withoutPartners(read(), read, flow.step.rows, keys, change);
  const order = [{ column: fields[fields.length - 1].column, descending: false, nullsFirst: false }];
  const relation = { kind: "limit", input, partition: [], order, offset: 0, count: Infinity } as const;
  return sifted("sqlfirstkeys", { relation, fields: fields.slice(0, -1) }, keys, change).read();
}

export function planUpsert(conflict: OnConflictClause, proposed: Bound, change: Change): PlannedSql {
  const [key] = keysOf(conflict, change);
  const { flow, read } = sifted("sqlkeysonce", proposed, [key], change);
  const isSpread = change.target.source.spread !== undefined;
  const [scope, id, fresh] = [change.newScope(), isSpread ? undefined : newRowId(), read()];
  const old = partners(read, flow.step.rows, key, change, id);
  const [isNew, updates, hit] = ["New", "Updates", "Changed"].map((name) => newColumn(name, "bool"));
  // An flist keeps its other rows too. A row of the table with NULL in its key is never a partner.
  const pairs = join(
    isSpread ? "full" : "left",
    extend(fresh.relation, [[isNew, TRUE]]),
    old.relation,
    equalOn(key, fresh, old),
  );
  const inserts = allOf([not(isNull(isNew)), isNull(old.fields[key[0]].column)]);
  const fields = [...old.fields, ...fresh.fields.map((field) => ({ ...field, table: "excluded" }))];
  const { relation, decided } = change.condition(conflict.whereClause, { relation: pairs, fields }, scope);
  const decision = extend(relation, [[updates, allOf([not(isNull(isNew)), not(inserts), ...decided])]]);
  const set = change.set(conflict.targetList, { relation: decision, fields }, scope, updates);
  const values = set.values.map((value, i) => choice(inserts, fresh.fields[i].column, value));
  const rows = change.withValues(extend(set.relation, [[hit, anyOf([inserts, updates])]]), values);
  if (!id) return change.replacedWhere(change.twice(() => ({ ...rows, fields: [...rows.fields, hidden(hit)] }), false));
  return change.applied(
    "sqlupdate",
    { ...rows, relation: filter(rows.relation, [hit]) },
    [...columnsOfFields(rows), id],
    scope,
  );
}
