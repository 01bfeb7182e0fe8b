import { correlationOf, filter, isOneBareRow, type Join, join, type Relation } from "../logical/relations.ts";
import { joinThroughDomain } from "./decorrelation/domain.ts";
import { joinWithGroups } from "./decorrelation/empty-groups.ts";
import { lift, liftAsKeys } from "./decorrelation/lift.ts";
import type { Rule } from "./rule.ts";

function byLifting(dependent: Join): Relation | undefined {
  const { type, left, right } = dependent;
  const predicates = dependent.predicates.filter((each) => each.kind !== "constant" || each.value !== true);
  const outer = new Set(correlationOf(dependent));
  const lifted = lift(right, outer);
  if (lifted) return { ...dependent, right: lifted.relation, predicates: [...predicates, ...lifted.predicates] };
  if (right.kind === "unnest" && isOneBareRow(right.input)) {
    if (type === "inner") return filter({ ...right, input: left }, predicates);
    if (type === "left" && predicates.length === 0) return { ...right, input: left, keepsEmpty: true };
  }
  if (type !== "inner") return undefined;
  if (right.kind === "extend" || right.kind === "filter" || right.kind === "unnest") {
    const below = join("inner", left, right.input);
    const input = correlationOf(below).length > 0 ? byLifting(below) : below;
    return input && filter({ ...right, input }, predicates);
  }
  const rows = right.kind === "grouping" && right.keys.length === 0 ? liftAsKeys(right.input, outer) : undefined;
  if (!rows || right.kind !== "grouping") return undefined;
  return filter(joinWithGroups(left, { ...right, input: rows.relation, keys: rows.keys }, rows.predicates), predicates);
}

// Both must meet the outermost subquery first, whose left input depends on nothing and so can be shared.

export const decorrelate: Rule = {
  name: "decorrelate",
  apply: (relation) =>
    relation.kind === "join" && correlationOf(relation).length > 0 ? byLifting(relation) : undefined,
};

export const decorrelateThroughDomain: Rule = {
  name: "decorrelate-through-domain",
  apply: (relation) =>
    relation.kind === "join" && correlationOf(relation).length > 0 ? joinThroughDomain(relation) : undefined,
};
