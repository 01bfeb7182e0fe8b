import { algebra } from "../../core/index.ts";
import { constructionOperators } from "./construction.ts";
import { graphOperators } from "./operators.ts";
import { edge, graph, path, vertex } from "./types.ts";

export const graphAlgebra = algebra({
  name: "GraphAlgebra",
  requires: ["StandardAlgebra", "SpatialAlgebra"],
  types: [vertex, edge, path, graph],
  operators: [...graphOperators, ...constructionOperators],
});
