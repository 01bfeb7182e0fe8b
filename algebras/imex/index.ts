import { algebra } from "../../core/index.ts";

export const imexAlgebra = algebra({ name: "ImExAlgebra" });
