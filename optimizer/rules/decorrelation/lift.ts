// The cheap way to decorrelate: the predicates that use the outer query become the join's.

import {
  type Column,
  type Expression,
  isForm,
  isVolatile,
  newColumn,
  split,
  test,
  usesAny,
  usesOnly,
} from "../../logical/expressions.ts";
import { mayFail } from "../../logical/failure.ts";
import { expressionsOf, extend, filter, outerColumnsOf, outputsOf, type Relation } from "../../logical/relations.ts";

/** A relation that does not use the outer columns, and predicates that together with it give the original. */
export interface Lifted {
  readonly relation: Relation;
  readonly predicates: readonly Expression[];
}

export function lift(relation: Relation, outer: ReadonlySet<Column>): Lifted | undefined {
  const isCorrelated = (part: Relation) => outerColumnsOf(part).some((column) => outer.has(column));
  const usesOuter = (expression: Expression) => usesAny(expression, outer);
  // The lifted predicates may be the guards of one that can fail, which then goes with them.
  const mustGo = (expression: Expression) => usesOuter(expression) || mayFail(expression);
  if (!isCorrelated(relation)) return { relation, predicates: [] };
  if (expressionsOf(relation).some(isVolatile)) return undefined;
  switch (relation.kind) {
    case "filter": {
      const input = lift(relation.input, outer);
      const [lifted, staying] = split(relation.predicates, mustGo);
      return input && { relation: filter(input.relation, staying), predicates: [...input.predicates, ...lifted] };
    }
    case "extend":
    case "unnest":
    case "repeat": {
      const input = expressionsOf(relation).some(mustGo) ? undefined : lift(relation.input, outer);
      return input && { ...input, relation: { ...relation, input: input.relation } };
    }
    case "join": {
      const usesOuterItself = isCorrelated(relation.right) || expressionsOf(relation).some(mustGo);
      if (relation.type === "full" || (relation.type !== "inner" && usesOuterItself)) return undefined;
      const [left, right] = [lift(relation.left, outer), lift(relation.right, outer)];
      if (!left || !right) return undefined;
      const [lifted, predicates] = split(relation.predicates, mustGo);
      return {
        relation: { ...relation, left: left.relation, right: right.relation, predicates },
        predicates: [...left.predicates, ...right.predicates, ...lifted],
      };
    }
    case "grouping": {
      const input = relation.keys.length > 0 ? liftAsKeys(relation.input, outer) : undefined;
      return (
        input && {
          ...input,
          relation: { ...relation, input: input.relation, keys: [...new Set([...relation.keys, ...input.keys])] },
        }
      );
    }
    case "window":
    case "limit": {
      const input = liftAsKeys(relation.input, outer);
      return (
        input && {
          ...input,
          relation: { ...relation, input: input.relation, partition: [...relation.partition, ...input.keys] },
        }
      );
    }
    default:
      return undefined;
  }
}

/** For an operator on whole groups: each predicate must pick groups, by equating a key with an outer value. */
export function liftAsKeys(relation: Relation, outer: ReadonlySet<Column>): (Lifted & { keys: Column[] }) | undefined {
  const lifted = lift(relation, outer);
  if (!lifted) return undefined;
  const own = outputsOf(lifted.relation);
  const keys = new Set<Column>();
  const definitions = new Map<Column, Expression>();
  const predicates: Expression[] = [];
  for (const predicate of lifted.predicates) {
    if (!usesAny(predicate, own)) predicates.push(predicate);
    else {
      if (!isForm(predicate, "=", "same")) return undefined;
      const [inner, other] = usesAny(predicate.args[0], own) ? predicate.args : predicate.args.toReversed();
      if (!usesOnly(inner, own) || usesAny(other, own)) return undefined;
      const key = inner.kind === "column" ? inner : newColumn("Key", inner.type);
      if (key !== inner) definitions.set(key, inner);
      keys.add(key);
      predicates.push(test(predicate.name, key, other));
    }
  }
  return { relation: extend(lifted.relation, definitions), predicates, keys: [...keys] };
}
