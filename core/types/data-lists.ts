// Attribute values and rows in list form. Unlike other values, they need no registry.

import type { DataType } from "../algebra/data-type.ts";
import type { Batch } from "../columns/batch.ts";
import { UserError } from "../errors.ts";
import { isList, type NestedList, writeList } from "../language/nested-list.ts";
import type { Schema } from "./schema.ts";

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
