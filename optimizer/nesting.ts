import type { SelectStmt } from "libpg-query";

/** The nodes that are no level of their own: leaves, and wrappers of what is one. */
const FLAT = new Set([
  "A_Const",
  "A_Star",
  "CaseWhen",
  "ColumnRef",
  "List",
  "RangeVar",
  "ResTarget",
  "SortBy",
  "String",
]);

/** Whether the set operation only adds a branch to its left part, as in `a union b union c`. */
export function continuesUnion({ op, all, larg }: SelectStmt): boolean {
  if (op !== "SETOP_UNION" || larg?.op !== op || (all && !larg.all)) return false;
  return !(larg.sortClause || larg.limitCount || larg.limitOffset || larg.withClause || larg.lockingClause);
}

/** A part of the tree that lies more than that many levels deep. It uses no recursion, which such a tree would overflow. */
export function partDeeperThan(limit: number, root: object): object | undefined {
  const open: [part: object, depth: number][] = [[root, 0]];
  for (let next = open.pop(); next; next = open.pop()) {
    const [part, depth] = next;
    if (depth > limit) return part;
    for (const [key, child] of Object.entries(part)) {
      if (typeof child !== "object" || child === null) continue;
      const isBranch = key === "larg" && "op" in part && !continuesUnion(part as SelectStmt);
      const isLevel = isBranch || (/^[A-Z]/.test(key) && !FLAT.has(key));
      // Each table of `from` is one more join.
      open.push([child, depth + (key === "fromClause" ? child.length - 1 : Number(isLevel))]);
    }
  }
  return undefined;
}
