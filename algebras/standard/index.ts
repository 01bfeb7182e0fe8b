import { algebra } from "../../core/index.ts";
import { typeOperators } from "./type-operators.ts";
import { bool, int, real, string, text } from "./types.ts";

export { bool, int, real, string, text };

export const standardAlgebra = algebra({
  name: "StandardAlgebra",
  typeOperators,
  types: [int, real, bool, string, text],
});
