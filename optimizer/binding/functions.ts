// SQL's own functions, where the operator of that name is missing or means something else.

import { type Context, UserError } from "../../core/index.ts";
import { coalesce, constant, type Expression, integer, stringOf } from "../logical/expressions.ts";
import { operatorCall } from "./calls.ts";
import { isCharacters, unify } from "./coercion.ts";
import { DATE_FUNCTIONS } from "./date-functions.ts";
import { approximatedFrom, computedFrom, declare, isExact, scaleOf, sharedBy } from "./declared.ts";
import { decimal, exactValue, rescaled } from "./literals.ts";
import { asCharacters, binaryOperation } from "./operators.ts";
import { TABLE_FUNCTIONS } from "./table-functions.ts";

export interface SqlFunction {
  readonly names: string;
  readonly least: number;
  readonly most?: number;
  build(args: Expression[], call: Caller, context: Context): Expression;
}

type Caller = (operator: string, ...args: Expression[]) => Expression;

const renamed = (names: string, operator: string, least: number, most = least): SqlFunction => ({
  names,
  least,
  most,
  build: (args, call) => call(operator, ...args),
});

const approximate = (names: string, operator: string, least: number): SqlFunction => ({
  names,
  least,
  build: (args, call) => approximatedFrom(call(operator, ...args), args),
});

const trimming = (names: string, operator: string): SqlFunction => ({
  names,
  least: 1,
  most: 2,
  build: ([value, unwanted = stringOf(" ")], call) => call(operator, value, unwanted),
});

const logarithm = (names: string, base: number): SqlFunction => ({
  names,
  least: 1,
  build: ([value], call) => call("sqllog", value, integer(base)),
});

/** Leaves whole numbers as they are. */
const rounding = (names: string, operator: string): SqlFunction => ({
  names,
  least: 1,
  build: ([value], call) =>
    value.type === "int" || value.type === "longint" ? value : computedFrom(call(operator, value), [value], 0),
});

function toPlaces(truncates: boolean): SqlFunction["build"] {
  return ([value, given], call) => {
    if (!given && !isExact(value)) {
      return truncates ? call("sqltrunc", value, integer(0)) : call("sqlrint", value);
    }
    const places = given ?? integer(0);
    const known =
      places.kind === "constant" && places.type === "int" ? (places.value as number | undefined) : undefined;
    const exact = value.type === "real" ? exactValue(value) : undefined;
    if (exact && known !== undefined) return decimal(rescaled(exact, known, truncates));
    const rounded = call(truncates ? "sqltrunc" : "sqlround", value, places);
    return rounded.type === "real"
      ? declare(rounded, { name: "numeric", scale: known && Math.max(known, 0) })
      : rounded;
  };
}

/** Both skip NULLs. */
export function extreme(greatest: boolean, args: readonly Expression[], context: Context): Expression {
  const operands = unify(args, greatest ? "greatest" : "least", context);
  return declare(operatorCall(greatest ? "getMaxVal" : "sqlleast", operands, context), sharedBy(operands));
}

function concat(args: readonly Expression[], call: Caller, context: Context): Expression {
  const half = args.length >> 1;
  if (half > 0) return call("+", concat(args.slice(0, half), call, context), concat(args.slice(half), call, context));
  const text = asCharacters(args[0], context);
  const part = args[0].type === "bool" ? call("sqlleft", text, integer(1)) : text;
  return coalesce(part, constant(part.type, ""));
}

const FUNCTIONS: readonly SqlFunction[] = [
  renamed("substr", "sqlsubstring", 2, 3),
  {
    names: "substring",
    least: 2,
    most: 3,
    build(args, call) {
      if (isCharacters(args[1])) throw new UserError("substring with a pattern is not supported");
      return call("sqlsubstring", ...args);
    },
  },
  renamed("left", "sqlleft", 2),
  renamed("right", "sqlright", 2),
  renamed("position strpos", "sqlposition", 2),
  renamed("upper", "sqlupper", 1),
  renamed("lower", "sqllower", 1),
  renamed("char_length character_length", "length", 1),
  renamed("starts_with", "startsWith", 2),
  renamed("ends_with", "endsWith", 2),
  approximate("sqrt", "sqrt", 1),
  approximate("power pow", "sqlpower", 2),
  approximate("exp", "sqlexp", 1),
  approximate("ln", "sqllog", 1),
  renamed("sign", "sqlsign", 1),
  renamed("degrees", "rad2deg", 1),
  renamed("radians", "deg2rad", 1),
  renamed("pi", "const_pi", 0),
  renamed("asin", "arcsin", 1),
  renamed("acos", "arccos", 1),
  renamed("atan", "arctan", 1),
  renamed("atan2", "arctan2", 2),
  trimming("btrim", "sqltrim"),
  trimming("ltrim", "sqlltrim"),
  trimming("rtrim", "sqlrtrim"),
  logarithm("log2", 2),
  logarithm("log10", 10),
  {
    names: "log",
    least: 1,
    most: 2,
    build: (args, call) => call("sqllog", args[1] ?? args[0], args[1] ? args[0] : integer(10)),
  },
  { names: "mod", least: 2, build: ([a, b], _, context) => binaryOperation("%", a, b, context) },
  { names: "div", least: 2, build: ([a, b], _, context) => binaryOperation("//", a, b, context) },
  { names: "abs", least: 1, build: ([value], call) => computedFrom(call("abs", value), [value], scaleOf(value)) },
  rounding("ceil ceiling", "ceil"),
  rounding("floor", "floor"),
  { names: "trunc", least: 1, most: 2, build: toPlaces(true) },
  { names: "round", least: 1, most: 2, build: toPlaces(false) },
  { names: "concat", least: 1, most: Infinity, build: concat },
  { names: "ifnull", least: 2, build: (args, _, context) => coalesce(...unify(args, "ifnull", context)) },
  ...DATE_FUNCTIONS,
  ...TABLE_FUNCTIONS,
  { names: "random", least: 0, build: (_, call) => call("/", call("randint", integer(2 ** 30)), integer(2 ** 30)) },
];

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
