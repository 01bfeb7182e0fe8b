import { algebra } from "../../core/index.ts";

export const updateAlgebra = algebra({ name: "UpdateRelationAlgebra" });
