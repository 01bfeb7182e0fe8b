import { algebra } from "../../core/index.ts";
import { angleOperators } from "./operators/angles.ts";
import { geoidBuffer } from "./operators/buffers.ts";
import { geoidOperators } from "./operators/geoids.ts";
import { measureOperators } from "./operators/measures.ts";
import { projectionOperators } from "./operators/projections.ts";
import { geoid } from "./types.ts";

export { directionOf, headingOf } from "./model/angles.ts";
export { alongArc, arcLength, FLAT_WAY, footOnArc } from "./model/arcs.ts";
export {
  eastwards,
  Geoid,
  geoidNamed,
  holdsPlaces,
  isPlace,
  type Metric,
  PLANE,
  RADIANS,
  WGS84,
} from "./model/geoid.ts";
export { distanceOfTrees, geoArea, geoDistance, geoHolds, geoLength, outlineOn, pathLength } from "./model/outline.ts";
export {
  type Approach,
  leastDistance,
  nearestApproach,
  positionAt,
  tripLength,
  unitDuration,
  unitLength,
} from "./model/routes.ts";
export { bufferOn } from "./operators/buffers.ts";
export { geographic, OUT_OF_RANGE } from "./operators/geographic.ts";
export { distanceOn } from "./operators/measures.ts";
export { eitherWay, withOptions } from "./operators/options.ts";
export { transformed } from "./operators/projections.ts";
export { geoid };

export const geodesyAlgebra = algebra({
  name: "GeodesyAlgebra",
  requires: ["StandardAlgebra", "DateTimeAlgebra", "SpatialAlgebra", "TemporalAlgebra"],
  types: [geoid],
  operators: [...geoidOperators, ...measureOperators, ...angleOperators, ...projectionOperators, geoidBuffer],
});
