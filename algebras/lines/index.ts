import { algebra } from "../../core/index.ts";
import { directedOperators } from "./directed.ts";
import { lineOperators } from "./operators.ts";

export const lineAlgebra = algebra({
  name: "LineAlgebra",
  requires: ["StandardAlgebra", "SpatialAlgebra"],
  operators: [...lineOperators, ...directedOperators],
});
