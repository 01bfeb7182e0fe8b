import { algebra } from "../../core/index.ts";

export const functionAlgebra = algebra({ name: "FunctionAlgebra" });
