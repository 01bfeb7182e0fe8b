import { algebra } from "../../core/index.ts";

export const rtreeAlgebra = algebra({ name: "RTreeAlgebra" });
