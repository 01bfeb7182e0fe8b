import { algebra } from "../../core/index.ts";
import { conversions } from "./conversions.ts";
import { derived } from "./derived.ts";
import { geographies } from "./geographies.ts";
import { making } from "./making.ts";
import { measures } from "./measures.ts";
import { parts } from "./parts.ts";
import { predicates } from "./predicates.ts";

export { SPHERE } from "./geographies.ts";

export const postgisAlgebra = algebra({
  name: "PostGISAlgebra",
  requires: ["StandardAlgebra", "SpatialAlgebra", "TemporalAlgebra", "GeodesyAlgebra"],
  operators: [...conversions, ...making, ...parts, ...predicates, ...measures, ...derived, ...geographies],
});
