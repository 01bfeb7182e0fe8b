import { algebra } from "../../core/index.ts";
import { collectionOperators } from "./operators.ts";
import { set, vector } from "./types.ts";

export const collectionAlgebra = algebra({
  name: "CollectionAlgebra",
  requires: ["StandardAlgebra"],
  constructors: [vector, set],
  operators: collectionOperators,
});
