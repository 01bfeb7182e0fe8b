import { algebra } from "../../core/index.ts";
import { conversionOperators } from "./conversions.ts";
import { mappingOperators } from "./mapping.ts";
import { passThroughOperators } from "./pass-through.ts";
import { reductionOperators } from "./reductions.ts";
import { selectionOperators } from "./selection.ts";
import { sourceOperators } from "./sources.ts";

export { balancedFold } from "./balanced-fold.ts";

export const streamAlgebra = algebra({
  name: "StreamAlgebra",
  requires: ["StandardAlgebra"],
  operators: [
    ...sourceOperators,
    ...conversionOperators,
    ...mappingOperators,
    ...reductionOperators,
    ...selectionOperators,
    ...passThroughOperators,
  ],
});
