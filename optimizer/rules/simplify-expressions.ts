import { mapExpressions } from "../logical/relations.ts";
import { simplify } from "../logical/simplify.ts";
import type { Rule } from "./rule.ts";

export const simplifyExpressions: Rule = {
  name: "simplify-expressions",
  apply(relation, { context }) {
    const simpler = mapExpressions(relation, (expression) => simplify(expression, context));
    return simpler === relation ? undefined : simpler;
  },
};
