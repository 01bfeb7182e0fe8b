import { algebra } from "../../core/index.ts";
import { accessOperators } from "./operators/access.ts";
import { boxOperators } from "./operators/boxes.ts";
import { constructionOperators } from "./operators/construction.ts";
import { gapOperators } from "./operators/gaps.ts";
import { liftedOperators } from "./operators/lifted.ts";
import { measureOperators } from "./operators/measures.ts";
import { numberOperators } from "./operators/numbers.ts";
import { periodOperators } from "./operators/periods.ts";
import { restrictionOperators } from "./operators/restriction.ts";
import { unitOperators } from "./operators/units.ts";
import { families, interval, periods } from "./types.ts";

export { everNearerThan } from "./model/encounters.ts";
export { tripThrough } from "./model/fixes.ts";
export { PERIOD, POINT, REAL, standsStill } from "./model/kinds.ts";
export { quadraticZeros } from "./model/numerics.ts";
export { Overlaps } from "./model/overlaps.ts";
export { piecesBetweenGaps } from "./model/periods.ts";
export { extremeOf } from "./model/quantities.ts";
export { box2d, boxDuring, type Fix, isLong, outlineOf, pathsOf, stretchOf, trajectoryOf } from "./model/routes.ts";
export { whereBetween } from "./model/selections.ts";
export { endOf, fromOf, HALF, isClosed, startOf, toOf } from "./model/time.ts";
export { asUnit, constantDuring, Timeline, TimelineBuilder } from "./model/timeline.ts";
export { someUnitNear } from "./model/visits.ts";
export { fixesOf, intervalsOf, periodsOf, tripOf } from "./plain.ts";
export {
  type Family,
  ipoint,
  ireal,
  mpoint,
  mreal,
  ofBool,
  ofInt,
  ofReal,
  ofString,
  periods,
  upoint,
  ureal,
} from "./types.ts";

export const temporalAlgebra = algebra({
  name: "TemporalAlgebra",
  requires: ["StandardAlgebra", "DateTimeAlgebra", "SpatialAlgebra"],
  types: [periods, interval, ...families.flatMap(({ intime, unit, moving }) => [intime, unit, moving])],
  operators: [
    ...periodOperators,
    ...boxOperators,
    ...accessOperators,
    ...restrictionOperators,
    ...measureOperators,
    ...liftedOperators,
    ...constructionOperators,
    ...unitOperators,
    ...numberOperators,
    ...gapOperators,
  ],
});
