import { algebra } from "../../core/index.ts";

export const spatialAlgebra = algebra({ name: "SpatialAlgebra" });
