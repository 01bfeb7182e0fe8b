import { Cancelled, evaluate } from "../../core/host.ts";
import { type Context, UserError } from "../../core/index.ts";
import { ExpressionWriter } from "../physical/expressions.ts";
import {
  allOf,
  anyOf,
  type Constant,
  conjunctsOf,
  constant,
  disjunctsOf,
  type Expression,
  FALSE,
  type Form,
  form,
  isComparison,
  isForm,
  isNull,
  isVolatile,
  keyOf,
  mapArguments,
  NEGATED,
  not,
  nullOf,
  TRUE,
  test,
  withoutRepeats,
} from "./expressions.ts";

const simplest = new WeakSet<Expression>();

/** Folds constants and moves `not` inwards. The value stays the same, also where it is NULL. */
export function simplify(expression: Expression, context: Context): Expression {
  if (simplest.has(expression) || !("args" in expression)) return expression;
  context.checkCancelled();
  const current = mapArguments(expression, (argument) => simplify(argument, context));
  const next = (current.kind === "form" ? simplifyForm(current) : undefined) ?? fold(current, context);
  if (next?.kind === "constant" && current.declared) return { ...next, declared: current.declared };
  if (next) return simplify(next, context);
  simplest.add(current);
  return current;
}

const isConstant = (expression: Expression): expression is Constant => expression.kind === "constant";
const isNullConstant = (expression: Expression): boolean => isConstant(expression) && expression.value === undefined;

/** What fails is left as it is, since no row may need it. */
function fold(expression: Expression, context: Context): Expression | undefined {
  if (!("args" in expression)) return undefined;
  const isStrict = expression.kind === "call" ? expression.strict : isComparison(expression);
  if (expression.kind === "call" && (expression.volatile || expression.stream)) return undefined;
  if (isStrict && expression.args.some(isNullConstant)) return nullOf(expression.type);
  if (!expression.args.every(isConstant)) return undefined;
  try {
    return constant(expression.type, evaluate(new ExpressionWriter(context).value(expression), context));
  } catch (error) {
    if (error instanceof UserError && !(error instanceof Cancelled)) return undefined;
    throw error;
  }
}

function simplifyForm(expression: Form): Expression | undefined {
  const { name, type, args } = expression;
  const [first, second] = args;
  switch (name) {
    case "and":
    case "or":
      return simplifyConnective(expression);
    case "not":
      if (isForm(first, "not")) return first.args[0];
      if (isComparison(first)) return test(NEGATED[first.name], ...first.args);
      return isForm(first, "and", "or") ? (first.name === "and" ? anyOf : allOf)(first.args.map(not)) : undefined;
    case "in":
      return args.length === 2 ? test("=", first, second) : undefined;
    case "same":
      if (isNullConstant(first) || isNullConstant(second)) return isNull(isNullConstant(first) ? second : first);
      return undefined;
    case "coalesce":
      if (args.length === 1 || (isConstant(first) && first.value !== undefined)) return first;
      return isNullConstant(first) ? form(name, type, args.slice(1)) : undefined;
    case "case":
      if (args.length === 1) return first;
      if (!isConstant(first)) return undefined;
      return first.value === true ? second : form(name, type, args.slice(2));
    default:
      return undefined;
  }
}

/** `a = 1 or a = 2` becomes `a in (1, 2)`. */
function asLists(alternatives: readonly Expression[]): Expression[] {
  const bySubject = new Map<string, Expression>();
  for (const alternative of alternatives) {
    const [subject, ...members] = isForm(alternative, "=", "in") ? alternative.args : [];
    const isList = subject !== undefined && !isVolatile(subject) && members.every(isConstant);
    const key = isList ? `in ${keyOf(subject)}` : keyOf(alternative);
    const earlier = isList ? (bySubject.get(key) as Form | undefined) : undefined;
    bySubject.set(key, earlier ? form("in", "bool", [...earlier.args, ...members]) : alternative);
  }
  return [...bySubject.values()];
}

function simplifyConnective(expression: Form): Expression | undefined {
  const isAnd = expression.name === "and";
  const operands = withoutRepeats(isAnd ? conjunctsOf(expression) : asLists(disjunctsOf(expression)));
  if (operands.some((operand) => isConstant(operand) && operand.value === !isAnd)) return isAnd ? FALSE : TRUE;
  const needed = operands.filter((operand) => !(isConstant(operand) && operand.value === isAnd));
  const unchanged =
    needed.length === expression.args.length && needed.every((operand, i) => operand === expression.args[i]);
  return unchanged ? undefined : (isAnd ? allOf : anyOf)(needed);
}
