import { sameList } from "../language/nested-list.ts";

/** A type is a nested list of symbols: `int`, `(stream (tuple ((A int))))`. */
export type Type = string | readonly Type[];

export type Field = readonly [name: string, type: Type];

export const sameType: (a: Type, b: Type) => boolean = sameList;

export const streamType = (element: Type): Type => ["stream", element];
export const tupleType = (fields: readonly Field[]): Type => ["tuple", fields];
export const functionType = (parameters: readonly Type[], result: Type): Type => ["map", ...parameters, result];

/** The name of the type's constructor: `rel` for `(rel ...)`. */
export function constructorName(type: Type): string | undefined {
  const head = typeof type === "string" ? type : type[0];
  return typeof head === "string" ? head : undefined;
}

/**
 * An attribute type with a parameter is named as it is written: `vector(int)`. That name may stand for it in a type,
 * and here becomes its list. Gives the type itself if it holds no such name.
 */
export function spelledOut(type: Type): Type {
  if (typeof type !== "string") {
    const parts = type.map(spelledOut);
    return parts.every((part, i) => part === type[i]) ? type : parts;
  }
  const open = type.endsWith(")") ? type.indexOf("(") : -1;
  return open < 0 ? type : [type.slice(0, open), spelledOut(type.slice(open + 1, -1))];
}

/** T for the type `(name T ...)`. */
export function unwrap(type: Type | undefined, name: string): Type | undefined {
  return typeof type === "object" && type[0] === name ? type[1] : undefined;
}

export const isStream = (type: Type): boolean => unwrap(type, "stream") !== undefined;
export const isFunction = (type: Type): boolean => unwrap(type, "map") !== undefined;

export function fieldsOf(type: Type | undefined): readonly Field[] | undefined {
  const fields = unwrap(type, "tuple");
  return typeof fields === "object" ? (fields as readonly Field[]) : undefined;
}

/** The tuple type itself, or the one that a stream, relation, index or the like is made of. */
export function tupleWithin(type: Type): Type | undefined {
  if (fieldsOf(type)) return type;
  return typeof type === "object" && type.length > 1 && !isFunction(type) ? tupleWithin(type[1]) : undefined;
}

/** The type as a user writes it: `rel(tuple([A: int]))`. */
export function describeType(type: Type): string {
  if (typeof type === "string") return type;
  const fields = fieldsOf(type);
  // A damaged dump or message may hold a list that only begins like a tuple type.
  if (fields?.every((field) => field.length === 2))
    return `tuple([${fields.map(([name, field]) => `${name}: ${describeType(field)}`).join(", ")}])`;
  const [head, ...rest] = type;
  return typeof head === "string" && rest.length > 0
    ? `${head}(${rest.map(describeType).join(", ")})`
    : `[${type.map(describeType).join(", ")}]`;
}
