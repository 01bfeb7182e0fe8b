import { type Expression, isVolatile, substitute, usesAny } from "../logical/expressions.ts";
import { mayFail } from "../logical/failure.ts";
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
      if (below.kind !== "join" && !isAlias && !expressionsOf(extension).some(mayFail)) continue;
      // What may fail has to stay above the joins that pick its rows.
      const failing = new Set([...definitions].flatMap(([column, value]) => (mayFail(value) ? [column] : [])));
      const fits = (used: Expression) => !usesAny(used, failing) && mayInline(used, substitute(used, definitions));
      if (!expressionsOf(relation).every(fits)) continue;
      return extend(
        mapExpressions({ ...relation, [side]: input }, (used) => substitute(used, definitions)),
        definitions,
      );
    }
    return undefined;
  },
};
