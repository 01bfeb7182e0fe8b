import { algebra } from "../../core/index.ts";
import { arithmeticOperators } from "./arithmetic.ts";
import { comparisonOperators } from "./comparisons.ts";
import { conversionOperators } from "./conversions.ts";
import { generatorOperators } from "./generators.ts";
import { logicOperators } from "./logic.ts";
import { longint } from "./longint.ts";
import { mathOperators } from "./math.ts";
import { rational } from "./rational.ts";
import { typeOperators } from "./type-operators.ts";
import { bool, chars, int, num, real, string, text } from "./types.ts";

export { comparisonExample, comparisons } from "./comparisons.ts";
export { Random, randomness } from "./generators.ts";
export { checkedLongint } from "./longint.ts";
export { bitwiseAnd } from "./math.ts";
export { parseInteger, parseReal } from "./number-text.ts";
export { checkedInt, intOrUndefined, noResult } from "./outcomes.ts";
export { bool, chars, int, longint, num, rational, real, string, text };

export const standardAlgebra = algebra({
  name: "StandardAlgebra",
  typeOperators,
  types: [int, real, bool, string, text, longint, rational],
  operators: [
    ...arithmeticOperators,
    ...comparisonOperators,
    ...logicOperators,
    ...mathOperators,
    ...conversionOperators,
    ...generatorOperators,
  ],
});
