// The tables and views of the database, as `describe` and the information schema tell them.

import { sessionEditor } from "../../core/host.ts";
import { type Context, type Type, tupleWithin, unwrap } from "../../core/index.ts";
import { sameName } from "../binding/scope.ts";
import type { Catalog } from "../catalog.ts";
import { storedType } from "../logical/expressions.ts";
import type { Slot } from "./assigning.ts";
import {
  type CheckDefinition,
  definitionOf,
  type IndexDefinition,
  sqlNameOf,
  tableDefinitionOf,
} from "./definition.ts";

export interface Description {
  readonly object: string;
  readonly name: string;
  readonly kind: "table" | "spread table" | "view";
  readonly columns: readonly Slot[];
  readonly indexes: readonly IndexDefinition[];
  readonly checks: readonly CheckDefinition[];
}

export function descriptionOf(object: string, context: Context): Description {
  const [name, known] = [sqlNameOf(object, context), definitionOf(object, context)];
  if (known?.kind === "view") {
    const columns = known.columns.map(({ name, keepsCase, type, sqlType }) => ({
      name,
      keepsCase,
      attribute: name,
      dataType: storedType(type),
      type: sqlType,
    }));
    return { object, name, kind: "view", columns, indexes: [], checks: [] };
  }
  const type = context.objects.typeOf(object) as Type;
  const schema = context.registry.schemaOf(tupleWithin(type) as Type);
  const { columns, indexes, checks } = tableDefinitionOf(object, schema, context);
  const slots = columns.map((column, i) => ({ ...column, dataType: schema.attributes[i].dataType.name }));
  return { object, name, kind: unwrap(type, "flist") ? "spread table" : "table", columns: slots, indexes, checks };
}

/** By name, and without the system tables. */
export const allDescriptions = (catalog: Catalog, context: Context): Description[] =>
  [...context.objects.names()]
    .filter((object) => context.use(sessionEditor).entry(object) && catalog.isReadable(object))
    .map((object) => descriptionOf(object, context))
    .sort((a, b) => (a.name < b.name ? -1 : 1));

/** By the parser's name of a declared type, or else by that of the attribute's. */
const STANDARD_NAMES = new Map(
  Object.entries({
    smallint: "int2 tinyint",
    integer: "int4",
    bigint: "int8 int longint",
    real: "float4",
    "double precision": "float8 double real",
    boolean: "bool",
    "character varying": "varchar string",
    character: "bpchar",
    "timestamp without time zone": "timestamp datetime instant",
    "timestamp with time zone": "timestamptz",
    interval: "duration",
  }).flatMap(([standard, names]) => names.split(" ").map((name) => [name, standard])),
);

export function standardTypeOf({ type, dataType }: Pick<Slot, "type" | "dataType">): string {
  const name = type?.name ?? dataType;
  return STANDARD_NAMES.get(name) ?? (sameName(name, dataType) ? dataType : name);
}

/** With its length or precision. */
export function fullTypeOf(slot: Pick<Slot, "type" | "dataType">): string {
  const modifiers = slot.type?.name === "interval" ? [] : (slot.type?.modifiers ?? []);
  const brackets = modifiers.length > 0 ? `(${modifiers.join()})` : "";
  return standardTypeOf(slot).replace(/(?= with)|$/, brackets);
}
