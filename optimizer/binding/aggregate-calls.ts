// From a call of an aggregate in SQL to operators, for groupings and for windows alike.

import { type Context, UserError } from "../../core/index.ts";
import {
  type Column,
  choice,
  type Declared,
  type Expression,
  integer,
  isFixed,
  nullOf,
  strictCall,
  test,
} from "../logical/expressions.ts";
import { aggregateCall, callableNamed, type Fold, mostArguments } from "./calls.ts";
import { asCondition, cast } from "./coercion.ts";
import { declaredOf, isExact, NUMERIC } from "./declared.ts";
import { isUsersOwn } from "./own-functions.ts";

const byName = (names: Record<string, string>) =>
  new Map(Object.entries(names).flatMap(([operator, list]) => list.split(" ").map((name) => [name, operator])));

const OPERATORS = byName({
  countdefined: "count",
  sqlsum: "sum",
  avg: "avg",
  min: "min bool_and every",
  max: "max bool_or",
  var: "variance var_samp var_pop stddev stddev_samp stddev_pop",
});

/** These yield to a plug-in's operator of that name. */
const ALIASES = byName({
  arg_min: "argmin min_by",
  arg_max: "argmax max_by",
  firstdefined: "any_value first",
  lastdefined: "last",
  percentile_cont: "quantile_cont",
  percentile_disc: "quantile_disc quantile",
  string_agg: "group_concat listagg",
  st_union_agg: "st_union",
  st_collect_agg: "st_collect",
  st_makeline_agg: "st_makeline",
});

/** The operator behind the aggregate of that name, if there is one that may take that many arguments. */
export function aggregateNamed(name: string, arity: number, context: Context): string | undefined {
  const callable = OPERATORS.get(name) ?? callableNamed(name, context);
  const operator = callable && isUsersOwn(callable, context) ? callable : (ALIASES.get(name) ?? callable);
  return operator && arity <= mostArguments(operator, context) ? operator : undefined;
}

/** Their result is one of the values, or like them. */
const LIKE_ARGUMENT = "min max sqlsum arg_min arg_max firstdefined lastdefined percentile_disc mode".split(" ");

function declaredResult(operator: string, { args: [argument], type }: Fold): Declared | undefined {
  if (LIKE_ARGUMENT.includes(operator)) return declaredOf(argument);
  return type === "real" && ["avg", "var"].includes(operator) && isExact(argument) ? NUMERIC : undefined;
}

export interface AggregateUse {
  readonly name: string;
  readonly operator: string;
  /** None in `count(*)`. */
  readonly args: readonly Expression[];
  readonly distinct: boolean;
  readonly condition: Expression | undefined;
}

/** One operator over the rows of a group or frame. */
export interface Folding extends Fold {
  readonly name: string;
  readonly operator: string;
  readonly distinct: boolean;
  readonly declared?: Declared | undefined;
}

/** The aggregate's value, in terms of the columns that `columnFor` gives for the operators that it takes. */
export function bindAggregate(use: AggregateUse, context: Context, columnFor: (fold: Folding) => Column): Expression {
  const { name, operator, args, distinct, condition } = use;
  const counting = { name: "count", constants: [], type: "int", empty: 0, anyOrder: true, distinct };
  if (args.length === 0 && !condition) return columnFor({ ...counting, name, operator: "count", args });
  const operands = (args.length > 0 ? args : [integer(1)]).map((argument, position) => {
    if (/^(bool_|every)/.test(name) && OPERATORS.has(name)) asCondition(argument, name, context);
    const typed = name === "sum" && argument.type === "bool" ? cast(argument, "int", context) : argument;
    return condition && (position === 0 || !isFixed(typed)) ? choice(condition, typed, nullOf(typed.type)) : typed;
  });
  if (operator.startsWith("percentile_") && operands.length > 1 && !isFixed(operands[1]))
    throw new UserError(`the fraction of ${name} must be the same for all rows`);
  const fold = aggregateCall(operator, operands, context);
  const ignoresRepeats = operator === "min" || operator === "max";
  const declared = declaredResult(operator, fold);
  let result: Expression = columnFor({ ...fold, name, operator, distinct: distinct && !ignoresRepeats, declared });
  if (OPERATORS.has(name) && name.endsWith("_pop")) {
    const count = columnFor({ ...counting, operator: "countdefined", args: fold.args });
    const share = strictCall("/", "real", strictCall("-", "int", count, integer(1)), count);
    result = choice(test("=", count, integer(1)), share, strictCall("*", "real", result, share));
  }
  return name.startsWith("stddev") && operator === "var" ? strictCall("sqrt", "real", result) : result;
}
