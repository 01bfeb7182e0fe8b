import { algebra } from "../../core/index.ts";
import { bool, int, real, string, text } from "./types.ts";

export { bool, int, real, string, text };

export const standardAlgebra = algebra({ name: "StandardAlgebra", types: [int, real, bool, string, text] });
