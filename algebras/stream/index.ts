import { algebra } from "../../core/index.ts";

export const streamAlgebra = algebra({ name: "StreamAlgebra" });
