import { algebra } from "../../core/index.ts";
import { bindingOperators, sequenceTypeOperators } from "./binding.ts";
import { whiledo } from "./whiledo.ts";

export const functionAlgebra = algebra({
  name: "FunctionAlgebra",
  requires: ["StandardAlgebra"],
  typeOperators: sequenceTypeOperators,
  operators: [...bindingOperators, whiledo],
});
