import { isVolatile, lenientCall, usesOnly } from "../logical/expressions.ts";
import { MAY_HOLD, mayFail } from "../logical/failure.ts";
import { filter, outputsOf } from "../logical/relations.ts";
import type { Rule } from "./rule.ts";

/** A predicate that may fail waits for the joins. A copy that lets its errors pass can still thin out their input. */
export const filterBeforeFailing: Rule = {
  name: "filter-before-failing",
  apply(relation) {
    if (relation.kind !== "filter" || relation.input.kind !== "join" || relation.input.type === "full")
      return undefined;
    const { type, left, right } = relation.input;
    const sides = type === "inner" ? [left, right] : [left];
    const copies = relation.predicates
      .filter((each) => mayFail(each) && !isVolatile(each) && sides.some((side) => usesOnly(each, outputsOf(side))))
      .map((each) => lenientCall(MAY_HOLD, "bool", [each]));
    return copies.length > 0 ? filter(relation.input, [...copies, ...relation.predicates]) : undefined;
  },
};
