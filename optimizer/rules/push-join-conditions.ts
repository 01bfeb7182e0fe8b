import { type Expression, isVolatile, split, usesOnly } from "../logical/expressions.ts";
import { linksInputs, mayFail } from "../logical/failure.ts";
import { filter, outputsOf, type Relation } from "../logical/relations.ts";
import type { Rule } from "./rule.ts";

/** A condition on one input filters that input, unless the join keeps its rows that have no partner. */
export const pushJoinConditions: Rule = {
  name: "push-join-conditions",
  apply(relation) {
    if (relation.kind !== "join" || relation.type === "full") return undefined;
    const { type, left, right } = relation;
    const concerns = (side: Relation, predicate: Expression) =>
      !isVolatile(predicate) &&
      usesOnly(predicate, outputsOf(side)) &&
      (!mayFail(predicate) || linksInputs(predicate, side));
    const dropsLeft = type === "inner" || type === "semi";
    const [onLeft, others] = split(relation.predicates, (predicate) => dropsLeft && concerns(left, predicate));
    const [onRight, predicates] = split(others, (predicate) => concerns(right, predicate));
    if (predicates.length === relation.predicates.length) return undefined;
    return { ...relation, left: filter(left, onLeft), right: filter(right, onRight), predicates };
  },
};
