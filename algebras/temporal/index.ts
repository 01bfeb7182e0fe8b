import { algebra } from "../../core/index.ts";
import { accessOperators } from "./operators/access.ts";
import { boxOperators } from "./operators/boxes.ts";
import { constructionOperators } from "./operators/construction.ts";
import { liftedOperators } from "./operators/lifted.ts";
import { measureOperators } from "./operators/measures.ts";
import { periodOperators } from "./operators/periods.ts";
import { restrictionOperators } from "./operators/restriction.ts";
import { families, periods } from "./types.ts";

export { tripThrough } from "./model/fixes.ts";
export { POINT, standsStill } from "./model/kinds.ts";
export { Overlaps } from "./model/overlaps.ts";
export { piecesBetweenGaps } from "./model/periods.ts";
export { box2d, type Fix, pathsOf } from "./model/routes.ts";
export { endOf, fromOf, HALF, isClosed, startOf, toOf } from "./model/time.ts";
export { Timeline, TimelineBuilder } from "./model/timeline.ts";
export { ipoint, mpoint, upoint } from "./types.ts";

export const temporalAlgebra = algebra({
  name: "TemporalAlgebra",
  requires: ["StandardAlgebra", "DateTimeAlgebra", "SpatialAlgebra"],
  types: [periods, ...families.flatMap(({ intime, unit, moving }) => [intime, unit, moving])],
  operators: [
    ...periodOperators,
    ...boxOperators,
    ...accessOperators,
    ...restrictionOperators,
    ...measureOperators,
    ...liftedOperators,
    ...constructionOperators,
  ],
});
