import { algebra } from "../../core/index.ts";
import { conversionOperators } from "./conversions.ts";
import { sourceOperators } from "./sources.ts";

export const streamAlgebra = algebra({
  name: "StreamAlgebra",
  requires: ["StandardAlgebra"],
  operators: [...sourceOperators, ...conversionOperators],
});
