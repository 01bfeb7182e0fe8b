import { algebra } from "../../core/index.ts";
import { accessTo } from "./access.ts";
import { treeOperators, unsortedLoading } from "./operators.ts";
import { parajoin2 } from "./parajoin.ts";
import { spatialJoins } from "./spatial-join.ts";
import { DIMENSIONS, treeConstructor } from "./types.ts";

export const rtreeAlgebra = algebra({
  name: "RTreeAlgebra",
  requires: ["RelationAlgebra", "UpdateRelationAlgebra", "SpatialAlgebra"],
  constructors: DIMENSIONS.map(treeConstructor),
  operators: [...treeOperators, ...spatialJoins, parajoin2],
  indexes: DIMENSIONS.map(accessTo),
  rules: [unsortedLoading],
});
