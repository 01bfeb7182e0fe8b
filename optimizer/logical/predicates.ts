// What the rules and the planner read from predicates.

import {
  type Column,
  type Comparison,
  type Expression,
  isComparison,
  isFixed,
  isForm,
  isVolatile,
  MIRRORED,
  usesAny,
  usesOnly,
} from "./expressions.ts";

/** Whether the value is NULL whenever all these columns are. */
function isNullWith(expression: Expression, columns: ReadonlySet<Column>): boolean {
  if (expression.kind === "column") return columns.has(expression);
  if (!("args" in expression)) return false;
  const isNull = (argument: Expression) => isNullWith(argument, columns);
  if (expression.kind === "call") return expression.strict && expression.args.some(isNull);
  if (isComparison(expression)) return expression.args.some(isNull);
  return (expression.name === "not" || expression.name === "in") && isNull(expression.args[0]);
}

/** Whether the predicate cannot be true when all these columns are NULL. */
export function rejectsNulls(predicate: Expression, columns: ReadonlySet<Column>): boolean {
  if (isForm(predicate, "and")) return predicate.args.some((operand) => rejectsNulls(operand, columns));
  if (isForm(predicate, "or")) return predicate.args.every((operand) => rejectsNulls(operand, columns));
  if (isForm(predicate, "not")) {
    const [operand] = predicate.args;
    if (isForm(operand, "isnull")) return isNullWith(operand.args[0], columns);
  }
  return isNullWith(predicate, columns);
}

/** An equality with one side from each input of a join. */
export interface KeyPair {
  readonly left: Expression;
  readonly right: Expression;
  /** NULL matches NULL. */
  readonly nullSafe: boolean;
}

export function asKeyPair(
  predicate: Expression,
  left: ReadonlySet<Column>,
  right: ReadonlySet<Column>,
): KeyPair | undefined {
  if (!isForm(predicate, "=", "same") || isVolatile(predicate)) return undefined;
  const isFrom = (side: Expression, columns: ReadonlySet<Column>) => usesAny(side, columns) && usesOnly(side, columns);
  const [a, b] = predicate.args;
  const nullSafe = predicate.name === "same";
  if (isFrom(a, left) && isFrom(b, right)) return { left: a, right: b, nullSafe };
  return isFrom(b, left) && isFrom(a, right) ? { left: b, right: a, nullSafe } : undefined;
}

/** The two columns of a predicate `a = b`. */
export function equatedColumns(predicate: Expression): readonly [Column, Column] | undefined {
  if (!isForm(predicate, "=")) return undefined;
  const [a, b] = predicate.args;
  return a.kind === "column" && b.kind === "column" && a !== b ? [a, b] : undefined;
}

/** The sets of columns that equalities link. */
export function equivalenceClasses(pairs: Iterable<readonly [Column, Column]>): Column[][] {
  const classes = new Map<Column, Column[]>();
  for (const [a, b] of pairs) {
    const merged = [...new Set([...(classes.get(a) ?? [a]), ...(classes.get(b) ?? [b])])];
    for (const column of merged) classes.set(column, merged);
  }
  return [...new Set(classes.values())];
}

/** A comparison of something with a value that is the same for all rows. */
export interface Bound {
  readonly subject: Expression;
  readonly comparison: Comparison;
  readonly limit: Expression;
}

export function asBound(predicate: Expression): Bound | undefined {
  if (!isComparison(predicate)) return undefined;
  const [a, b] = predicate.args;
  if (isFixed(b)) return { subject: a, comparison: predicate.name, limit: b };
  return isFixed(a) ? { subject: b, comparison: MIRRORED[predicate.name], limit: a } : undefined;
}
