import { allOf, anyOf, conjunctsOf, disjunctsOf, type Expression, isForm, keyOf } from "../logical/expressions.ts";
import { mayFail } from "../logical/failure.ts";
import { mapExpressions } from "../logical/relations.ts";
import type { Rule } from "./rule.ts";

/** `a = b` and `b = a` are the same term. */
const termKey = (term: Expression): string => (isForm(term, "=") ? term.args.map(keyOf).sort().join("=") : keyOf(term));

function factor(expression: Expression): Expression {
  if (!isForm(expression, "or")) return expression;
  const alternatives = disjunctsOf(expression).map(conjunctsOf);
  const keys = alternatives.map((terms) => new Set(terms.map(termKey)));
  const comesFirst = (term: Expression) => termKey(term) === termKey(alternatives[0][0]);
  const isCommon = (term: Expression) =>
    keys.every((own) => own.has(termKey(term))) && (!mayFail(term) || comesFirst(term));
  const common = alternatives[0].filter(isCommon);
  if (common.length === 0) return expression;
  return allOf([...common, anyOf(alternatives.map((terms) => allOf(terms.filter((term) => !isCommon(term)))))]);
}

/** `(a and b) or (a and c)` becomes `a and (b or c)`, which may bring out a join key. */
export const factorDisjunctions: Rule = {
  name: "factor-disjunctions",
  apply(relation) {
    const factored = mapExpressions(relation, factor);
    return factored === relation ? undefined : factored;
  },
};
