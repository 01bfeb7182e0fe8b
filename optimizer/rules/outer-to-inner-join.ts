import type { Expression } from "../logical/expressions.ts";
import { rejectsNulls } from "../logical/predicates.ts";
import { mapInputs, outputsOf, type Relation } from "../logical/relations.ts";
import type { Rule } from "./rule.ts";

function narrowed(relation: Relation, predicates: readonly Expression[]): Relation {
  if (relation.kind !== "join" || (relation.type !== "left" && relation.type !== "full")) return relation;
  const { type, left, right } = relation;
  const isRequired = (side: Relation) => predicates.some((predicate) => rejectsNulls(predicate, outputsOf(side)));
  if (type === "full" && isRequired(left)) return { ...relation, type: "left" };
  if (!isRequired(right)) return relation;
  return type === "left" ? { ...relation, type: "inner" } : { ...relation, type: "left", left: right, right: left };
}

/** An outer join need not pad rows with NULLs that the operator above it would drop. */
export const outerToInnerJoin: Rule = {
  name: "outer-to-inner-join",
  apply(relation) {
    const drops = relation.kind === "filter" || (relation.kind === "join" && ["inner", "semi"].includes(relation.type));
    if (!drops) return undefined;
    const result = mapInputs(relation, (input) => narrowed(input, relation.predicates));
    return result === relation ? undefined : result;
  },
};
