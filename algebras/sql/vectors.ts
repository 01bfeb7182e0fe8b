// Vectors, which stand in for SQL's arrays where a function gives several strings.

import {
  type DataType,
  type Operator,
  operator,
  streamOfValues,
  streamType,
  UserError,
  unwrap,
} from "../../core/index.ts";
import { bool, chars, int, noResult, string } from "../standard/index.ts";
import { checkLength } from "../text/index.ts";
import { conversion } from "./casts.ts";

type Strings = readonly (string | undefined)[];

const STRINGS = ["vector", "string"];

interface GivingStrings extends Pick<Operator, "name" | "help" | "example"> {
  readonly arity: readonly [least: number, most?: number];
  run?(...args: string[]): Strings | undefined;
  rows?(...args: string[]): Iterable<Strings>;
  whenUndefined?(...args: (string | undefined)[]): Strings | undefined;
}

/** An operator from strings or texts to a vector of strings, or with `rows` to a stream of such vectors. */
export function givingStrings({ arity: [least, most = least], run, rows, whenUndefined, ...heading }: GivingStrings) {
  const args = (count: number) => new Array(count).fill("(string | text)").join(" x ");
  return operator({
    ...heading,
    signature: [...new Set([least, most])].map(
      (count) => `${args(count)} -> ${rows ? "stream(vector(string))" : "vector(string)"}`,
    ),
    bind(call) {
      if (!call.arity(least, most).every((argument) => chars.some((type) => argument.is(type)))) return undefined;
      if (!rows) return { type: STRINGS, scalar: run as () => unknown, whenUndefined };
      const operands = call.args.map((argument) => argument.any());
      const elements = (values: readonly unknown[]) =>
        values.includes(undefined) ? [] : rows(...(values as string[]));
      const dataType = call.context.registry.dataType(STRINGS) as DataType;
      return {
        type: streamType(STRINGS),
        elements,
        run: () => streamOfValues(dataType, elements(operands.map((operand) => operand())), call.pace),
      };
    },
  });
}

function splitAt(value: string, separator: string | undefined, missing?: string): Strings {
  const pieces =
    value === "" ? [] : separator === undefined ? [...value] : separator ? value.split(separator) : [value];
  return missing === undefined ? pieces : pieces.map((piece) => (piece === missing ? undefined : piece));
}

export const vectorOperators = [
  givingStrings({
    name: "sqlsplit",
    help: "The pieces between the separators, or the characters for an undefined one. A piece like the third is undefined.",
    example: ['sqlsplit("a,b", ",")', '("a" "b")'],
    arity: [2, 3],
    run: splitAt,
    whenUndefined: (value, separator, missing) =>
      value === undefined ? undefined : splitAt(value, separator, missing),
  }),
  operator({
    name: "sqlvector",
    signature: "T x ... -> vector(T)",
    help: "The values as a vector, undefined ones too.",
    example: ["sqlvector(3, 1)", "(3 1)"],
    bind(call) {
      const [first, ...others] = call.arity(1, Infinity);
      for (const other of others) other.value(first.dataType());
      const collect = (...values: unknown[]) => values;
      return { type: ["vector", first.type], scalar: collect, whenUndefined: collect };
    },
  }),
  operator({
    name: "sqlappend",
    signature: "vector(T) x vector(T) -> vector(T)",
    help: "The elements of the first, and then those of the second. An undefined vector adds none.",
    example: ["sqlappend(sqlvector(3), sqlvector(1))", "(3 1)"],
    bind(call) {
      const [first, second] = call.arity(2);
      if (!unwrap(first.type, "vector")) first.reject("a vector");
      second.value(first.dataType());
      const append = (a?: unknown[], b?: unknown[]) => (a && b ? a.concat(b) : (a ?? b));
      return { type: first.type, scalar: append, whenUndefined: append };
    },
  }),
  operator({
    name: "sqlamong",
    signature: "T x vector(T) -> bool",
    help: "Whether an element equals the value; undefined if that depends on something undefined.",
    example: ["sqlamong(1, sqlvector(3, 1))", "TRUE"],
    bind(call) {
      const [value, list] = call.arity(2);
      const element = value.dataType();
      list.value(call.context.registry.dataType(["vector", value.type]) as DataType);
      function among(wanted: unknown, values?: unknown[]) {
        if (values?.length === 0) return false;
        if (!values || wanted === undefined) return undefined;
        const isFound = values.some((each) => each !== undefined && element.compare(each, wanted) === 0);
        return isFound || (values.includes(undefined) ? undefined : false);
      }
      return { type: bool.name, scalar: among, whenUndefined: among };
    },
  }),
  operator({
    name: "sqlelement",
    signature: "vector(T) x int -> T",
    help: "The element at that position, counted from 1; undefined if there is none.",
    example: ['sqlelement(sqlsplit("a,b", ","), 2)', '"b"'],
    bind(call) {
      const [list, position] = call.arity(2);
      position.value(int);
      const type = unwrap(list.type, "vector") ?? list.reject("a vector");
      return { type, scalar: (values: unknown[], at: number) => values[at - 1] ?? noResult() };
    },
  }),
  operator({
    name: "sqljoin",
    signature: "vector(T) x string [x string] -> string",
    help: "The elements with the separator between them. Undefined ones are left out, or become the third argument.",
    example: ['sqljoin(sqlsplit("a,b", ","), "-")', '"a-b"'],
    bind(call) {
      const [list, ...others] = call.arity(2, 3);
      for (const other of others) other.value(string);
      const element = call.context.registry.dataType(unwrap(list.type, "vector") ?? list.reject("a vector"));
      const write = element && conversion(element, string);
      if (!write) throw new UserError("the elements have no text");
      function join(values?: unknown[], separator?: string, missing?: string) {
        if (!values || separator === undefined) return undefined;
        const texts = values.flatMap((value) =>
          value === undefined ? (missing ?? []) : (write?.(value as never) as string),
        );
        checkLength(texts.reduce((length, text) => length + text.length + separator.length, 0));
        return texts.join(separator);
      }
      return { type: string.name, scalar: join, whenUndefined: join };
    },
  }),
];
