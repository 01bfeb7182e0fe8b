// What the compiler checks for an author who uses TypeScript's types, checked again for one who does not.

import { inspect } from "node:util";
import { MAX_IDENTIFIER_LENGTH } from "../language/limits.ts";
import { suggestion } from "../suggest.ts";

export interface Field {
  readonly expected: string;
  readonly optional?: boolean;
  readonly isLater?: boolean;
  fits(value: unknown): boolean;
}

export type Shape = Readonly<Record<string, Field>>;
type Fields = Readonly<Record<string, unknown>>;

export const isObject = (value: unknown): value is Fields => typeof value === "object" && value !== null;
export const brief = (value: unknown): string =>
  inspect(value, { depth: 1, breakLength: Infinity, maxArrayLength: 6, maxStringLength: 60 });

const isString = (value: unknown): value is string => typeof value === "string";
const isFunction = (value: unknown) => typeof value === "function" && !value.constructor.name.startsWith("Async");
const isType = (value: unknown) => isObject(value) && isString(value.name) && "layout" in value;
const isWord = (value: unknown) =>
  isString(value) && /^[A-Za-z]\w*$/.test(value) && value.length <= MAX_IDENTIFIER_LENGTH;
const isOperatorName = (value: unknown) => isWord(value) || (isString(value) && /^[-+*/<>=#%&^~!?@]{1,8}$/.test(value));
export const each = (fits: Field["fits"]) => (value: unknown) => Array.isArray(value) && [...value].every(fits);

const areTypes = (value: unknown) =>
  isObject(value) && Object.keys(value).length > 0 && Object.values(value).every(isType);

export const field = (expected: string, fits: Field["fits"]): Field => ({ expected, fits });
export const optional = (required: Field): Field => ({ ...required, optional: true });
/** Older plug-ins may have fields of their own that resemble this one, so those are not taken for slips. */
const later = (added: Field): Field => ({ ...added, optional: true, isLater: true });
export const oneOf = (...choices: string[]) =>
  field(`one of ${choices.join(", ")}`, (value) => choices.includes(value as string));

const text = field("a string", isString);
const texts = field("an array of strings", each(isString));
export const flag = optional(field("true or false", (value) => typeof value === "boolean"));
const method = field("a function that is not async", isFunction);
const word = field("a letter, then letters, digits or _", isWord);
const type = field("a type, such as int", isType);
const accepted = field(
  "an array of types, such as [int, real]",
  each((item) => isType(item) || each(isType)(item)),
);
const definitions = optional(field("an array of definitions", each(isObject)));
const methods = (...names: string[]): Shape => Object.fromEntries(names.map((name) => [name, optional(method)]));

const isEnding = (value: unknown): boolean => typeof value === "string" && /^(\.[a-z\d_-]+)+$/.test(value);

const isProximity = (value: unknown): boolean =>
  isObject(value) &&
  Object.entries(value).every(
    ([key, at]) => ["distance", "geoid"].includes(key) && Number.isInteger(at) && Number(at) >= 2,
  );

const HEADING: Shape = {
  name: field(`${word.expected}, or up to 8 of + - * / < > = # % & ^ ~ ! ? @`, isOperatorName),
  aliases: optional(field("an array of operator names", each(isOperatorName))),
  syntax: optional(text),
  implicit: optional(texts),
  help: text,
  example: field('two strings, such as ["1 + 2", "3"]', (value) => each(isString)(value) && (value as []).length > 1),
  volatile: flag,
  effects: flag,
  proximity: optional(
    field("{ distance, geoid }, each left out or the position of an argument from 2 on", isProximity),
  ),
};

const SIGNATURE: Shape = {
  args: accepted,
  result: field(type.expected, (value) => isType(value) || (isObject(value) && isType(value.element))),
  run: method,
  whenUndefined: optional(method),
};

export const SHAPES = {
  algebra: {
    name: word,
    requires: optional(texts),
    types: definitions,
    constructors: definitions,
    typeOperators: definitions,
    operators: definitions,
    rules: definitions,
    systemTables: definitions,
    indexes: definitions,
  },
  type: {
    name: word,
    help: text,
    example: text,
    samples: optional(texts),
    layout: oneOf("int", "real", "bool", "string", "object"),
    kinds: texts,
    fromList: method,
    toList: method,
    compare: method,
    hash: method,
    packing: optional(field("an object", isObject)),
    ...methods("isValue", "toStored", "fromStored", "byteLength", "fromText", "toText", "toPlain", "fromPlain"),
    ...methods("toGeoJson", "boundingBox"),
  },
  packing: {
    width: optional(field("a whole number above 0", (value) => Number.isInteger(value) && (value as number) > 0)),
    pack: method,
    unpack: method,
  },
  typeConstructor: {
    name: word,
    help: text,
    example: text,
    kinds: optional(texts),
    checkParameters: method,
    persistence: optional(field("an object", isObject)),
    ...methods("fromList", "toList", "describe"),
    attributeTypeOf: later(method),
    parameterHeld: later(field("true or false", (value) => typeof value === "boolean")),
  },
  persistence: { save: method, load: method, ...methods("revision") },
  typeOperator: { name: word, help: text, resolve: method },
  rule: { name: text, on: texts, apply: method },
  systemTable: {
    name: word,
    type: field("a relation's type in list form", Array.isArray),
    read: method,
  },
  index: { type: text, searches: field("an array of searches", each(isObject)) },
  search: { serves: texts, ids: method },
  signature: SIGNATURE,
  overloaded: { ...HEADING, overloads: field("an array of signatures", each(isObject)) },
  aggregate: {
    ...HEADING,
    of: field(
      `${type.expected}, or an array of types`,
      (value) => isType(value) || (Array.isArray(value) && areTypes(value)),
    ),
    result: type,
    start: method,
    step: method,
    finish: method,
    merge: optional(method),
    storedAs: later(
      field("a type, or an object of types such as { sum: real }", (value) => isType(value) || areTypes(value)),
    ),
    toStored: later(method),
    fromStored: later(method),
    anyOrder: later(flag),
  },
  streamOperator: {
    ...HEADING,
    attributes: optional(accepted),
    args: optional(accepted),
    adds: optional(
      field(
        "an object of types, such as { Total: real }",
        (value) => isObject(value) && each(isType)(Object.values(value)),
      ),
    ),
    run: method,
  },
  operator: {
    ...HEADING,
    bind: method,
    signature: field("a string or an array of strings", (value) => isString(value) || each(isString)(value)),
    pulls: optional(oneOf("all", "onDemand", "inStep")),
    reads: optional(field('"named" or a function', (value) => value === "named" || isFunction(value))),
    lastResort: flag,
    endings: {
      ...optional(field('an array of endings in lower case, such as [".csv"]', each(isEnding))),
      isLater: true,
    },
  },
} satisfies Record<string, Shape>;

/** Says what keeps the definition from having the shape. Fields of the author's own pass, unless they look like slips. */
export function shapeProblem(definition: object, shape: Shape): string | undefined {
  const fields = definition as Fields;
  const absent = Object.keys(shape).filter((name) => !(name in fields) && !shape[name].isLater);
  for (const name of Object.keys(fields)) {
    const meant = name in shape || ADDED_BY_HELPERS.has(name) ? undefined : suggestion(name, absent);
    if (meant) return `there is no field ${name}; ${meant}`;
  }
  for (const [name, { expected, optional, fits }] of Object.entries(shape)) {
    const value = fields[name];
    if (value === undefined && !optional) return `${name} is missing: it must be ${expected}`;
    if (value !== undefined && !fits(value)) return `${name} must be ${expected}, but is ${brief(value)}`;
  }
  return undefined;
}

const ADDED_BY_HELPERS = new Set(["bind", "signature", "reads", "pulls", "madeBy", "args", "run", "result"]);
