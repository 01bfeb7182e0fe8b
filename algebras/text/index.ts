import { algebra } from "../../core/index.ts";
import { comparingOperators } from "./comparing.ts";
import { conversionOperators } from "./conversions.ts";
import { editingOperators } from "./editing.ts";
import { inspectingOperators } from "./inspecting.ts";
import { reflectionOperators } from "./reflection.ts";
import { regexOperators, regexTypes } from "./regex/operators.ts";
import { searchingOperators } from "./searching.ts";
import { splittingOperators } from "./splitting.ts";

export { countCharacters, hasSurrogates, offsetAfter, positionAt } from "./code-points.ts";
export { checkLength } from "./shapes.ts";

export const textAlgebra = algebra({
  name: "FTextAlgebra",
  requires: ["StandardAlgebra"],
  types: regexTypes,
  operators: [
    ...comparingOperators,
    ...searchingOperators,
    ...editingOperators,
    ...conversionOperators,
    ...splittingOperators,
    ...regexOperators,
    ...reflectionOperators,
    ...inspectingOperators,
  ],
});
