import { type Expression, FALSE, isForm, not, TRUE, test } from "../logical/expressions.ts";
import { extend, filter, type JoinType, join } from "../logical/relations.ts";
import type { Rule } from "./rule.ts";

/** `exists` and `in` as whole predicates are semijoins, and their negations antijoins. */
export const markToSemijoin: Rule = {
  name: "mark-to-semijoin",
  apply(relation) {
    if (relation.kind !== "filter" || relation.input.kind !== "join") return undefined;
    const { left, right, predicates, mark, comparison } = relation.input;
    if (!mark) return undefined;
    const replacing = (used: Expression, type: JoinType, condition: Expression | undefined) => {
      const joined = join(type, left, right, condition ? [...predicates, condition] : predicates);
      const others = relation.predicates.filter((predicate) => predicate !== used);
      return filter(extend(joined, [[mark, type === "semi" ? TRUE : FALSE]]), others);
    };
    if (relation.predicates.includes(mark)) return replacing(mark, "semi", comparison);
    const negated = relation.predicates.find((predicate) => isForm(predicate, "not") && predicate.args[0] === mark);
    // For `not in` a NULL counts as a partner too. The mark join can hash that, and an antijoin could not.
    if (!negated || (comparison && isForm(comparison, "="))) return undefined;
    return replacing(negated, "anti", comparison && not(test("istrue", not(comparison))));
  },
};
