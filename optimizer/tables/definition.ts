// What SQL has declared of an object. It is stored with the object and in dumps, so it only ever gains fields.

import { sessionEditor } from "../../core/host.ts";
import { type Context, type Schema, UserError } from "../../core/index.ts";
import type { Declared } from "../logical/expressions.ts";

export const FORMAT_VERSION = 1;

/** The name in SQL, where no object can have it. It lapses when a script renames the object. */
export interface Label {
  readonly name: string;
  readonly object: string;
}

/** As the parser spells it, with the numbers in brackets. */
export interface SqlType {
  readonly name: string;
  readonly modifiers: readonly number[];
}

export interface ColumnDefinition {
  readonly name: string;
  readonly attribute: string;
  /** The name was quoted, so PostgreSQL would keep its capitals. */
  readonly keepsCase?: boolean | undefined;
  readonly type?: SqlType | undefined;
  readonly notNull?: boolean | undefined;
  /** An expression in SQL. */
  readonly default?: string | undefined;
}

export interface CheckDefinition {
  readonly name: string;
  readonly sql: string;
  /** The table, and the columns that it uses, by the names that they had when it was written. */
  readonly table: string;
  readonly columns: readonly { readonly name: string; readonly attribute: string }[];
}

export interface IndexDefinition extends Label {
  readonly method: "btree" | "hash" | "rtree";
  readonly keys: readonly { readonly attribute: string; readonly descending: boolean }[];
  readonly unique: boolean;
  readonly constraint?: "primary key" | "unique" | undefined;
}

interface Common {
  readonly version: number;
  readonly label?: Label | undefined;
}

export interface TableDefinition extends Common {
  readonly kind: "table";
  /** One for each attribute, in order. */
  readonly columns: readonly ColumnDefinition[];
  readonly checks: readonly CheckDefinition[];
  readonly indexes: readonly IndexDefinition[];
  /** The attribute by which the rows of an flist are placed. */
  readonly spread?: string | undefined;
}

/** The object's value is the query. */
export interface ViewDefinition extends Common {
  readonly kind: "view";
  /** `source` is the query's name for the column, by which it is found after a `*` has come to mean more. */
  readonly columns: readonly {
    readonly name: string;
    readonly source: string;
    readonly keepsCase?: boolean | undefined;
    readonly type: string;
    readonly sqlType?: SqlType | undefined;
  }[];
}

/** Marks an object that some table lists among its indexes. */
export const INDEX_MARK = { version: FORMAT_VERSION, kind: "index", isRebuilt: true, label: undefined } as const;

export type Definition = TableDefinition | ViewDefinition | typeof INDEX_MARK;

export function definitionOf(object: string, context: Context): Definition | undefined {
  const definition = context.use(sessionEditor).entry(object)?.definition;
  if (!definition || definition.version === FORMAT_VERSION) return definition as Definition | undefined;
  throw new UserError(
    `the definition of ${object} has format version ${definition.version}, but this Terzo reads only ${FORMAT_VERSION}`,
  );
}

/** Also for a relation or flist that a script has made. */
export function tableDefinitionOf(object: string, schema: Schema, context: Context): TableDefinition {
  const definition = definitionOf(object, context);
  if (definition?.kind === "table") return definition;
  const columns = schema.names.map((name) => ({ name, attribute: name }));
  return { version: FORMAT_VERSION, kind: "table", columns, checks: [], indexes: [] };
}

/** Each table that has a definition, by its object's name. */
export function definedTables(context: Context): [string, TableDefinition][] {
  const editor = context.use(sessionEditor);
  return (editor.view?.objectNames() ?? []).flatMap((object): [string, TableDefinition][] => {
    const { definition } = editor.entry(object) ?? {};
    const isTable = definition?.kind === "table" && definition.version === FORMAT_VERSION;
    return isTable ? [[object, definition as TableDefinition]] : [];
  });
}

export function sqlNameOf(object: string, context: Context): string {
  const { label } = (context.use(sessionEditor).entry(object)?.definition ?? {}) as Partial<Common>;
  return label?.object === object ? label.name : object;
}

export const headingOfColumn = ({ name, keepsCase }: Pick<ColumnDefinition, "name" | "keepsCase">): string =>
  keepsCase ? name : name.toLowerCase();

/** `folded` is the name as the parser gives it. */
export const caseOfName = (folded: string): Pick<ColumnDefinition, "keepsCase"> =>
  folded === folded.toLowerCase() ? {} : { keepsCase: true };

export const columnWith = ({ columns }: TableDefinition, attribute: string): ColumnDefinition =>
  columns.find((column) => column.attribute === attribute) as ColumnDefinition;

export function declaredFor(type: SqlType | undefined): Declared | undefined {
  if (type?.name === "numeric")
    return { name: "numeric", scale: type.modifiers.length > 0 ? Math.max(type.modifiers[1] ?? 0, 0) : undefined };
  if (type?.name === "bpchar") return { name: "char" };
  const name = type?.name === "datetime" ? "timestamp" : type?.name;
  return name === "date" || name === "timestamp" || name === "timestamptz" ? { name } : undefined;
}

/** The type of a column that is made from a query's. */
export function sqlTypeFor(declared: Declared | undefined): SqlType | undefined {
  const name = declared?.name === "local time" ? "timestamp" : declared?.name === "char" ? "bpchar" : declared?.name;
  return name && name !== "instant" ? { name, modifiers: [] } : undefined;
}

export const mostCharacters = (type: SqlType | undefined): number | undefined =>
  type?.name === "varchar" || type?.name === "bpchar" ? type.modifiers[0] : undefined;
