import { algebra } from "../../core/index.ts";
import { geoidOperators } from "./operators/geoids.ts";
import { measureOperators } from "./operators/measures.ts";
import { geoid } from "./types.ts";

export { eastwards, type Geoid, holdsPlaces, isPlace, type Metric, PLANE, WGS84 } from "./model/geoid.ts";
export { tripLength, unitLength } from "./model/routes.ts";
export { geographic, OUT_OF_RANGE } from "./operators/geographic.ts";
export { geoid };

export const geodesyAlgebra = algebra({
  name: "GeodesyAlgebra",
  requires: ["StandardAlgebra", "SpatialAlgebra", "TemporalAlgebra"],
  types: [geoid],
  operators: [...geoidOperators, ...measureOperators],
});
