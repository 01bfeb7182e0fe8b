import { algebra } from "../../core/index.ts";

export const btreeAlgebra = algebra({ name: "BTreeAlgebra" });
