import { algebra } from "../../core/index.ts";
import { nearnessRule } from "./declared.ts";
import { nearJoins } from "./near-joins.ts";
import { nearestJoins } from "./nearest-join.ts";
import { predicates } from "./predicates.ts";
import { spaceParts } from "./space-parts.ts";

export { proximityOf } from "./declared.ts";

export const proximityAlgebra = algebra({
  name: "ProximityAlgebra",
  requires: ["RelationAlgebra", "SpatialAlgebra", "TemporalAlgebra", "GeodesyAlgebra", "TripAlgebra"],
  operators: [...predicates, ...nearJoins, ...nearestJoins, ...spaceParts],
  rules: [nearnessRule],
});
