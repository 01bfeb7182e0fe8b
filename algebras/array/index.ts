import { algebra, unwrap } from "../../core/index.ts";
import { arrayOperators } from "./operators.ts";
import { relationOperators } from "./relations.ts";
import { array } from "./type.ts";

export const arrayAlgebra = algebra({
  name: "ArrayAlgebra",
  requires: ["StandardAlgebra", "RelationAlgebra"],
  constructors: [array],
  typeOperators: [
    {
      name: "ELEMENT",
      help: "the element type of the first argument, an array",
      resolve: ([first]) => unwrap(first, array.name),
    },
  ],
  operators: [...arrayOperators, ...relationOperators],
});
