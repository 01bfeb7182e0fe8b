import { algebra } from "../../core/index.ts";
import { drivingOperators } from "./driving.ts";
import { settingOperators } from "./settings.ts";
import { tripOperators } from "./trip-operators.ts";

export const simulationAlgebra = algebra({
  name: "SimulationAlgebra",
  requires: ["StandardAlgebra", "DateTimeAlgebra", "SpatialAlgebra", "TemporalAlgebra", "RandomAlgebra"],
  operators: [...settingOperators, ...drivingOperators, ...tripOperators],
});
