// The statements that have no plan of their own. Each is carried out at once.

import type { Node } from "libpg-query";
import { type Outcome, parameters, scanSql, sessionEditor } from "../../core/host.ts";
import { type Context, UserError } from "../../core/index.ts";
import type { Scope } from "../binding/scope.ts";
import { scopeFor } from "../planning.ts";
import { QueryText } from "../syntax.ts";
import { alterTable, truncate } from "./alter-table.ts";
import { createIndex } from "./create-index.ts";
import { createTable, createTableAs } from "./create-table.ts";
import { describe, showTables } from "./describe.ts";
import { drop } from "./drop.ts";
import { rename } from "./rename.ts";
import { transaction } from "./transactions.ts";
import { createView } from "./views.ts";

type Statements = { [N in Node as keyof N]: (statement: N[keyof N], scope: Scope) => Outcome };

const WRITING: Partial<Statements> = {
  CreateStmt: createTable,
  CreateTableAsStmt: createTableAs,
  AlterTableStmt: alterTable,
  RenameStmt: rename,
  TruncateStmt: truncate,
  DropStmt: drop,
  IndexStmt: createIndex,
  ViewStmt: createView,
};

const DESCRIBE = /^\s*(describe|desc)\b/i;
/** Enough of a statement to name it. */
const FIRST_WORDS = /^\s*((?:create|alter|drop)(?:\s+(?:or|replace|temp|temporary|materialized|foreign))*\s+\w+|\w+)/i;

export function runStatement(sql: string, context: Context): Outcome {
  const { code } = scanSql(sql);
  const [describing] = DESCRIBE.exec(code) ?? [];
  if (describing) return describe(" ".repeat(describing.length) + sql.slice(describing.length), context);
  const scope = scopeFor(new QueryText(sql), context);
  const node = scope.text.statement();
  if (context.use(parameters).values?.length && !("CreateTableAsStmt" in node))
    throw new UserError("this statement takes no parameters", { code: "42P02" });
  if ("VariableShowStmt" in node && node.VariableShowStmt.name === "tables") return showTables(context);
  if (context.use(parameters).onlyDescribes) return { command: "" };
  if ("TransactionStmt" in node) return transaction(node.TransactionStmt, scope);
  const [[kind, statement]] = Object.entries(node);
  const run = WRITING[kind as keyof Statements];
  if (!run) return scope.text.refuse(undefined, String(FIRST_WORDS.exec(code)?.[1]).toLowerCase().replace(/\s+/g, " "));
  context.use(sessionEditor).write();
  return run(statement as never, scope);
}
