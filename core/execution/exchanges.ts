// The pipelines of a plan and the exchanges between them, for `explain`.

import type { Context } from "../algebra/context.ts";
import { LEAST_SPLIT_ROWS } from "../pipelines/schedule.ts";
import { Table } from "../storage/table.ts";
import { type CallPlan, childrenOf, isPure, type Plan } from "../types/plan.ts";
import { declaredBy } from "../types/properties.ts";
import { isStream } from "../types/type.ts";
import { drainsInputs } from "./demand.ts";
import { isCostly } from "./portable.ts";
import { splitOf } from "./splitting.ts";

/** Operators that work on the same morsels, and whether they have enough to do for several threads. */
interface Chain {
  readonly steps: readonly string[];
  readonly isLarge: boolean;
}

/**
 * A line for each pipeline that threads can share, in the order in which they run, with the exchange that it ends in.
 * Sizes may decide otherwise at run time.
 */
export function exchangesOf(root: Plan, context: Context): string[] {
  const lines: string[] = [];
  const end = (chain: Chain | undefined, exchange: string): void => {
    if (chain?.isLarge) lines.push(`${chain.steps.join(" > ")} => ${exchange}`);
  };

  function tableOf(plan: Plan | undefined): Table | undefined {
    const isStored =
      plan?.kind === "object" && context.registry.hasKind(plan.type, "REL") && context.objects.hasValue(plan.name);
    const table = isStored ? context.objects.valueOf(plan.name) : undefined;
    return table instanceof Table ? table : undefined;
  }

  function scanned(call: CallPlan): Chain | undefined {
    const [source] = call.args;
    if (!source || !context.registry.hasKind(source.type, "REL")) return undefined;
    const isLarge = (tableOf(source)?.rowCount ?? 0) >= LEAST_SPLIT_ROWS;
    return { steps: [source.kind === "object" ? `${source.name} ${call.name}` : call.name], isLarge };
  }

  const rowsBelow = (plan: Plan | undefined): number =>
    plan?.kind === "call" ? rowsBelow(plan.args[0]) : (tableOf(plan)?.rowCount ?? 0);
  const largerOf = ([first, second]: readonly Plan[]): number => Number(rowsBelow(second) > rowsBelow(first));

  function visit(plan: Plan, drained: boolean): Chain | undefined {
    if (plan.kind !== "call" || plan.operator.quotesArguments) {
      if (plan.kind !== "call") for (const child of childrenOf(plan)) end(visit(child, true), "gather");
      return undefined;
    }
    const { args, name } = plan;
    const { splits, makes, needs } = declaredBy(plan, context);
    const drains = drainsInputs(plan, drained || !isStream(plan.type));
    const through =
      splitOf(plan, context)?.input ?? splits.byRow ?? (plan.operator.pulls === "inStep" ? largerOf(args) : undefined);
    const maySplit = drains && isPure(plan);
    const chains = args.map((argument, at) => {
      if (at === (through ?? 0)) return undefined;
      return end(visit(argument, drains), through === undefined ? "gather" : `broadcast to ${name}`);
    });
    const input = chains.length > 0 ? visit(args[through ?? 0], drains) : undefined;
    if (!args.some(({ type }) => isStream(type))) return drained && isPure(plan) ? scanned(plan) : undefined;
    const isLarge = Boolean(input?.isLarge) || isCostly(plan, context);
    const longer = { steps: [...(input?.steps ?? ["scatter"]), name], isLarge };
    if (maySplit && through !== undefined) return longer;
    const keys = needs ? undefined : splits.byKey?.[0]?.join(", ");
    const order = splits.merges && makes.order?.map(({ attribute }) => attribute).join(", ");
    const isSort = order && !args.some(({ kind }) => kind === "constant");
    if (!maySplit || !splits.merges) end(input, "gather");
    else if (isSort) end(input, `range exchange on ${order}`);
    else end(longer, keys ? `hash exchange on ${keys}` : "gather, and merge");
    return maySplit && splits.merges && (isSort || keys)
      ? { steps: [name], isLarge: isLarge && Boolean(isSort) }
      : undefined;
  }

  end(visit(root, true), "gather");
  return [...lines, ...betweenProcesses(root, context)];
}

function betweenProcesses(plan: Plan, context: Context): string[] {
  const below = childrenOf(plan).flatMap((child) => betweenProcesses(child, context));
  const exchange = plan.kind === "call" && declaredBy(plan, context).touches?.exchange;
  return exchange ? [...below, `${plan.name} => ${exchange}`] : below;
}
