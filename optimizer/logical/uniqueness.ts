import type { Assumption } from "../catalog.ts";
import type { Column } from "./expressions.ts";
import { equatedColumns } from "./predicates.ts";
import { type Join, outputsOf, type Relation, showsRight } from "./relations.ts";

/** If no two rows agree on all these columns: what that takes for granted of the stored relations. */
export function whyUnique(relation: Relation, columns: ReadonlySet<Column>): Assumption[] | undefined {
  switch (relation.kind) {
    case "scan": {
      const { source } = relation;
      const key = relation.columns.find((column) => columns.has(column) && source.is("unique", column.name));
      return key && [{ object: source.name, attribute: key.name, property: "unique" }];
    }
    case "filter":
    case "extend":
    case "window":
    case "limit":
      return whyUnique(relation.input, columns);
    case "grouping":
      return relation.keys.every((key) => columns.has(key)) ? [] : undefined;
    case "join":
      if (!showsRight(relation.type)) return whyUnique(relation.left, columns);
      if (relation.type === "full") return undefined;
      return (
        whyJoinUnique(relation, "left", columns) ??
        (relation.type === "inner" ? whyJoinUnique(relation, "right", columns) : undefined)
      );
    default:
      return undefined;
  }
}

/** The columns pick one row of that side, and with its columns then one of the other. */
function whyJoinUnique(relation: Join, side: "left" | "right", columns: ReadonlySet<Column>): Assumption[] | undefined {
  const pairs = relation.predicates.map(equatedColumns).filter((pair) => pair !== undefined);
  const withEquals = (known: ReadonlySet<Column>) =>
    new Set([...known, ...pairs.flatMap((pair) => (pair.some((column) => known.has(column)) ? pair : []))]);
  const first = whyUnique(relation[side], relation.type === "inner" ? withEquals(columns) : columns);
  const second =
    first &&
    whyUnique(
      relation[side === "left" ? "right" : "left"],
      withEquals(new Set([...columns, ...outputsOf(relation[side])])),
    );
  return first && second && [...first, ...second];
}
