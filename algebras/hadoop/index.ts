import { algebra } from "../../core/index.ts";

export const hadoopAlgebra = algebra({ name: "HadoopAlgebra" });
