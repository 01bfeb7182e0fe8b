// Rows from a program as values of their attributes' types.

import type { DataType } from "../algebra/data-type.ts";
import { checkValue } from "../columns/column.ts";
import { messageOf, UserError } from "../errors.ts";
import { readList } from "../language/list-reader.ts";
import { type NestedList, RealAtom } from "../language/nested-list.ts";
import { brief, isObject } from "../plug-ins/shapes.ts";
import type { Schema } from "../types/schema.ts";

export function dataFromPlain(type: DataType, plain: unknown): unknown {
  if (plain === undefined || plain === null) return undefined;
  if (type.layout !== "object" && !type.toPlain && !type.fromPlain) return checkValue(type, plain);
  const value = type.fromPlain ? type.fromPlain(plain) : converted(type, plain);
  if (value === undefined) throw new UserError(`${brief(plain)} is not a value of type ${type.name}`);
  return value;
}

function converted(type: DataType, plain: unknown): unknown {
  const text = plain instanceof Date ? plain.toISOString() : typeof plain === "bigint" ? String(plain) : plain;
  if (typeof text === "string")
    return type.fromText ? type.fromText(text) : type.fromList(readList(text, { files: false }));
  const isGeoJson = type.toGeoJson && typeof plain === "object" && "type" in (plain as object);
  if (isGeoJson) return type.fromText?.(JSON.stringify(plain));
  const list = listOfNumbers(plain);
  return list === undefined ? undefined : type.fromList(list);
}

function listOfNumbers(plain: unknown): NestedList | undefined {
  if (typeof plain === "number") return Number.isSafeInteger(plain) ? plain : new RealAtom(plain);
  const items = Array.isArray(plain) ? Array.from(plain, listOfNumbers) : undefined;
  return items?.includes(undefined) ? undefined : (items as NestedList | undefined);
}

/** Each row is an object. An attribute that it lacks is undefined; a property that is no attribute is an error. */
export function* rowsFromPlain(schema: Schema, rows: Iterable<unknown>): Generator<unknown[]> {
  const names = new Set(schema.names);
  let number = 0;
  for (const row of rows) {
    number++;
    if (!isObject(row) || Array.isArray(row)) throw new UserError(`row ${number}: ${brief(row)} is not an object`);
    for (const name in row) {
      if (!names.has(name)) throw new UserError(`row ${number}: ${name} is none of ${schema.names.join(", ")}`);
    }
    yield schema.attributes.map(({ name, dataType }) => {
      try {
        return dataFromPlain(dataType, row[name]);
      } catch (error) {
        throw new UserError(`row ${number}, ${name}: ${messageOf(error)}`);
      }
    });
  }
}
