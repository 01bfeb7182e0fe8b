import {
  type Column,
  columnsOf,
  type Expression,
  isVolatile,
  split,
  usesAny,
  usesOnly,
} from "../logical/expressions.ts";
import { mayFail } from "../logical/failure.ts";
import { inTwoSteps } from "../logical/partial-aggregates.ts";
import {
  expressionsOf,
  extend,
  filter,
  type Grouping,
  grouping,
  join,
  outputsOf,
  type Relation,
} from "../logical/relations.ts";
import { orderJoins } from "./order-joins.ts";
import { withoutGrouping } from "./remove-grouping-by-key.ts";
import type { Planning, Rule } from "./rule.ts";

/** The gain is a matter of estimates, so a small one is not worth a second grouping. */
const REQUIRED_COST = 0.8;

/** The input of a grouping as the part that its arguments come from, and what is joined with that. */
interface Parts {
  readonly facts: Relation;
  readonly predicates: readonly Expression[];
  joinRest(facts: Relation): Relation;
}

function innerJoinsOf(relation: Relation): { inputs: Relation[]; predicates: Expression[] } {
  if (relation.kind !== "join" || relation.type !== "inner" || relation.predicates.some(mayFail))
    return { inputs: [relation], predicates: [] };
  const [left, right] = [relation.left, relation.right].map(innerJoinsOf);
  return {
    inputs: [...left.inputs, ...right.inputs],
    predicates: [...left.predicates, ...right.predicates, ...relation.predicates],
  };
}

const product = (inputs: readonly Relation[]): Relation => inputs.reduce((left, right) => join("inner", left, right));

function partsOfInnerJoins(relation: Relation, keys: readonly Column[], used: readonly Column[]): Parts | undefined {
  const { inputs, predicates } = innerJoinsOf(relation);
  const has = (input: Relation, columns: readonly Column[]) => columns.some((column) => outputsOf(input).has(column));
  const largest = inputs
    .filter((input) => (used.length > 0 ? has(input, used) : !has(input, keys)))
    .slice(0, used.length || 1);
  // Joins that add no key come first. The loop also visits the inputs that it adds.
  const early = new Set(largest);
  for (const member of early) {
    const linked = predicates.filter((predicate) => usesAny(predicate, outputsOf(member))).flatMap(columnsOf);
    for (const input of inputs) if (has(input, linked) && !has(input, keys)) early.add(input);
  }
  const late = inputs.filter((input) => !early.has(input));
  if (early.size === 0 || late.length === 0) return undefined;
  const facts = product([...early]);
  const [inside, across] = split(predicates, (predicate) => usesOnly(predicate, outputsOf(facts)));
  return {
    facts: filter(facts, inside),
    predicates: across,
    joinRest: (groups) => filter(product([groups, ...late]), across),
  };
}

function groupedEarly({ input, keys, aggregates }: Grouping, planning: Planning): Relation | undefined {
  const [joins, definitions] =
    input.kind === "extend" ? [input.input, input.definitions] : [input, new Map<Column, Expression>()];
  if (joins.kind !== "join" || keys.length === 0 || aggregates.length === 0) return undefined;
  const steps = inTwoSteps(aggregates, input, planning);
  if (!steps) return undefined;
  const args = aggregates.flatMap(({ argument }) => argument ?? []);
  const sourcesOf = (columns: readonly Column[]) =>
    columns.flatMap((column) => columnsOf(definitions.get(column) ?? column));
  const only = (columns: readonly Column[]) => [...definitions].filter(([column]) => columns.includes(column));

  let parts: Parts | undefined;
  if (joins.type === "inner") parts = partsOfInnerJoins(joins, sourcesOf(keys), sourcesOf(args));
  // A row without a partner must add nothing, which holds for the right input's own columns.
  else if (
    joins.type === "left" &&
    aggregates.every(({ argument }) => argument && outputsOf(joins.right).has(argument))
  ) {
    parts = { facts: joins.right, predicates: joins.predicates, joinRest: (right) => ({ ...joins, right }) };
  }
  if (!parts || [...expressionsOf(input), ...parts.predicates].some((each) => isVolatile(each) || mayFail(each)))
    return undefined;
  const { facts } = parts;
  const earlyKeys = [...parts.predicates.flatMap(columnsOf), ...sourcesOf(keys)].filter((column) =>
    outputsOf(facts).has(column),
  );
  if (earlyKeys.length === 0) return undefined;
  const joined = parts.joinRest(grouping(extend(facts, only(args)), earlyKeys, steps.partial));
  return extend(grouping(extend(joined, only(keys)), keys, steps.final), steps.results);
}

/** Aggregates as far as possible before the joins that only add what is grouped by, where that is cheaper. */
export const groupBeforeJoin: Rule = {
  name: "group-before-join",
  apply(relation, planning) {
    const early = relation.kind === "grouping" ? groupedEarly(relation, planning) : undefined;
    if (!early) return undefined;
    const { estimator } = planning;
    const ordered = (plan: Relation) => orderJoins(plan, { ...planning, applied: new Set() });
    const costOf = (plan: Relation): number => {
      if (plan.kind === "extend") return costOf(plan.input);
      return estimator.work((plan.kind === "grouping" && withoutGrouping(plan)?.relation) || plan);
    };
    const late = ordered(relation) as Grouping;
    const budget = costOf(late) * REQUIRED_COST;
    return estimator.work(late.input) / 4 < estimator.work(late) - estimator.work(late.input) &&
      costOf(ordered(early)) < budget
      ? early
      : undefined;
  },
};
