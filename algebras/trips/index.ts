import { algebra } from "../../core/index.ts";
import { cleaningOperators } from "./operators/cleaning.ts";
import { makingOperators } from "./operators/making.ts";
import { motionOperators } from "./operators/motion.ts";
import { nearnessOperators } from "./operators/nearness.ts";
import { stopOperators } from "./operators/stops.ts";
import { timingOperators } from "./operators/timing.ts";
import { fixes } from "./types.ts";

export { nearestPass } from "./model/passing.ts";

export const tripAlgebra = algebra({
  name: "TripAlgebra",
  requires: ["StandardAlgebra", "DateTimeAlgebra", "SpatialAlgebra", "TemporalAlgebra", "GeodesyAlgebra"],
  types: [fixes],
  operators: [
    ...makingOperators,
    ...cleaningOperators,
    ...stopOperators,
    ...motionOperators,
    ...timingOperators,
    ...nearnessOperators,
  ],
});
