// SQL's own functions, where the operator of that name is missing or means something else.

import { DATE_FIELDS, DATE_UNITS } from "../../algebras/sql/index.ts";
import { type Context, UserError } from "../../core/index.ts";
import {
  anyOf,
  choice,
  coalesce,
  constant,
  type Expression,
  integer,
  isNull,
  nullOf,
  test,
} from "../logical/expressions.ts";
import { operatorCall } from "./calls.ts";
import { cast, unify } from "./coercion.ts";
import { asCharacters, compare, remainder } from "./operators.ts";

interface SqlFunction {
  readonly names: string;
  readonly least: number;
  readonly most?: number;
  build(args: Expression[], call: Caller, context: Context): Expression;
}

type Caller = (operator: string, ...args: Expression[]) => Expression;

const text = (value: string) => constant("string", value);

const renamed = (names: string, operator: string, least: number, most = least): SqlFunction => ({
  names,
  least,
  most,
  build: (args, call) => call(operator, ...args),
});

const trimming = (names: string, operator: string): SqlFunction => ({
  names,
  least: 1,
  most: 2,
  build: ([value, unwanted = text(" ")], call) => call(operator, value, unwanted),
});

const logarithm = (names: string, base: number): SqlFunction => ({
  names,
  least: 1,
  build: ([value], call) => call("logB", value, constant("real", base)),
});

/** Leaves ints as they are. */
const rounding = (names: string, round: (value: Expression, call: Caller) => Expression): SqlFunction => ({
  names,
  least: 1,
  build: ([value], call) => (value.type === "int" ? value : round(value, call)),
});

function datePart(operator: string, known: ReadonlyMap<string, unknown>): SqlFunction["build"] {
  return ([part, moment], call) => {
    const name = part.kind === "constant" ? String(part.value).toLowerCase().replace(/s$/, "") : "";
    if (known.has(name)) return call(operator, moment, text(name));
    throw new UserError(`the date part ${name} is not supported`, {
      hint: `there are ${[...known.keys()].join(", ")}`,
    });
  };
}

/** Unlike getMinVal and getMaxVal, they skip NULLs. */
export function extreme(greatest: boolean, args: readonly Expression[], context: Context): Expression {
  const operands = unify(args, greatest ? "greatest" : "least", context);
  const highest = operatorCall("getMaxVal", operands, context);
  return greatest
    ? highest
    : operatorCall(
        "getMinVal",
        operands.map((operand) => coalesce(operand, highest)),
        context,
      );
}

const FUNCTIONS: readonly SqlFunction[] = [
  renamed("substring substr", "sqlsubstring", 2, 3),
  renamed("upper", "sqlupper", 1),
  renamed("lower", "sqllower", 1),
  renamed("char_length character_length", "length", 1),
  renamed("starts_with", "startsWith", 2),
  renamed("ends_with", "endsWith", 2),
  renamed("power", "pow", 2),
  renamed("pi", "const_pi", 0),
  renamed("asin", "arcsin", 1),
  renamed("acos", "arccos", 1),
  renamed("atan", "arctan", 1),
  renamed("atan2", "arctan2", 2),
  renamed("make_date", "theInstant", 3),
  trimming("btrim", "sqltrim"),
  trimming("ltrim", "sqlltrim"),
  trimming("rtrim", "sqlrtrim"),
  logarithm("ln", Math.E),
  logarithm("log2", 2),
  logarithm("log10", 10),
  {
    names: "log",
    least: 1,
    most: 2,
    build: (args, call) => call("logB", args[1] ?? args[0], args[1] ? args[0] : integer(10)),
  },
  { names: "exp", least: 1, build: ([power], call) => call("pow", constant("real", Math.E), power) },
  { names: "mod", least: 2, build: ([a, b], _, context) => remainder(a, b, context) },
  rounding("ceil ceiling", (value, call) => call("ceil", value)),
  rounding("floor", (value, call) => call("floor", value)),
  rounding("trunc", (value, call) => call("-", value, call("sqlremainder", value, integer(1)))),
  {
    names: "round",
    least: 1,
    most: 2,
    build([value, digits = integer(0)], call, context) {
      const rounded = call("round", value, digits);
      return value.type === "int" ? cast(rounded, "int", context) : rounded;
    },
  },
  {
    names: "sign",
    least: 1,
    build: ([value], call, context) =>
      choice(isNull(value), nullOf("int"), call("compare", ...unify([value, integer(0)], "sign", context))),
  },
  {
    names: "left",
    least: 2,
    build: ([value, count], call) => call("sqlsubstring", value, integer(1), lengthTaken(value, count, call)),
  },
  {
    names: "right",
    least: 2,
    build: ([value, count], call) =>
      call(
        "sqlsubstring",
        value,
        call("-", call("+", call("length", value), integer(1)), lengthTaken(value, count, call)),
      ),
  },
  {
    names: "position strpos",
    least: 2,
    build([value, part], call, context) {
      const found = choice(
        compare("=", part, text(""), context),
        integer(1),
        coalesce(call("findFirst", value, part), integer(0)),
      );
      return choice(anyOf([isNull(value), isNull(part)]), nullOf("int"), found);
    },
  },
  {
    names: "concat",
    least: 1,
    most: Infinity,
    build: (args, call, context) =>
      args
        .map((part): Expression => coalesce(...unify([asCharacters(part, context), text("")], "concat", context)))
        .reduce((joined, part) => call("+", joined, part)),
  },
  { names: "ifnull", least: 2, build: (args, _, context) => coalesce(...unify(args, "ifnull", context)) },
  { names: "extract date_part", least: 2, build: datePart("sqlextract", DATE_FIELDS) },
  { names: "date_trunc", least: 2, build: datePart("sqltruncate", DATE_UNITS) },
  ...["year", "quarter", "month", "week", "day", "hour", "minute", "second"].map(
    (names): SqlFunction => ({ names, least: 1, build: ([moment], call) => call("sqlextract", moment, text(names)) }),
  ),
  { names: "random", least: 0, build: (_, call) => call("/", call("randint", integer(2 ** 30)), integer(2 ** 30)) },
];

/** A negative count says how many characters to leave out. */
const lengthTaken = (value: Expression, count: Expression, call: Caller): Expression =>
  choice(test("<", count, integer(0)), call("+", call("length", value), count), count);

export const sqlFunctionNames = (): string[] => FUNCTIONS.flatMap(({ names }) => names.split(" "));

/** Undefined if SQL has no such function. */
export function sqlFunctionCall(name: string, args: Expression[], context: Context): Expression | undefined {
  const found = FUNCTIONS.find(({ names }) => names.split(" ").includes(name));
  if (!found) return undefined;
  const { least, most = least } = found;
  if (args.length < least || args.length > most) {
    throw new UserError(
      `${name} takes ${least}${most > least ? ` to ${most}` : ""} arguments, but was given ${args.length}`,
    );
  }
  try {
    return found.build(args, (operator, ...operands) => operatorCall(operator, operands, context), context);
  } catch (error) {
    if (!(error instanceof UserError && /does not apply|expected/.test(error.message))) throw error;
    throw new UserError(`${name} does not apply to ${args.map(({ type }) => type).join(" x ")}`);
  }
}
