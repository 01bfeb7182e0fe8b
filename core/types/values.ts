import type { Context } from "../algebra/context.ts";
import { Batch, Tuple } from "../columns/batch.ts";
import { UserError } from "../errors.ts";
import { isList, type NestedList } from "../language/nested-list.ts";
import { dataFromList, dataToList, rowFromList, rowToList } from "./data-lists.ts";
import { constructorName, describeType, fieldsOf, isFunction, type Type } from "./type.ts";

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

export function hasListForm(type: Type, context: Context): boolean {
  const definition = context.registry.typeConstructor(constructorName(type));
  if (!definition || definition.attributeTypeOf) return true;
  if (definition.parameterHeld && !hasListForm(type[1], context)) return false;
  return definition.toList !== undefined && definition.fromList !== undefined;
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
