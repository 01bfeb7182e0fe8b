import { algebra } from "../../core/index.ts";
import { rangeOperators } from "./operators.ts";
import { rangeFamilies } from "./types.ts";

export const rangeAlgebra = algebra({
  name: "RangeAlgebra",
  requires: ["StandardAlgebra", "TemporalAlgebra"],
  types: rangeFamilies.map(({ type }) => type),
  operators: rangeOperators,
});
