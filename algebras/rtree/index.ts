import { algebra } from "../../core/index.ts";
import { parajoin2 } from "./parajoin.ts";
import { spatialJoins } from "./spatial-join.ts";

export const rtreeAlgebra = algebra({
  name: "RTreeAlgebra",
  requires: ["RelationAlgebra", "SpatialAlgebra"],
  operators: [...spatialJoins, parajoin2],
});
