import type { Context } from "../algebra/context.ts";
import type { DataType } from "../algebra/data-type.ts";
import { Batch, Tuple } from "../columns/batch.ts";
import { UserError } from "../errors.ts";
import { isList, type NestedList, writeList } from "../language/nested-list.ts";
import type { Schema } from "./schema.ts";
import { constructorName, describeType, fieldsOf, isFunction, type Type } from "./type.ts";

const UNDEFINED_SPELLINGS = new Set(["undefined", "undef", "null", "UNDEFINED", "UNDEF", "NULL"]);

function excerpt(list: NestedList): string {
  const text = writeList(list);
  return text.length > 60 ? `${text.slice(0, 57)}...` : text;
}

export function dataFromList<T>(type: DataType<T>, list: NestedList): T | undefined {
  if (typeof list === "string" && UNDEFINED_SPELLINGS.has(list)) return undefined;
  const value = type.fromList(list);
  if (value !== undefined) return value;
  throw new UserError(`${excerpt(list)} is not a value of type ${type.name}`, { hint: `one is ${type.example}` });
}

export function dataToList<T>(type: DataType<T>, value: T | undefined): NestedList {
  return value === undefined ? "undefined" : type.toList(value);
}

/** The attribute values of one tuple. */
export function rowFromList(schema: Schema, list: NestedList): unknown[] {
  const { attributes } = schema;
  if (!isList(list) || list.length !== attributes.length) {
    throw new UserError(`expected a tuple with values for ${schema.names.join(", ")}, but found ${excerpt(list)}`);
  }
  return attributes.map(({ dataType, index }) => dataFromList(dataType, list[index]));
}

export function rowToList(schema: Schema, batch: Batch, row: number): NestedList {
  return schema.attributes.map(({ dataType, index }) => dataToList(dataType, batch.vectors[index].get(row)));
}

export function valueFromList(type: Type, list: NestedList, context: Context): unknown {
  const { registry } = context;
  const dataType = registry.dataType(type);
  if (dataType) return dataFromList(dataType, list);
  if (isFunction(type)) return list;
  if (fieldsOf(type)) {
    const schema = registry.schemaOf(type);
    return new Tuple(Batch.ofRows(schema, [rowFromList(schema, list)]), 0);
  }
  const typeConstructor = registry.typeConstructor(constructorName(type));
  if (!typeConstructor?.fromList) throw new UserError(`there are no constants of type ${describeType(type)}`);
  return typeConstructor.fromList(list, type, context);
}

/** A value without a list form, such as an index, is written as the empty list. */
export function valueToList(type: Type, value: unknown, context: Context): NestedList {
  const { registry } = context;
  const dataType = registry.dataType(type);
  if (dataType) return dataToList(dataType, value);
  if (isFunction(type)) return value as NestedList;
  if (value instanceof Tuple) return rowToList(registry.schemaOf(type), value.batch, value.row);
  return registry.typeConstructor(constructorName(type))?.toList?.(value, type, context) ?? [];
}

/** The type of a literal; undefined for a symbol or a list. */
export function literalType(list: NestedList): string | undefined {
  if (typeof list === "number") return "int";
  if (typeof list === "boolean") return "bool";
  return typeof list === "string" || isList(list) ? undefined : list.atom;
}
