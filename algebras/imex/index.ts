import { algebra } from "../../core/index.ts";
import { csvexport } from "./csv/export.ts";
import { csvimport } from "./csv/import.ts";

export { csvQuoter, guardFormula } from "./csv/export.ts";

export const imexAlgebra = algebra({
  name: "ImExAlgebra",
  requires: ["StandardAlgebra"],
  operators: [csvimport, csvexport],
});
