import { type Context, UserError } from "../../core/index.ts";
import {
  choice,
  coalesce,
  constant,
  type Expression,
  integer,
  nullOf,
  stringOf,
  test,
  UNTYPED,
} from "../logical/expressions.ts";
import { isCharacters, isNumber, literalText } from "./coercion.ts";
import { asCharacters } from "./operators.ts";
import { type Caller, renamed, type SqlFunction, withDefaults } from "./sql-function.ts";
import { appended } from "./vectors.ts";

const [EMPTY, BLANK, ZERO, ONE, UNSET] = [stringOf(""), stringOf(" "), integer(0), integer(1), integer(-1)];

const startsWithCharacters = ([first]: readonly Expression[]) =>
  first !== undefined && (isCharacters(first) || first.type === UNTYPED);

/** As `concat` and `format` write a value: a bool is `t` or `f`. */
function written(value: Expression, call: Caller, context: Context): Expression {
  const text = asCharacters(value, context);
  return value.type === "bool" ? call("sqlleft", text, ONE) : text;
}

/** Leaves out NULLs. */
function joined(parts: readonly Expression[], call: Caller): Expression {
  const half = parts.length >> 1;
  if (half > 0) return call("+", joined(parts.slice(0, half), call), joined(parts.slice(half), call));
  return coalesce(parts[0], constant(parts[0].type, ""));
}

const quoted = (value: Expression, mark: string, call: Caller) => call("sqlquote", value, stringOf(mark));

function format([template, ...args]: Expression[], call: Caller, context: Context): Expression {
  const text = literalText(template);
  if (text === undefined) throw new UserError("format with a template that is not a constant is not supported");
  let next = 0;
  const parts = Array.from(text.matchAll(/[^%]+|%%|%(?:(\d+)\$)?(-)?(\d*)(.?)/gs), ([all, at, isLeft, width, kind]) => {
    if (kind === undefined) return stringOf(all === "%%" ? "%" : all);
    if (!/[sIL]/.test(kind))
      throw new UserError(`${all} in format is not supported`, { hint: "there are %s, %I and %L" });
    next = at ? Number(at) : next + 1;
    if (!args[next - 1]) throw new UserError(`format has no argument for ${all}`);
    const value = written(args[next - 1], call, context);
    const shown = kind === "s" ? value : quoted(value, kind === "L" ? "'" : '"', call);
    const part = coalesce(shown, constant(shown.type, kind === "L" ? "NULL" : ""));
    if (!width) return part;
    return call(
      isLeft ? "sqlrpad" : "sqllpad",
      part,
      call("getMaxVal", call("length", part), integer(Number(width))),
      BLANK,
    );
  });
  return joined([EMPTY, ...parts], call);
}

function substring([value, from, count]: Expression[], call: Caller): Expression {
  if (!isCharacters(from)) return call("sqlsubstring", value, from, ...(count ? [count] : []));
  return call("sqlregexsubstring", value, count ? call("sqlsimilar", from, count) : from, EMPTY, ONE, ONE, UNSET);
}

function regexpReplace([value, pattern, replacement, ...rest]: Expression[], call: Caller): Expression {
  const [start = ONE, number = UNSET, flags = EMPTY] =
    rest.length === 1 && !isNumber(rest[0]) ? [ONE, UNSET, ...rest] : rest;
  return call("sqlregexreplace", value, pattern, flags, replacement, start, number);
}

const PATTERN_FUNCTIONS: readonly SqlFunction[] = [
  withDefaults("regexp_like", "sqlregexlike", 2, EMPTY),
  withDefaults("regexp_match", "sqlregexmatch", 2, EMPTY),
  withDefaults("regexp_matches", "sqlregexmatches", 2, EMPTY),
  withDefaults("regexp_split_to_array", "sqlregexsplit", 2, EMPTY),
  withDefaults("similar_to_escape", "sqlsimilar", 1, stringOf("\\")),
  { names: "regexp_replace", least: 3, most: 6, build: regexpReplace },
  {
    names: "regexp_split_to_table",
    least: 2,
    most: 3,
    build: ([value, pattern, flags = EMPTY], call) => call("components", call("sqlregexsplit", value, pattern, flags)),
  },
  {
    names: "regexp_count",
    least: 2,
    most: 4,
    build: ([value, pattern, start = ONE, flags = EMPTY], call) => call("sqlregexcount", value, pattern, flags, start),
  },
  {
    names: "regexp_substr",
    least: 2,
    most: 6,
    build: ([value, pattern, start = ONE, number = ONE, flags = EMPTY, group = ZERO], call) =>
      call("sqlregexsubstring", value, pattern, flags, start, number, group),
  },
  {
    names: "regexp_instr",
    least: 2,
    most: 7,
    build([value, pattern, start = ONE, number = ONE, end = ZERO, flags = EMPTY, group], call) {
      if (group) throw new UserError("regexp_instr for a group is not supported");
      return call("sqlregexposition", value, pattern, flags, start, number, end);
    },
  },
  {
    // DuckDB's, which gives an empty string where nothing matches.
    names: "regexp_extract",
    least: 2,
    most: 4,
    build: ([value, pattern, group = ZERO, flags = EMPTY], call) =>
      coalesce(call("sqlregexsubstring", value, pattern, flags, ONE, ONE, group), call("sqlrepeat", value, ZERO)),
  },
];

