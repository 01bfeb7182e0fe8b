import { hashJoinCost, nestedLoopCost } from "../costs/costs.ts";
import { conjunctsOf, disjunctsOf, type Expression, isForm, isVolatile, not, test } from "../logical/expressions.ts";
import { mayFail } from "../logical/failure.ts";
import { asKeyPair } from "../logical/predicates.ts";
import { join, mayCopy, outputsOf } from "../logical/relations.ts";
import type { Rule } from "./rule.ts";

/** A join on `a = b or c = d` has no key to hash, but each alternative has. A pair goes to the first that it meets. */
export const disjunctiveJoinToUnion: Rule = {
  name: "disjunctive-join-to-union",
  apply(relation, { estimator }) {
    if (relation.kind !== "join" || relation.type !== "inner") return undefined;
    const { left, right, predicates } = relation;
    const isKey = (term: Expression) => asKeyPair(term, outputsOf(left), outputsOf(right)) !== undefined;
    const hasKeys = (predicate: Expression) => disjunctsOf(predicate).every((part) => conjunctsOf(part).some(isKey));
    const disjunction = predicates.find((predicate) => isForm(predicate, "or") && hasKeys(predicate));
    if (!disjunction || predicates.some(isKey) || predicates.some(isVolatile)) return undefined;
    if (predicates.some(mayFail) || !mayCopy(left) || !mayCopy(right)) return undefined;

    const alternatives = disjunctsOf(disjunction);
    const [a, b, found] = [left, right, relation].map((part) => estimator.rows(part));
    const again = (alternatives.length - 1) * (estimator.work(left) + estimator.work(right));
    if (again + alternatives.length * hashJoinCost(a, b, found) >= nestedLoopCost(a, b)) return undefined;
    const columns = [...outputsOf(relation)];
    const others = predicates.filter((predicate) => predicate !== disjunction);
    const branches = alternatives.map((alternative, i) => {
      const notBefore = alternatives.slice(0, i).map((earlier) => not(test("istrue", earlier)));
      return { relation: join("inner", left, right, [...conjunctsOf(alternative), ...others, ...notBefore]), columns };
    });
    return { kind: "union", columns, branches };
  },
};
