// `copy ... from` is an insert of a reader's rows.

import type { CopyStmt } from "libpg-query";
import { spelledOut } from "../../core/host.ts";
import { UserError, writeList } from "../../core/index.ts";
import { operatorCall } from "../binding/calls.ts";
import { cast, isCharacters } from "../binding/coercion.ts";
import { ExpressionBinder } from "../binding/expressions.ts";
import { isUsersOwn } from "../binding/own-functions.ts";
import { bindQuery } from "../binding/query.ts";
import { type Scope, sameName, within } from "../binding/scope.ts";
import { attach } from "../binding/subqueries.ts";
import { endingsIn, operatorForFile, rowsOf } from "../binding/table-functions.ts";
import { Change } from "../changes/change.ts";
import { insertRows } from "../changes/insert.ts";
import { type Column, constant, type Expression, nullOf, stringOf } from "../logical/expressions.ts";
import { filter } from "../logical/relations.ts";
import type { PlannedSql } from "../planning.ts";
import { namesIn } from "../syntax.ts";
import { assigned, defaultOf, type Slot } from "../tables/assigning.ts";
import { declaredFor } from "../tables/definition.ts";
import { CopyOptions } from "./options.ts";

/** A call that gives rows, and the column of the table for each of its attributes. */
interface Source {
  readonly call: Expression;
  readonly slots: readonly Slot[];
}

const columnsOf = (call: Expression): Column[] => rowsOf(call, "Value").columns;

/** As PostgreSQL reads a file: by position, and inferring nothing. */
function exactly(format: string, options: CopyOptions, slots: readonly Slot[], { context }: Scope): Source {
  const attributes = slots.map(({ name, attribute, dataType, type }) => [
    attribute,
    spelledOut(dataType),
    ...(/^(date|timestamp)$/.test(declaredFor(type)?.name ?? "") ? ["local"] : []),
    ...["force_null", "force_not_null"].filter((option) => options.lists(option, name)),
  ]);
  const layout = options.layout(
    format,
    slots.map(({ name }) => name),
  );
  const args = [...layout, options.header ?? "no", options.encoding, writeList(attributes).replace(/\s+/g, " ")];
  return { call: operatorCall("sqlcopyin", [constant("text", options.path), ...args.map(stringOf)], context), slots };
}

/** By name if the table has all of the file's columns, and else by position. */
function matched(call: Expression, slots: readonly Slot[], path: string, isHeaderInDoubt: boolean): Source {
  const names = columnsOf(call).map(({ name }) => name);
  const found = names.map((name) => slots.find(({ attribute }) => sameName(attribute, name)));
  if (found.every((slot) => slot !== undefined) && new Set(found).size === found.length) return { call, slots: found };
  const hint = `it has ${names.join(", ")}, and the copy is to ${slots.map(({ name }) => name).join(", ")}`;
  if (names.length !== slots.length)
    throw new UserError(`${path} has ${names.length} columns, but ${slots.length} are needed`, { hint });
  if (isHeaderInDoubt) {
    throw new UserError(`the first line of ${path} does not name the table's columns`, {
      hint: "add (header true) to leave it out, or (header false) if it is a row",
    });
  }
  if (found.some((slot, i) => slot && slot !== slots[i]))
    throw new UserError(`${path} has some of the table's columns, but in other places`, { hint });
  return { call, slots };
}

/** The separator and the spelling of numbers and dates are inferred, but what goes into a string stays as it is. */
function inferred(options: CopyOptions, slots: readonly Slot[], { context }: Scope): Source {
  const { path, header } = options;
  const separator = options.get("delimiter")?.replace("\t", "tab").replace(" ", "space");
  const settings = [separator && `separator=${separator}`, header === "no" && "header=no"];
  const read = (...more: string[]) =>
    operatorCall(
      "readcsv",
      [path, [...settings, ...more].filter(Boolean).join(" ")].map((text) => constant("text", text)),
      context,
    );
  const source = matched(read(), slots, path, header === undefined);
  const kept = columnsOf(source.call).filter(
    (column, i) => isCharacters(nullOf(source.slots[i].dataType)) && !isCharacters(column),
  );
  return kept.length === 0 ? source : { ...source, call: read(`types=${kept.map(({ name }) => `${name}:string`)}`) };
}

function sourceFor(options: CopyOptions, slots: readonly Slot[], scope: Scope): Source {
  const { context } = scope;
  const format = options.format(endingsIn(context, false));
  if (format === "csv" && !options.otherThan("header", "delimiter") && options.header !== "match")
    return inferred(options, slots, scope);
  if (format === "csv" || format === "text") return exactly(format, options, slots, scope);
  const reader = operatorForFile(`.${format}`, false, context);
  const call = operatorCall(reader, [constant("text", options.path)], context, isUsersOwn(reader, context));
  return matched(call, slots, options.path, false);
}

export function planCopyFrom(statement: CopyStmt, outer: Scope): PlannedSql {
  const [options, change] = [new CopyOptions(statement, outer), new Change(statement, outer)];
  const all = change.target.slots;
  const listed = statement.attlist && change.positionsOf(namesIn(statement.attlist).map((name) => ({ name })));
  const { call, slots } = sourceFor(options, listed?.map((position) => all[position]) ?? all, outer);
  return insertRows(change, (scope) => {
    const { relation, columns } = rowsOf(call, "Value");
    const values = all.map((slot) => {
      const column = columns[slots.indexOf(slot)];
      if (!column) return defaultOf(slot, scope);
      return assigned(isCharacters(column) ? cast(column, slot.dataType, scope.context) : column, slot, scope);
    });
    const rows = change.withValues(relation, values);
    if (!statement.whereClause) return rows;
    const binder = new ExpressionBinder(within(scope, rows.fields), { name: "where" }, bindQuery);
    const predicates = [binder.condition(statement.whereClause)];
    return { ...rows, relation: filter(attach(rows.relation, binder.subqueries), predicates) };
  });
}
