import { algebra } from "../../core/index.ts";

export const relationalAlgebra = algebra({ name: "RelationAlgebra" });
