// Calls that give rows: functions in `from` and in the select list, and files, which stand for a call of their reader.

import { basename } from "node:path";
import { type Context, UserError } from "../../core/index.ts";
import {
  type Call,
  type Column,
  constant,
  type Expression,
  integer,
  newColumn,
  type StreamShape,
} from "../logical/expressions.ts";
import { extend, ONE_ROW, type Relation } from "../logical/relations.ts";
import { operatorCall } from "./calls.ts";
import { coerce, isNumber, unify } from "./coercion.ts";
import { declare, declaredOf, sharedBy, withTime } from "./declared.ts";
import { isUsersOwn } from "./own-functions.ts";
import type { SqlFunction } from "./sql-function.ts";
import { intervalConstant, intervalIn } from "./time-literals.ts";

export const givesRows = (expression: Expression): expression is Call & { stream: StreamShape } =>
  expression.kind === "call" && expression.stream !== undefined;

/** The rows of the call, or one row for any other value. A single column without a name of its own gets `name`. */
export function rowsOf(value: Expression, name: string, counted = false): { relation: Relation; columns: Column[] } {
  const ordinal = counted ? newColumn("ordinality", "int") : undefined;
  const column = (type: string) => declare(newColumn(name, type), declaredOf(value));
  if (!givesRows(value)) {
    const definitions = new Map([[column(value.type), value]]);
    if (ordinal) definitions.set(ordinal, integer(1));
    return { relation: extend(ONE_ROW, definitions), columns: [...definitions.keys()] };
  }
  const columns = value.stream.attributes.map((each) =>
    value.stream.ofTuples ? newColumn(each.name, each.type) : column(each.type),
  );
  const attributes = new Map(columns.map((each, i) => [each, value.stream.attributes[i].name]));
  return {
    relation: { kind: "unnest", input: ONE_ROW, call: value, attributes, ordinal, keepsEmpty: false },
    columns: ordinal ? [...columns, ordinal] : columns,
  };
}

/** Those that read files, or else those that write them, each with an ending that it declares. */
const formatsIn = ({ registry }: Context, writes: boolean) =>
  registry.algebras
    .flatMap(({ operators }) => operators ?? [])
    .filter(({ effects = false }) => effects === writes)
    .flatMap(({ name, endings = [] }) => endings.map((ending) => ({ name, ending })));

export const endingsIn = (context: Context, writes: boolean): string[] => [
  ...new Set(formatsIn(context, writes).map(({ ending }) => ending)),
];

/** The name of the operator for such a file. A plug-in's goes first. */
export function operatorForFile(path: string, writes: boolean, context: Context): string {
  const formats = formatsIn(context, writes);
  const name = writes ? path.toLowerCase() : path.toLowerCase().replace(/\.gz$/, "");
  const fitting = formats.filter(({ ending }) => name.endsWith(ending));
  const found = fitting.sort((a, b) => a.ending.length - b.ending.length).at(-1);
  if (found) return found.name;
  const known = endingsIn(context, writes).join(" ");
  const other = writes ? "the option format" : "a reader's name, as in readcsv('file')";
  throw new UserError(`the ending of ${path} does not tell its format`, {
    hint: `the known endings are ${known}; for another, use ${other}`,
  });
}

export function fileCall(path: string, context: Context): Expression {
  const reader = operatorForFile(path, false, context);
  return operatorCall(reader, [constant("text", path)], context, isUsersOwn(reader, context));
}

/** What a query calls the file's table, unless it gives an alias. */
export const tableNameOf = (path: string): string => basename(path).replace(/\..*/, "");

function timeSeries([from, to, given]: Expression[], context: Context): Expression {
  const bounds = unify([from, to], "generate_series", context).map((bound) => coerce(bound, "instant", context));
  const step = given.type === "string" ? coerce(given, "duration", context) : given;
  const interval = intervalIn(step);
  const steps = interval?.months ? [intervalConstant({ ...interval, months: 0 }), integer(interval.months)] : [step];
  return declare(operatorCall("sqlseries", [...bounds, ...steps], context), withTime(bounds[0]));
}

/** DuckDB's names for the options of `readcsv`. */
const CSV_OPTIONS: Record<string, string> = { delim: "separator", sep: "separator", decimal_separator: "decimal" };
const SPELT_OUT = new Map<unknown, string>([
  ["\t", "tab"],
  ["\\t", "tab"],
  [" ", "space"],
  [true, "yes"],
  [false, "no"],
]);

function csvOptions(named: ReadonlyMap<string, Expression>): Expression {
  const options = [...named].map(([name, value]) => {
    if (value.kind !== "constant") throw new UserError(`the option ${name} must be a constant`);
    return `${CSV_OPTIONS[name] ?? name}=${SPELT_OUT.get(value.value) ?? value.value}`;
  });
  return constant("text", options.join(" "));
}

export const TABLE_FUNCTIONS: readonly SqlFunction[] = [
  {
    names: "generate_series",
    least: 2,
    most: 3,
    build(args, call, context) {
      if (args.length === 3 && !args.some(isNumber)) return timeSeries(args, context);
      const operands = unify([args[0], args[1], args[2] ?? integer(1)], "generate_series", context);
      return declare(call("sqlseries", ...operands), sharedBy(operands));
    },
  },
  {
    // DuckDB's, which stops before its end.
    names: "range",
    least: 1,
    most: 3,
    isFor: (args) => args.every(({ type }) => type === "int"),
    build(args, call) {
      const [from, to, step = integer(1)] = args[1] ? args : [integer(0), ...args];
      return call("sqlseries", from, call("-", to, call("sqlsign", step)), step);
    },
  },
  { names: "unnest", least: 1, build: ([collection], call) => call("components", collection) },
  ...["csv", "json", "parquet"].map(
    (format): SqlFunction => ({
      names: `read_${format} read_${format}_auto`,
      least: 1,
      most: format === "csv" ? 2 : 1,
      ...(format === "csv" && { byName: (named, args) => [...args, csvOptions(named)] }),
      build: (args, call) => call(`read${format}`, ...args),
    }),
  ),
];
