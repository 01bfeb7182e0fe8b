import { algebra } from "../../core/index.ts";
import { keyed } from "./keyed.ts";
import { generatorOperators } from "./operators.ts";

export { binomial, exponential } from "./distributions.ts";
export { setting } from "./stateful.ts";
export { Twister } from "./twister.ts";

export const randomAlgebra = algebra({
  name: "RandomAlgebra",
  requires: ["StandardAlgebra"],
  operators: [...generatorOperators, keyed],
});
