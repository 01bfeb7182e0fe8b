import { algebra } from "../../core/index.ts";
import { makingOperators } from "./operators/making.ts";
import { fixes } from "./types.ts";

export const tripAlgebra = algebra({
  name: "TripAlgebra",
  requires: ["StandardAlgebra", "DateTimeAlgebra", "SpatialAlgebra", "TemporalAlgebra", "GeodesyAlgebra"],
  types: [fixes],
  operators: [...makingOperators],
});
