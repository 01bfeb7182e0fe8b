import { type Column, type Expression, isForm, keyOf, substitute } from "../logical/expressions.ts";
import { asBound, equatedColumns } from "../logical/predicates.ts";
import { filter, inputsOf, outputsOf, type Relation } from "../logical/relations.ts";
import type { Rule } from "./rule.ts";

/** Comparisons with constants that all of the column's values but NULL are known to pass. */
function factsAbout(column: Column, relation: Relation): Expression[] {
  const origin =
    relation.kind === "union" ? undefined : inputsOf(relation).find((input) => outputsOf(input).has(column));
  const subjectOf = (predicate: Expression) =>
    isForm(predicate, "in") ? predicate.args[0] : asBound(predicate)?.subject;
  const own =
    relation.kind === "filter" ? relation.predicates.filter((predicate) => subjectOf(predicate) === column) : [];
  return [...own, ...(origin ? factsAbout(column, origin) : [])];
}

/** With `a.x = b.y`, what limits `a.x` limits `b.y` too. */
export const propagateConstants: Rule = {
  name: "propagate-constants",
  apply(relation) {
    if (relation.kind !== "join" || relation.type === "full") return undefined;
    const { type, left, right } = relation;
    const pairs = relation.predicates.flatMap((predicate) => {
      const columns = equatedColumns(predicate);
      return columns ? [columns, columns.toReversed()] : [];
    });
    const learnt = (source: Relation, target: Relation): Expression[] =>
      pairs
        .filter(([from, to]) => outputsOf(source).has(from) && outputsOf(target).has(to))
        .flatMap(([from, to]) => {
          const known = new Set(factsAbout(to, target).map(keyOf));
          const facts = factsAbout(from, source).map((fact) => substitute(fact, new Map([[from, to]])));
          return facts.filter((fact) => !known.has(keyOf(fact)));
        });
    const [onLeft, onRight] = [type === "inner" || type === "semi" ? learnt(right, left) : [], learnt(left, right)];
    if (onLeft.length + onRight.length === 0) return undefined;
    return { ...relation, left: filter(left, onLeft), right: filter(right, onRight) };
  },
};
