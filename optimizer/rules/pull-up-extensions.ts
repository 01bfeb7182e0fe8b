import { isVolatile, substitute } from "../logical/expressions.ts";
import { expressionsOf, extend, mapExpressions } from "../logical/relations.ts";
import { mayInline } from "./push-selections.ts";
import type { Rule } from "./rule.ts";

/** Computes columns after a join instead of before, so that the joins of a subquery can be ordered with the others. */
export const pullUpExtensions: Rule = {
  name: "pull-up-extensions",
  apply(relation) {
    if (relation.kind !== "join" || relation.type === "full") return undefined;
    for (const side of relation.type === "inner" ? (["left", "right"] as const) : (["left"] as const)) {
      const extension = relation[side];
      if (extension.kind !== "extend" || expressionsOf(extension).some(isVolatile)) continue;
      const { input, definitions } = extension;
      const isAlias = expressionsOf(extension).every(({ kind }) => kind === "column");
      let below = input;
      while (below.kind === "extend" || below.kind === "filter") below = below.input;
      if (below.kind !== "join" && !isAlias) continue;
      if (!expressionsOf(relation).every((used) => mayInline(used, substitute(used, definitions)))) continue;
      return extend(
        mapExpressions({ ...relation, [side]: input }, (used) => substitute(used, definitions)),
        definitions,
      );
    }
    return undefined;
  },
};
