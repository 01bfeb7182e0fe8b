import type { Context } from "../algebra/context.ts";
import { UserError } from "../errors.ts";
import { exchangesOf } from "../execution/exchanges.ts";
import type { Profile } from "../execution/profile.ts";
import type { Part } from "../language/command-forms.ts";
import { writeList } from "../language/nested-list.ts";
import { parseExpression } from "../language/parser.ts";
import { abbreviate } from "../language/tokenizer.ts";
import { unparse } from "../language/unparse.ts";
import type { PipelineRecord } from "../pipelines/record.ts";
import { type CallPlan, childrenOf, type Plan } from "../types/plan.ts";
import { planToList } from "../types/plan-list.ts";
import { vocabularyOf } from "../types/shadowing.ts";
import { describeType, isStream } from "../types/type.ts";
import type { Evaluator } from "./evaluator.ts";
import type { MeasuredOperator, Result } from "./result.ts";

const LABEL_LENGTH = 60;
/** Stands for an input that has a line of its own. */
const INPUT = "_";

/** The plan that will run, as a query. With `analyze` it is run, and each operator's rows and time follow. */
export function explain(expression: Part, evaluator: Evaluator, analyze: boolean): Result {
  const { context } = evaluator;
  const { plan, rules } = evaluator.rewrite(evaluator.check(expression));
  const lines = [
    planAsCommand(plan, context),
    "",
    `type: ${describeType(plan.type)}`,
    `rewrites: ${rules.join(", ") || "none"}`,
    ...exchangesOf(plan, context).map((line) => `pipeline: ${line}`),
  ];
  if (!analyze) return { kind: "text", text: lines.join("\n") };
  const profile: Profile = new Map();
  evaluator.query.profile = profile;
  const pipelines: PipelineRecord[] = [];
  evaluator.query.pipelines = pipelines;
  const start = performance.now();
  evaluator.execute(plan);
  const total = performance.now() - start;
  const operators = measuredOperators(plan, profile, context);
  lines.push("", ...measurements(operators), ...threadUse(pipelines), `total: ${total.toFixed(2)} ms`);
  return { kind: "text", text: lines.join("\n"), operators };
}

/** A query that runs the plan; as a nested list where patterns cannot say it, as for a grouping without functions. */
export function planAsCommand(plan: Plan, context: Context): string {
  const vocabulary = vocabularyOf(context);
  const list = planToList(plan, context);
  const text = unparse(list, vocabulary);
  try {
    parseExpression(text, vocabulary);
    return `query ${text}`;
  } catch (error) {
    if (error instanceof UserError) return writeList(["query", list]);
    throw error;
  }
}

/** Each operator before its inputs. Scalar operators are part of their function's loop and are not measured. */
function measuredOperators(root: Plan, profile: Profile, context: Context): MeasuredOperator[] {
  const measuredWithin = (plan: Plan): CallPlan[] =>
    plan.kind === "call" && profile.get(plan)?.starts ? [plan] : childrenOf(plan).flatMap(measuredWithin);
  const operators: MeasuredOperator[] = [];
  const visit = (plan: CallPlan, depth: number): void => {
    const inputs = [...new Set(plan.args.flatMap(measuredWithin))];
    const { rows = 0, starts = 0, ms = 0 } = profile.get(plan) ?? {};
    const own = inputs.reduce((left, input) => left - (profile.get(input)?.ms ?? 0), ms);
    const list = planToList(plan, context, (part) => (inputs.includes(part as CallPlan) ? INPUT : undefined));
    const text = unparse(list, vocabularyOf(context), Infinity).replace(/^(_ )+/, "");
    const label = abbreviate(text.startsWith("{") ? `${plan.name} ${text}` : text, LABEL_LENGTH);
    const figures = { rows: isStream(plan.type) ? rows : undefined, starts, ms, ownMs: Math.max(0, own) };
    operators.push({ depth, name: plan.name, label, ...figures });
    for (const input of inputs) visit(input, depth + 1);
  };
  for (const plan of measuredWithin(root)) visit(plan, 0);
  return operators;
}

function measurements(operators: readonly MeasuredOperator[]): string[] {
  const rows = operators.map(({ depth, label, rows = "", starts, ms, ownMs }) => [
    ...[`${rows}`, `${starts}`, ms.toFixed(2), ownMs.toFixed(2)],
    "  ".repeat(depth) + label,
  ]);
  return aligned([["rows", "starts", "ms", "own ms", "operator"], ...rows]);
}

/** A line for each pipeline that was cut into morsels. A thread waits from the pipeline's start to its end unless busy. */
function threadUse(records: readonly PipelineRecord[]): string[] {
  const bySteps = new Map<string, { morsels: number; ms: number; busy: number[] }>();
  for (const { steps, morselMs, busyMs, waitedMs } of records) {
    const label = steps.join(" > ");
    const sum = bySteps.get(label) ?? { morsels: 0, ms: 0, busy: [] };
    bySteps.set(label, sum);
    sum.morsels += morselMs.length;
    sum.ms += Math.max((busyMs[0] ?? 0) + waitedMs, ...Object.values(busyMs));
    for (const [thread, ms] of Object.entries(busyMs)) sum.busy[Number(thread)] = (sum.busy[Number(thread)] ?? 0) + ms;
  }
  const rows = [...bySteps].map(([label, { morsels, ms, busy }]) => {
    const each = Object.values(busy);
    const total = each.reduce((sum, time) => sum + time, 0);
    return [`${each.length}`, `${morsels}`, total.toFixed(2), (ms * each.length - total).toFixed(2), label];
  });
  return rows.length > 0 ? ["", ...aligned([["threads", "morsels", "busy ms", "waited ms", "pipeline"], ...rows])] : [];
}

function aligned(rows: readonly string[][]): string[] {
  const widths = rows[0].map((_, column) => Math.max(...rows.map((row) => row[column].length)));
  return rows.map((row) => row.map((cell, i) => (i < row.length - 1 ? cell.padStart(widths[i]) : cell)).join("  "));
}
