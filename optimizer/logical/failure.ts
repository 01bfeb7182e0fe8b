// An expression that fails for some values must see only the rows that the query lets through to it.

import { argumentsOf, type Call, type Expression, isFixed, remembered, usesAny, usesOnly } from "./expressions.ts";
import { inputsOf, outputsOf, type Relation } from "./relations.ts";

const numberIn = (expression: Expression | undefined) =>
  expression?.kind === "constant" ? Number(expression.value) : Number.NaN;

function failsItself({ name, type, args, foreign }: Call): boolean {
  const overflows = type === "int" || type === "longint" || type === "rational";
  switch (name) {
    case "+":
    case "-":
      return overflows;
    case "*":
      return overflows && !args.some((factor) => Math.abs(numberIn(factor)) <= 1);
    case "sqlcast":
      return (
        !["string", "text", args[0].type].includes(type) &&
        !["int", "bool"].includes(args[0].type) &&
        !(args[0].type === "longint" && type === "real")
      );
    case "sqlbin":
      return !isFixed(args[0]);
    case "sqlnumeric":
      return args.length > 1;
    case "sqlsubstring":
      return args.length > 2 && !(numberIn(args[2]) >= 0);
    case "sqllike":
    case "sqlilike":
      return args.length > 2 && !args.slice(1).every(isFixed);
    default:
      if (FAILING_BY_OPTIONS.test(name)) return !args.slice(1).every(isFixed);
      return foreign === true || FAILING.has(name);
  }
}

/** The other built-in operators give undefined where they have no result. */
const FAILING = new Set(
  "sqlsingle sqlreadtime sqlreadinterval sqlmaketimestamp sqlpower sqlexp sqldivide sqltotime sqltonumber sqlreadclock sqlreadmonths sqlreadrest sqlchr sqlbucket sqlsimilar rat cellnumber".split(
    " ",
  ),
);

/** These take any first argument, but not any pattern, template or number after it. */
const FAILING_BY_OPTIONS = /^sql(timezone|regex.*|splitpart|tochar|repeat|[lr]pad)$/;

/** What is the same for all rows does not count, since no choice of rows could keep it from failing. */
const failsForSomeRows = (expression: Expression): boolean =>
  expression.kind === "call" && failsItself(expression) && !isFixed(expression);

export const mayFail: (expression: Expression) => boolean = remembered(
  (expression) =>
    !(expression.kind === "call" && expression.name === MAY_HOLD) &&
    (failsForSomeRows(expression) || argumentsOf(expression).some(mayFail)),
);

/** The operator that turns a predicate's error into TRUE. */
export const MAY_HOLD = "sqlmayhold";

/** Whether the predicate is a condition of one of the relation's inner joins, since it uses both of its inputs. */
export function linksInputs(predicate: Expression, relation: Relation): boolean {
  if (relation.kind !== "join" && relation.kind !== "filter") return false;
  const holder = inputsOf(relation).find((input) => usesOnly(predicate, outputsOf(input)));
  if (holder) return linksInputs(predicate, holder);
  return relation.kind === "join" && relation.type === "inner" && usesAny(predicate, outputsOf(relation));
}
