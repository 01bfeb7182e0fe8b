import { scalar } from "../../core/index.ts";
import { noResult, num, real } from "../standard/index.ts";

export const numberOperators = [
  scalar({
    name: "sqlremainder",
    help: "The remainder of reals, with the sign of the dividend; undefined for the divisor 0.",
    example: ["sqlremainder(5.5, 2)", "1.5"],
    args: [num, num],
    result: real,
    run: (a, b) => (b === 0 ? noResult() : a % b),
  }),
];
