import { algebra } from "../../core/index.ts";

export const temporalAlgebra = algebra({ name: "TemporalAlgebra" });
