import { algebra } from "../../core/index.ts";
import { aggrType, foldOperators } from "./aggregates/folds.ts";
import { statisticsOperators } from "./aggregates/statistics.ts";
import { bloom } from "./bloom/bloom-filter.ts";
import { bloomOperators } from "./bloom/operators.ts";
import { duplicateOperators } from "./grouping/duplicates.ts";
import { groupbyOperators } from "./grouping/groupby.ts";
import { groupby2 } from "./grouping/groupby2.ts";
import { twoPhaseOperators } from "./grouping/two-phases.ts";
import { hashJoinOperators } from "./joins/hash-operators.ts";
import { orderedJoinOperators } from "./joins/ordered-operators.ts";
import { joinRules } from "./joins/rules.ts";
import { attributeOperators } from "./reshaping/attributes.ts";
import { extendOperators } from "./reshaping/extend.ts";
import { extendStreamOperators } from "./reshaping/extend-stream.ts";
import { fieldOperators } from "./reshaping/fields.ts";
import { runningOperators } from "./reshaping/running.ts";
import { skipBlocks } from "./rules/block-skipping.ts";
import { extendInGrouping } from "./rules/extend-in-grouping.ts";
import { fusionRules } from "./rules/fusion.ts";
import { hashAggregation } from "./rules/hash-aggregation.ts";
import { filterOperators } from "./selecting/filters.ts";
import { positionOperators } from "./selecting/positions.ts";
import { setOperators } from "./sets/operators.ts";
import { sortingOperators, sortingRules } from "./sorting/operators.ts";
import { choosingOperators } from "./tables/choosing.ts";
import { idOperators } from "./tables/id-operators.ts";
import { samplingOperators } from "./tables/sampling.ts";
import { scanningOperators } from "./tables/scanning.ts";
import { rel, tid, trel } from "./tables/types.ts";
import { windowOperators } from "./windows/operator.ts";

export { attributeFold } from "./aggregates/attribute-fold.ts";
export { realSumOf, sumOf } from "./aggregates/sums.ts";
export { RunFinder } from "./grouping/runs.ts";
export { gallop } from "./joins/equal-runs.ts";
export { bindSearchJoin, PARTNER_JOINS, partnerJoinHeading } from "./joins/hash-operators.ts";
export { EXAMPLE_INPUTS, inputsOf, keyPair, pairSchema } from "./joins/inputs.ts";
export { rowsEqualTo, type SortedInput } from "./joins/merge-join.ts";
export { blockSkipping } from "./rules/block-skipping.ts";
export { asSorting } from "./rules/steps.ts";
export { ignoreTuning } from "./sorting/operators.ts";
export { TOWNS } from "./tables/examples.ts";
export { type HasOrigin, type IndexInput, type IndexOrigin, indexInput, isCurrent } from "./tables/indexing.ts";
export { rangesIn } from "./tables/scanning.ts";
export {
  fetchFor,
  idsOf,
  numbersOf,
  TID,
  tidAttribute,
  tuplesWithIds,
  withFetched,
  withoutRepeats,
} from "./tables/tuple-ids.ts";
export { tid };

export const relationalAlgebra = algebra({
  name: "RelationAlgebra",
  requires: ["StandardAlgebra", "StreamAlgebra"],
  types: [bloom, tid],
  constructors: [rel, trel],
  typeOperators: [aggrType],
  operators: [
    ...scanningOperators,
    ...samplingOperators,
    ...choosingOperators,
    ...idOperators,
    ...filterOperators,
    ...positionOperators,
    ...attributeOperators,
    ...extendOperators,
    ...extendStreamOperators,
    ...runningOperators,
    ...fieldOperators,
    ...statisticsOperators,
    ...foldOperators,
    ...groupbyOperators,
    groupby2,
    ...twoPhaseOperators,
    ...windowOperators,
    ...duplicateOperators,
    ...sortingOperators,
    ...hashJoinOperators,
    ...orderedJoinOperators,
    ...setOperators,
    ...bloomOperators,
  ],
  rules: [...fusionRules, skipBlocks, hashAggregation, extendInGrouping, ...sortingRules, ...joinRules],
});
