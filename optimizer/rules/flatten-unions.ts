import type { Selection } from "../logical/relations.ts";
import type { Rule } from "./rule.ts";

function flattened({ relation, columns }: Selection): Selection[] {
  if (relation.kind !== "union") return [{ relation, columns }];
  const positions = columns.map((column) => relation.columns.indexOf(column));
  return relation.branches.map((branch) => ({ ...branch, columns: positions.map((at) => branch.columns[at]) }));
}

export const flattenUnions: Rule = {
  name: "flatten-unions",
  apply: (relation) =>
    relation.kind === "union" && relation.branches.some((branch) => branch.relation.kind === "union")
      ? { ...relation, branches: relation.branches.flatMap(flattened) }
      : undefined,
};
