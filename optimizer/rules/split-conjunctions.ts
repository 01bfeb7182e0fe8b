import { conjunctsOf, type Expression, isForm, withoutRepeats } from "../logical/expressions.ts";
import { filter, outputsOf } from "../logical/relations.ts";
import type { Rule } from "./rule.ts";

/** In a condition NULL counts as FALSE anyway, so `is true` says nothing there. */
const partsOf = (predicate: Expression): Expression[] =>
  conjunctsOf(predicate).flatMap((part) => (isForm(part, "istrue") ? partsOf(part.args[0]) : [part]));

/** Makes each term of a condition a predicate that can move by itself, and settles the constant ones. */
export const splitConjunctions: Rule = {
  name: "split-conjunctions",
  apply(relation) {
    if (relation.kind !== "filter" && relation.kind !== "join") return undefined;
    const before = relation.predicates;
    const predicates = withoutRepeats(before.flatMap(partsOf)).filter(
      (predicate) => !(predicate.kind === "constant" && predicate.value === true),
    );
    if (relation.kind === "filter" && predicates.some(({ kind }) => kind === "constant")) {
      return { kind: "values", columns: [...outputsOf(relation)], rows: [] };
    }
    if (predicates.length === before.length && predicates.every((predicate, i) => predicate === before[i]))
      return undefined;
    return relation.kind === "filter" ? filter(relation.input, predicates) : { ...relation, predicates };
  },
};
