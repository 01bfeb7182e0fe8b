// SQL's own functions, where the operator of that name is missing or means something else.

import { type Context, UserError } from "../../core/index.ts";
import { coalesce, type Expression, integer } from "../logical/expressions.ts";
import { operatorCall } from "./calls.ts";
import { asCondition, inDays, unify } from "./coercion.ts";
import { caseOf } from "./comparisons.ts";
import { DATE_FUNCTIONS } from "./date-functions.ts";
import { approximatedFrom, computedFrom, declare, isExact, scaleOf, sharedBy } from "./declared.ts";
import { decimal, exactValue, rescaled } from "./literals.ts";
import { binaryOperation } from "./operators.ts";
import { renamed, type SqlFunction } from "./sql-function.ts";
import { STRING_FUNCTIONS } from "./string-functions.ts";
import { TABLE_FUNCTIONS } from "./table-functions.ts";
import { TIME_FUNCTIONS } from "./time-functions.ts";

const approximate = (names: string, operator: string, least: number): SqlFunction => ({
  names,
  least,
  build: (args, call) => approximatedFrom(call(operator, ...args), args),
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
    value.type === "int" || value.type === "longint"
      ? value
      : computedFrom(call(operator, inDays(value)), [inDays(value)], 0),
});

function toPlaces(truncates: boolean): SqlFunction["build"] {
  return ([subject, given], call) => {
    const value = inDays(subject);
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

const FUNCTIONS: readonly SqlFunction[] = [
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
  renamed("cbrt", "sqlcbrt", 1),
  renamed("width_bucket", "sqlbucket", 4),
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
  {
    names: "if",
    least: 3,
    build: ([holds, ...values], _, context) => caseOf(undefined, [asCondition(holds, "if", context)], values, context),
  },
  { names: "ifnull", least: 2, build: (args, _, context) => coalesce(...unify(args, "ifnull", context)) },
  ...STRING_FUNCTIONS,
  ...DATE_FUNCTIONS,
  ...TIME_FUNCTIONS,
  ...TABLE_FUNCTIONS,
  { names: "random", least: 0, build: (_, call) => call("/", call("randint", integer(2 ** 30)), integer(2 ** 30)) },
];

const BY_NAME = new Map(FUNCTIONS.flatMap((each) => each.names.split(" ").map((name) => [name, each])));

export const sqlFunctionNames = (): string[] => [...BY_NAME.keys()];

export const takesNames = (name: string): boolean => BY_NAME.get(name)?.byName !== undefined;

/** Undefined if SQL has no such function. */
export function sqlFunctionCall(
  name: string,
  given: Expression[],
  context: Context,
  named?: ReadonlyMap<string, Expression>,
): Expression | undefined {
  const found = BY_NAME.get(name);
  if (!found || found.isFor?.(given) === false) return undefined;
  const args = named?.size && found.byName ? found.byName(named, given, context) : given;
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
