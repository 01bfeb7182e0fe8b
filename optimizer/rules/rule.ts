import type { Context } from "../../core/index.ts";
import type { Assumption } from "../catalog.ts";
import type { Estimator } from "../costs/estimates.ts";
import { mapInputs, type Relation } from "../logical/relations.ts";

/** What the rules and the planner share while they work on one query. */
export interface Planning {
  readonly context: Context;
  readonly estimator: Estimator;
  /** The names of the rules that have changed the query. */
  readonly applied: Set<string>;
  readonly assumptions: Assumption[];
}

/** Replaces an operator by a relation with the same rows, and at least its columns. */
export interface Rule {
  readonly name: string;
  /** Gives undefined where it does not apply. */
  apply(relation: Relation, planning: Planning): Relation | undefined;
}

function attempt(rule: Rule, relation: Relation, planning: Planning): Relation | undefined {
  planning.context.checkCancelled();
  const result = rule.apply(relation, planning);
  if (result) planning.applied.add(rule.name);
  return result;
}

/** From the top, until none applies anywhere. An earlier rule goes first. */
export function applyRepeatedly(root: Relation, rules: readonly Rule[], planning: Planning): Relation {
  const settled = new Set<Relation>();
  function settle(start: Relation): Relation {
    let relation = start;
    while (!settled.has(relation)) {
      let next: Relation | undefined;
      for (const rule of rules) next ??= attempt(rule, relation, planning);
      next ??= mapInputs(relation, settle);
      if (next === relation) settled.add(relation);
      relation = next;
    }
    return relation;
  }
  return settle(root);
}

/** Once to each operator, from the leaves up. */
export function applyOnce(root: Relation, rule: Rule, planning: Planning): Relation {
  const relation = mapInputs(root, (input) => applyOnce(input, rule, planning));
  return attempt(rule, relation, planning) ?? relation;
}
