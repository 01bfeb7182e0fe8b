// SQL to typed plans: bind, apply the rules, choose the operators.

import { exchangesOf, planAsCommand, rewrite, type Translation } from "../core/host.ts";
import type { Context } from "../core/index.ts";
import { bindQuery } from "./binding/query.ts";
import { Budget } from "./binding/scope.ts";
import { Catalog } from "./catalog.ts";
import type { SqlCommand } from "./command.ts";
import { Estimator } from "./costs/estimates.ts";
import type { Step } from "./physical/flow.ts";
import { type PhysicalPlan, Planner } from "./physical/planner.ts";
import { cachedPlan } from "./plan-cache.ts";
import { optimize } from "./rules/index.ts";
import { parserLoaded, QueryText } from "./syntax.ts";

function planQuery(text: QueryText, context: Context): PhysicalPlan & { rules: ReadonlySet<string> } {
  const scope = {
    text,
    context,
    catalog: new Catalog(context),
    levels: [],
    withTables: new Map(),
    budget: new Budget(text.text.length),
  };
  const { relation, fields } = bindQuery(text.parse(), scope);
  const planning = { context, estimator: new Estimator(), applied: new Set<string>(), assumptions: [] };
  const optimized = optimize({ relation, columns: fields.map(({ column }) => column) }, planning);
  return { ...new Planner(planning).plan(optimized, fields), rules: planning.applied };
}

const stepLines = ({ label, rows, inputs }: Step, depth = 0): string[] => [
  `# ${Math.round(rows).toLocaleString("en-US").padStart(14)}  ${"  ".repeat(depth)}${label}`,
  ...inputs.flatMap((input) => stepLines(input, depth + 1)),
];

export async function translateCommand({ words, query }: SqlCommand, context: Context): Promise<Translation> {
  await parserLoaded;
  const { plan, steps, rules } = cachedPlan(query, context, (watched) => planQuery(new QueryText(query), watched));
  if (words.join(" ") !== "explain query") return { words, plan };
  const lines = [
    `${planAsCommand(plan, context)};`,
    "# estimated rows  step",
    ...steps.flatMap((step) => stepLines(step)),
    `# rules: ${[...rules].join(", ") || "none"}`,
    ...exchangesOf(rewrite(plan, context).plan, context).map((line) => `# pipeline: ${line}`),
  ];
  return { answer: lines.join("\n") };
}
