// Insert, update and delete. Each is a query that ends in an operator which changes the table.

import type { Node } from "libpg-query";
import type { Scope } from "../binding/scope.ts";
import { planCopyFrom } from "../copy/from-file.ts";
import { planCopyTo } from "../copy/to-file.ts";
import type { PlannedSql } from "../planning.ts";
import { describeNode } from "../syntax.ts";
import { planInsert } from "./insert.ts";
import { planDelete, planUpdate } from "./update.ts";

export function planChange(node: Node, scope: Scope): PlannedSql {
  if ("InsertStmt" in node) return { ...planInsert(node.InsertStmt, scope), command: "INSERT" };
  if ("UpdateStmt" in node) return { ...planUpdate(node.UpdateStmt, scope), command: "UPDATE" };
  if ("DeleteStmt" in node) return { ...planDelete(node.DeleteStmt, scope), command: "DELETE" };
  if ("CopyStmt" in node)
    return { ...(node.CopyStmt.is_from ? planCopyFrom : planCopyTo)(node.CopyStmt, scope), command: "COPY" };
  return scope.text.refuse(undefined, describeNode(node));
}
