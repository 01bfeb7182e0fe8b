import {
  allOf,
  anyOf,
  conjunctsOf,
  disjunctsOf,
  type Expression,
  isForm,
  isVolatile,
  usesOnly,
} from "../logical/expressions.ts";
import { mayFail } from "../logical/failure.ts";
import { outputsOf, type Relation } from "../logical/relations.ts";
import type { Rule } from "./rule.ts";

/** What each alternative asks of one input alone, if each asks something. */
function impliedFor(input: Relation, disjunction: Expression): Expression[] {
  const parts = disjunctsOf(disjunction).map((alternative) =>
    conjunctsOf(alternative).filter((term) => !isVolatile(term) && !mayFail(term) && usesOnly(term, outputsOf(input))),
  );
  return parts.every((terms) => terms.length > 0) ? [anyOf(parts.map(allOf))] : [];
}

/** `(a.x = 1 and b.y = 2) or (a.x = 3 and b.y = 4)` also filters each input before the join. */
export const filterByDisjunctions: Rule = {
  name: "filter-by-disjunctions",
  apply(relation) {
    if (relation.kind !== "join" || relation.type === "full") return undefined;
    const { type, left, right, predicates } = relation;
    const inputs = type === "inner" || type === "semi" ? [left, right] : [right];
    const implied = predicates
      .filter((predicate) => isForm(predicate, "or"))
      .flatMap((disjunction) => inputs.flatMap((input) => impliedFor(input, disjunction)));
    return implied.length > 0 ? { ...relation, predicates: [...predicates, ...implied] } : undefined;
  },
};
