import { algebra } from "../../core/index.ts";

export const datetimeAlgebra = algebra({ name: "DateTimeAlgebra" });
