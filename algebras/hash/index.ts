import { algebra } from "../../core/index.ts";

export const hashAlgebra = algebra({ name: "HashAlgebra" });
