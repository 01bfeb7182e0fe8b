import { algebra } from "../../core/index.ts";
import { aggrType, foldOperators } from "./aggregates/folds.ts";
import { statisticsOperators } from "./aggregates/statistics.ts";
import { duplicateOperators } from "./grouping/duplicates.ts";
import { groupbyOperators } from "./grouping/groupby.ts";
import { groupby2 } from "./grouping/groupby2.ts";
import { attributeOperators } from "./reshaping/attributes.ts";
import { extendOperators } from "./reshaping/extend.ts";
import { extendStreamOperators } from "./reshaping/extend-stream.ts";
import { fieldOperators } from "./reshaping/fields.ts";
import { runningOperators } from "./reshaping/running.ts";
import { fusionRules } from "./rules/fusion.ts";
import { hashAggregation } from "./rules/hash-aggregation.ts";
import { filterOperators } from "./selecting/filters.ts";
import { positionOperators } from "./selecting/positions.ts";

export const relationalAlgebra = algebra({
  name: "RelationAlgebra",
  requires: ["StandardAlgebra", "StreamAlgebra"],
  typeOperators: [aggrType],
  operators: [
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
    ...duplicateOperators,
  ],
  rules: [...fusionRules, hashAggregation],
});