const VECTOR_FUNCTIONS: readonly SqlFunction[] = [
  renamed("string_to_array string_split", "sqlsplit", 2, 3),
  renamed("array_to_string", "sqljoin", 2, 3),
  { names: "array_append array_prepend array_cat", least: 2, build: (args, _, context) => appended(args, context) },
  renamed("cardinality", "size", 1),
  { names: "string_to_table", least: 2, most: 3, build: (args, call) => call("components", call("sqlsplit", ...args)) },
  {
    names: "array_length",
    least: 1,
    most: 2,
    build: ([list, dimension = ONE], call) =>
      choice(
        test("and", test("=", dimension, ONE), test(">", call("size", list), ZERO)),
        call("size", list),
        nullOf("int"),
      ),
  },
];

export const STRING_FUNCTIONS: readonly SqlFunction[] = [
  ...PATTERN_FUNCTIONS,
  ...VECTOR_FUNCTIONS,
  renamed("substr", "sqlsubstring", 2, 3),
  { names: "substring", least: 2, most: 3, build: substring },
  renamed("left", "sqlleft", 2),
  renamed("right", "sqlright", 2),
  renamed("position strpos instr", "sqlposition", 2),
  renamed("upper", "sqlupper", 1),
  renamed("lower", "sqllower", 1),
  renamed("initcap", "sqlinitcap", 1),
  renamed("char_length character_length len", "length", 1),
  renamed("octet_length", "sqlbytes", 1),
  renamed("starts_with", "startsWith", 2),
  renamed("ends_with", "endsWith", 2),
  renamed("split_part", "sqlsplitpart", 3),
  renamed("repeat", "sqlrepeat", 2),
  renamed("ascii", "sqlascii", 1),
  renamed("chr", "sqlchr", 1),
  renamed("to_hex", "sqlhex", 1),
  renamed("levenshtein", "ldistance", 2),
  { ...renamed("reverse", "sqlreverse", 1), isFor: startsWithCharacters },
  { ...renamed("translate", "sqltranslate", 3), isFor: startsWithCharacters },
  withDefaults("btrim", "sqltrim", 1, BLANK),
  withDefaults("ltrim", "sqlltrim", 1, BLANK),
  withDefaults("rtrim", "sqlrtrim", 1, BLANK),
  withDefaults("lpad", "sqllpad", 2, BLANK),
  withDefaults("rpad", "sqlrpad", 2, BLANK),
  { names: "bit_length", least: 1, build: ([value], call) => call("*", call("sqlbytes", value), integer(8)) },
  { names: "quote_ident", least: 1, build: ([value], call) => quoted(value, '"', call) },
  {
    names: "quote_literal",
    least: 1,
    build: ([value], call, context) => quoted(asCharacters(value, context), "'", call),
  },
  {
    names: "quote_nullable",
    least: 1,
    build: ([value], call, context) => coalesce(quoted(asCharacters(value, context), "'", call), stringOf("NULL")),
  },
  { names: "format", least: 1, most: Infinity, build: format },
  {
    names: "overlay",
    least: 3,
    most: 4,
    build([value, part, from, count], call) {
      const rest = call("sqlsubstring", value, call("+", from, count ?? call("length", part)));
      return call("+", call("+", call("sqlsubstring", value, ONE, call("-", from, ONE)), part), rest);
    },
  },
  {
    names: "concat",
    least: 1,
    most: Infinity,
    build: (args, call, context) =>
      joined(
        args.map((value) => written(value, call, context)),
        call,
      ),
  },
  {
    names: "concat_ws",
    least: 2,
    most: Infinity,
    build([given, ...args], call, context) {
      const separator = asCharacters(given, context);
      const parts = args.map((value) => call("+", separator, written(value, call, context)));
      return call("sqlsubstring", joined(parts, call), call("+", call("length", separator), ONE));
    },
  },
];
