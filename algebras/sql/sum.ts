import { duration } from "../datetime/index.ts";
import { attributeFold, realSumOf, sumOf } from "../relational/index.ts";
import { longint, num, real } from "../standard/index.ts";

export const sumOperators = [
  attributeFold({
    name: "sqlsum",
    help: "Like sum, but undefined if there is no defined value.",
    example: ["intstream(1, 0) transformstream sqlsum[Elem]", "undefined"],
    accepts: [...num, longint, duration],
    of: (type) => ({ ...sumOf(type, 1), combinedBy: "sqlsum" }),
  }),
  attributeFold({
    name: "sqltotal",
    help: "Like sqlsum, but a real, which cannot overflow.",
    example: ["intstream(1, 4) transformstream sqltotal[Elem]", "10.0"],
    accepts: num,
    result: real,
    of: (type) => ({ ...realSumOf(type, 1), combinedBy: "sqlsum" }),
  }),
];
