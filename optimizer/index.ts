// SQL to typed plans: bind, apply the rules, choose the operators.

import type { Node } from "libpg-query";
import { exchangesOf, parameters, planAsCommand, rewrite, sessionEditor, type Translation } from "../core/host.ts";
import { assumptions, type Context, Table, tupleWithin, UserError } from "../core/index.ts";
import { bindQuery } from "./binding/query.ts";
import type { Scope } from "./binding/scope.ts";
import { planChange } from "./changes/index.ts";
import type { SqlCommand } from "./command.ts";
import type { Step } from "./physical/flow.ts";
import { cachedPlan, runCompiled } from "./plan-cache.ts";
import { type PlannedSql, planBound, scopeFor } from "./planning.ts";
import { runStatement } from "./statements/index.ts";
import { parserLoaded, QueryText } from "./syntax.ts";

export { guardChanges } from "./tables/guard.ts";
export { parserLoaded };

const planStatement = (node: Node, scope: Scope): PlannedSql =>
  "SelectStmt" in node ? planBound(bindQuery(node.SelectStmt, scope), scope) : planChange(node, scope);

/** For a query, an insert, an update or a delete. Nothing is changed yet. */
export const planSql = (sql: string, context: Context): PlannedSql =>
  cachedPlan(sql, context, (watched) => {
    const text = new QueryText(sql);
    return planStatement(text.statement(), scopeFor(text, watched));
  });

const stepLines = ({ label, rows, inputs }: Step, depth = 0): string[] => [
  `# ${Math.round(rows).toLocaleString("en-US").padStart(14)}  ${"  ".repeat(depth)}${label}`,
  ...inputs.flatMap((input) => stepLines(input, depth + 1)),
];

function explained({ plan, steps, rules }: PlannedSql, context: Context): Translation {
  const lines = [
    `${planAsCommand(plan, context)};`,
    "# estimated rows  step",
    ...steps.flatMap((step) => stepLines(step)),
    `# rules: ${[...rules].join(", ") || "none"}`,
    ...exchangesOf(rewrite(plan, context).plan, context).map((line) => `# pipeline: ${line}`),
  ];
  return { command: "EXPLAIN", result: { kind: "text", text: lines.join("\n") } };
}

export function translateCommand({ words, query, hasPlan }: SqlCommand, context: Context): Translation {
  const [verb] = words;
  if (!hasPlan) {
    if (verb !== "explain") return runStatement(query, context);
    throw new UserError("explain is not supported for this statement", {
      hint: "it takes select, insert, update, delete and copy",
      code: "0A000",
    });
  }
  const outcome = verb === "query" ? runCompiled(query, context) : undefined;
  if (outcome) return outcome;
  // A file's types may be guessed from its first rows, which spares a pass over it. A wrong guess is planned again.
  let latest!: PlannedSql;
  const planned = context.use(assumptions).ahead(() => {
    latest = planSql(query, context);
    return latest;
  });
  const { command } = latest;
  const translation = { words, plan: () => planned().plan, headings: () => latest.headings };
  if (words.join(" ") === "explain query") return explained(planned(), context);
  if (!command || verb !== "query") return translation;
  if (context.use(parameters).onlyDescribes) return tupleWithin(latest.plan.type) ? translation : { command };
  const { plan, headings } = planned();
  const { type, value } = context.use(sessionEditor).evaluate(plan);
  return value instanceof Table
    ? { command, rows: value.rowCount, result: { kind: "value", type, value, headings } }
    : { command, rows: value as number };
}
