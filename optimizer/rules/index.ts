import { type Relation, referencesIn, type Selection, type SharedTable, sharedTablesOf } from "../logical/relations.ts";
import { decorrelate, decorrelateThroughDomain } from "./decorrelate.ts";
import { disjunctiveJoinToUnion } from "./disjunctive-join-to-union.ts";
import { expandQuantifiers } from "./expand-quantifiers.ts";
import { factorDisjunctions } from "./factor-disjunctions.ts";
import { filterAfterMergeJoin } from "./filter-after-merge-join.ts";
import { filterBeforeFailing } from "./filter-before-failing.ts";
import { filterByDisjunctions } from "./filter-by-disjunctions.ts";
import { flattenUnions } from "./flatten-unions.ts";
import { groupBeforeJoin } from "./group-before-join.ts";
import { groupDistinctValues } from "./group-distinct-values.ts";
import { inlineWithTables } from "./inline-with-tables.ts";
import { limitBeforeNumbering } from "./limit-before-numbering.ts";
import { markToSemijoin } from "./mark-to-semijoin.ts";
import { orderJoins } from "./order-joins.ts";
import { outerToInnerJoin } from "./outer-to-inner-join.ts";
import { propagateConstants } from "./propagate-constants.ts";
import { pullUpExtensions } from "./pull-up-extensions.ts";
import { pushJoinConditions } from "./push-join-conditions.ts";
import { pushProjections } from "./push-projections.ts";
import { pushSelections } from "./push-selections.ts";
import { reduceGroupsBySemijoin } from "./reduce-groups-by-semijoin.ts";
import { removeGroupingByKey } from "./remove-grouping-by-key.ts";
import { applyOnce, applyRepeatedly, type Planning, type Rule } from "./rule.ts";
import { simplifyExpressions } from "./simplify-expressions.ts";
import { splitConjunctions } from "./split-conjunctions.ts";

const PUSHING = [
  simplifyExpressions,
  splitConjunctions,
  factorDisjunctions,
  outerToInnerJoin,
  markToSemijoin,
  pushSelections,
  pushJoinConditions,
  flattenUnions,
];
const DECORRELATING = [...PUSHING, decorrelate, decorrelateThroughDomain];
/** These need inputs that do not depend on each other. */
const RESHAPING = [...PUSHING, pullUpExtensions, expandQuantifiers, groupDistinctValues];

const AFTER_ORDERING = [removeGroupingByKey, reduceGroupsBySemijoin, disjunctiveJoinToUnion, filterAfterMergeJoin];

/** Applies the rules, first those that always pay, and then those that go by estimates. */
export function optimize(query: Selection, planning: Planning): Relation {
  let root = query.relation;

  /** To the query and its shared tables, also those that the step itself makes. */
  function everywhere(step: (relation: Relation) => Relation): void {
    const done = new Set<SharedTable>();
    const visit = (relation: Relation): Relation => {
      const changed = step(relation);
      for (const { table } of referencesIn(changed)) {
        if (done.has(table)) continue;
        done.add(table);
        table.relation = visit(table.relation);
      }
      return changed;
    };
    root = visit(root);
  }
  const repeatedly = (rules: readonly Rule[]) => everywhere((relation) => applyRepeatedly(relation, rules, planning));
  const once = (rule: Rule) => everywhere((relation) => applyOnce(relation, rule, planning));
  const project = () => {
    root = pushProjections({ ...query, relation: root }, planning);
  };

  repeatedly([inlineWithTables(root)]);
  repeatedly(PUSHING);
  repeatedly(DECORRELATING);
  project();
  repeatedly(RESHAPING);
  once(filterByDisjunctions);
  once(filterBeforeFailing);
  once(propagateConstants);
  once(limitBeforeNumbering);
  repeatedly(RESHAPING);
  project();

  function byCost(relation: Relation): Relation {
    const ordered = orderJoins(applyOnce(relation, groupBeforeJoin, planning), planning);
    return AFTER_ORDERING.reduce((plan, rule) => applyOnce(plan, rule, planning), ordered);
  }
  for (const table of sharedTablesOf(root)) table.relation = byCost(table.relation);
  root = byCost(root);
  project();
  return root;
}
