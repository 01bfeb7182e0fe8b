import { algebra } from "../../core/index.ts";

export const textAlgebra = algebra({ name: "FTextAlgebra" });
