import type { Node, TransactionStmt } from "libpg-query";
import { type Outcome, sessionEditor } from "../../core/host.ts";
import type { Scope } from "../binding/scope.ts";

/** Each command sees what was committed before it began. What promises more than that is refused. */
function checkMode(option: Node, { text }: Scope): void {
  const { defname, arg, location } = "DefElem" in option ? option.DefElem : {};
  const { sval, ival } = arg && "A_Const" in arg ? arg.A_Const : {};
  if (defname === "transaction_read_only" && ival?.ival) text.refuse(location, "a read-only transaction");
  if (defname === "transaction_isolation" && !sval?.sval?.startsWith("read "))
    text.refuse(location, `the isolation level ${sval?.sval}`, "transactions are read committed");
}

/** As in PostgreSQL, a `begin` too many or a `commit` without one is worth only a warning. */
export function transaction(
  { kind = "TRANS_STMT_BEGIN", options = [], chain }: TransactionStmt,
  scope: Scope,
): Outcome {
  const { context, text } = scope;
  const editor = context.use(sessionEditor);
  const word = kind.replace("TRANS_STMT_", "");
  if (/SAVEPOINT|RELEASE|ROLLBACK_TO/.test(word))
    text.refuse(undefined, "a savepoint", "a failed command undoes only itself");
  if (/PREPARE/.test(word)) text.refuse(undefined, "a prepared transaction");
  if (chain) text.refuse(undefined, `${word.toLowerCase()} and chain`);
  for (const option of options) checkMode(option, scope);
  const begins = word === "BEGIN" || word === "START";
  if (begins === editor.inTransaction)
    context.console.warn(begins ? "a transaction is running already" : "no transaction is running");
  else if (word === "ROLLBACK") editor.abort();
  else editor.inTransaction = begins;
  return { command: word === "START" ? "START TRANSACTION" : word };
}
