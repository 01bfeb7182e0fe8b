import type { Column } from "../logical/expressions.ts";
import { asMeasure } from "../logical/nearness.ts";
import { asBound } from "../logical/predicates.ts";
import type { Relation } from "../logical/relations.ts";
import type { Rule } from "./rule.ts";

function isMeasure(column: Column, relation: Relation): boolean {
  if (relation.kind !== "extend") return false;
  const definition = relation.definitions.get(column);
  return definition ? asMeasure(definition) !== undefined : isMeasure(column, relation.input);
}

/** `row_number() over (partition by ... order by distance(...)) <= k` asks for nearest neighbours, as a limit does. */
export const limitBeforeNumbering: Rule = {
  name: "limit-before-numbering",
  apply(relation) {
    if (relation.kind !== "filter" || relation.input.kind !== "window") return undefined;
    const { input, partition, order, functions } = relation.input;
    if (functions.some(({ operator }) => operator !== "row_number")) return undefined;
    if (partition.length === 0 || order.length === 0 || !isMeasure(order[0].column, input)) return undefined;
    const limits = relation.predicates.flatMap((predicate) => {
      const { subject, comparison = "", limit } = asBound(predicate) ?? {};
      const isBounded = ["<", "<=", "="].includes(comparison) && functions.some(({ column }) => column === subject);
      return isBounded && limit?.kind === "constant" && limit.type === "int" && Number(limit.value) > 0
        ? Number(limit.value)
        : [];
    });
    if (limits.length === 0) return undefined;
    const first = { kind: "limit", input, partition, order, offset: 0, count: Math.min(...limits) } as const;
    return { ...relation, input: { ...relation.input, input: first } };
  },
};
