import { type Column, copyColumn, type Expression, FALSE, form, isNull, nullOf, TRUE } from "../logical/expressions.ts";
import { asKeyPair } from "../logical/predicates.ts";
import { extend, join, mayCopy, outputsOf, type Relation, shared } from "../logical/relations.ts";
import type { Rule } from "./rule.ts";

/** `any` with something other than one equality asks twice: whether the comparison is ever true, and ever NULL. */
export const expandQuantifiers: Rule = {
  name: "expand-quantifiers",
  apply(relation) {
    if (relation.kind !== "join" || !relation.mark || !relation.comparison) return undefined;
    const { left, predicates, mark, comparison } = relation;
    if (asKeyPair(comparison, outputsOf(left), outputsOf(relation.right))?.nullSafe === false) return undefined;
    const right = mayCopy(relation.right) ? relation.right : shared(relation.right, "subquery");
    const marking = (input: Relation, found: Column, condition: Expression): Relation => ({
      ...join("mark", input, right, [...predicates, condition]),
      mark: found,
    });
    const [isTrue, isOpen] = [copyColumn(mark), copyColumn(mark)];
    const marked = marking(marking(left, isTrue, comparison), isOpen, isNull(comparison));
    return extend(marked, [[mark, form("case", "bool", [isTrue, TRUE, isOpen, nullOf("bool"), FALSE])]]);
  },
};
