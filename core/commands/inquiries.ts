import type { Algebra } from "../algebra/algebra.ts";
import type { Registry } from "../algebra/registry.ts";
import { UserError } from "../errors.ts";
import { type NestedList, StringAtom, TextAtom } from "../language/nested-list.ts";
import { suggestion } from "../suggest.ts";
import { describeType, type Type } from "../types/type.ts";
import { operatorEntries, typeEntries } from "./documentation.ts";
import type { Result } from "./result.ts";

type Row = Record<string, string>;

const inquiry = (topic: string, answer: NestedList, rows: readonly Row[]): Result => ({
  kind: "inquiry",
  list: ["inquiry", [topic, answer]],
  rows,
});

export function listNames(topic: "databases" | "algebras", names: readonly string[]): Result {
  const heading = topic === "databases" ? "Database" : "Algebra";
  const rows = names.map((name) => ({ [heading]: name }));
  return inquiry(topic, names, rows);
}

export interface CatalogEntry {
  readonly name: string;
  readonly type: Type;
  readonly typeName?: string | undefined;
}

const typeRows = (entries: readonly CatalogEntry[]): Row[] =>
  entries.map(({ name, type }) => ({ Name: name, Type: describeType(type) }));

export const objectHeading = ({ name, typeName, type }: CatalogEntry): NestedList[] => [
  "OBJECT",
  name,
  typeName === undefined ? [] : [typeName],
  type,
];

export const typesList = (types: readonly CatalogEntry[]): NestedList => [
  "TYPES",
  ...types.map(({ name, type }) => ["TYPE", name, type]),
];

export const listObjects = (objects: readonly CatalogEntry[]): Result =>
  inquiry("objects", ["OBJECTS", ...objects.map(objectHeading)], typeRows(objects));

export const listTypes = (types: readonly CatalogEntry[]): Result =>
  inquiry("types", typesList(types), typeRows(types));

export function listCounters(counters: Readonly<Record<string, number>>): Result {
  const entries = Object.entries(counters);
  const list = entries.map(([name, count]) => [new StringAtom(name), count]);
  const rows = entries.map(([name, count]) => ({ Counter: name, Value: `${count}` }));
  return inquiry("counters", list, rows);
}

/** Each entry as `(name (heading ...) (text ...))`. */
function documented(rows: readonly Row[]): NestedList {
  return rows.map(({ Name, ...properties }) => [
    Name,
    Object.keys(properties).map((heading) => new StringAtom(heading)),
    Object.values(properties).map((text) => new TextAtom(text)),
  ]);
}

function operatorRows(registry: Registry, algebras?: readonly Algebra[]): Row[] {
  return operatorEntries(registry, algebras).map(({ name, signatures, syntax, meaning, example }) => ({
    Name: name,
    Signature: signatures.join("; "),
    Syntax: syntax,
    Meaning: meaning,
    Example: example,
  }));
}

function constructorRows(algebras: readonly Algebra[]): Row[] {
  return typeEntries(algebras).map(({ name, kinds, meaning, exampleType, exampleValue }) => ({
    Name: name,
    Kinds: kinds.join(", "),
    Meaning: meaning,
    Example: exampleValue || exampleType,
  }));
}

const brief = ({ Name, Syntax = "a type", Meaning }: Row): Row => ({ Name, Syntax, Meaning });

export function listOperators(registry: Registry): Result {
  const rows = operatorRows(registry);
  return inquiry("operators", documented(rows), rows.map(brief));
}

export function listConstructors(registry: Registry): Result {
  const rows = constructorRows(registry.algebras);
  return inquiry("constructors", documented(rows), rows);
}

export function listAlgebra(name: string, registry: Registry): Result {
  const algebra = registry.algebras.findLast((candidate) => candidate.name === name);
  if (!algebra) {
    const names = registry.algebras.map((candidate) => candidate.name);
    const hint = suggestion(name, names) ?? `the algebras are ${names.join(", ")}`;
    throw new UserError(`there is no algebra ${name}`, { hint });
  }
  const [types, operators] = [constructorRows([algebra]), operatorRows(registry, [algebra])];
  return inquiry("algebra", [name, [documented(types), documented(operators)]], [...types, ...operators].map(brief));
}
