import type { Context } from "../algebra/context.ts";
import type { DataType } from "../algebra/data-type.ts";
import { Tuple } from "../columns/batch.ts";
import { type NestedList, TextAtom, writeList } from "../language/nested-list.ts";
import { Table } from "../storage/table.ts";
import { rowToList } from "../types/data-lists.ts";
import type { Schema } from "../types/schema.ts";
import type { Type } from "../types/type.ts";
import { valueToList } from "../types/values.ts";

export interface TypedValue {
  readonly type: Type;
  readonly value: unknown;
}

/** A column as SQL sees it: its name in PostgreSQL, and what is known beyond its type, such as `date`. */
export interface Heading {
  readonly name: string;
  readonly declared?: string | undefined;
}

/** What is known of a value before it is computed. */
export interface Shape {
  readonly type: Type;
  readonly headings?: readonly Heading[] | undefined;
}

/** A line of `explain analyze`. */
export interface MeasuredOperator {
  readonly depth: number;
  readonly name: string;
  readonly label: string;
  /** Missing unless it gives a stream. */
  readonly rows: number | undefined;
  readonly starts: number;
  readonly ms: number;
  readonly ownMs: number;
}

export type Result =
  | ({ readonly kind: "value" } & TypedValue & Shape)
  /** A plan or help. */
  | { readonly kind: "text"; readonly text: string; readonly operators?: readonly MeasuredOperator[] }
  /** The answer to `list ...`, in its list form and as rows for people. */
  | { readonly kind: "inquiry"; readonly list: NestedList; readonly rows: readonly Readonly<Record<string, string>>[] }
  /** The results of the commands in a loop or sequence. */
  | { readonly kind: "sequence"; readonly list: NestedList };

/** What a command was, as SQL would say it: `INSERT` and 3 rows, `CREATE TABLE`, `LET`. */
export interface Completion {
  readonly command: string;
  /** How many it has changed, copied or given. */
  readonly rows?: number | undefined;
}

export interface Outcome extends Completion {
  readonly result?: Result | undefined;
}

/** Takes results while their command is still running: a relation may not be readable afterwards. */
export interface ResultSink {
  /** If it gives a promise, the command stays on its snapshot until that is settled, and other sessions go on. */
  result?(result: Result): unknown;
  /** In place of a result, how many rows a statement has changed. */
  changed?(rows: number): void;
  /** The result of a command within a loop or sequence. */
  innerResult?(result: Result): unknown;
  /** A failure within `{ }`, after which the sequence went on. */
  innerFailure?(error: unknown): void;
  /** Whether `result` wants those of loops and sequences, which takes keeping all that they are made of. */
  readonly sequences?: boolean;
}

export function resultToList(result: Result, context: Context): NestedList {
  if (result.kind === "value") return [result.type, valueToList(result.type, result.value, context)];
  return result.kind === "text" ? ["text", new TextAtom(result.text)] : result.list;
}

/** The list form in pieces, so that a relation is never held as text. `rowBreak` goes before each tuple. */
export function* listPieces({ type, value }: TypedValue, context: Context, rowBreak = " "): Generator<string> {
  if (!(value instanceof Table)) {
    yield writeList(valueToList(type, value, context));
    return;
  }
  let separator = rowBreak === " " ? "" : rowBreak;
  yield "(";
  for (const batch of value.scan()) {
    context.checkCancelled();
    for (let row = 0; row < batch.length; row++) {
      yield separator + writeList(rowToList(value.schema, batch, row));
      separator = rowBreak;
    }
  }
  yield ")";
}

export function* resultPieces(result: Result, context: Context, rowBreak = " "): Generator<string> {
  if (result.kind !== "value") {
    yield writeList(resultToList(result, context));
    return;
  }
  yield `(${writeList(result.type)} `;
  yield* listPieces(result, context, rowBreak);
  yield ")";
}

/** The attributes and rows of a relation or a tuple. */
export function rowsOf({ type, value }: TypedValue, context: Context): Rows | undefined {
  if (value instanceof Tuple) {
    return { schema: context.registry.schemaOf(type), count: 1, read: () => [value.batch.values(value.row)] };
  }
  if (!(value instanceof Table)) return undefined;
  return {
    schema: value.schema,
    count: value.rowCount,
    *read() {
      for (const batch of value.scan()) {
        context.checkCancelled();
        for (let row = 0; row < batch.length; row++) yield batch.values(row);
      }
    },
  };
}

export interface Rows {
  readonly schema: Schema;
  readonly count: number;
  read(): Iterable<readonly unknown[]>;
}

export function dataToText(dataType: DataType, value: unknown): string {
  if (dataType.toText) return dataType.toText(value);
  return dataType.layout === "string" ? (value as string) : writeList(dataType.toList(value));
}

export function dataToPlain(dataType: DataType, value: unknown): unknown {
  if (value === undefined) return undefined;
  if (dataType.toPlain) return dataType.toPlain(value);
  return dataType.layout === "object" ? dataToText(dataType, value) : value;
}

export function rowToPlain(schema: Schema, row: readonly unknown[], toPlain = dataToPlain): Record<string, unknown> {
  const plain: Record<string, unknown> = {};
  for (const { name, dataType, index } of schema.attributes) plain[name] = toPlain(dataType, row[index]);
  return plain;
}

/** A relation as an array of objects, a tuple as one; what has no plain form, as the text of its list form. */
export function valueToPlain(typed: TypedValue, context: Context, toPlain = dataToPlain): unknown {
  const { type, value } = typed;
  const dataType = context.registry.dataType(type);
  if (dataType) return toPlain(dataType, value);
  const rows = rowsOf(typed, context);
  if (!rows) return writeList(valueToList(type, value, context));
  const plain = Array.from(rows.read(), (row) => rowToPlain(rows.schema, row, toPlain));
  return value instanceof Tuple ? plain[0] : plain;
}
