import {
  attributeNamesOf,
  conjunctsOf,
  copiesIn,
  declaredBy,
  type FunctionPlan,
  isCall,
  isPure,
  isStream,
  type Plan,
  type PlanBuilder,
  type RewriteRule,
  sameType,
  UserError,
} from "../../../core/index.ts";
import { asReshaping, nameIn, onInput } from "./steps.ts";

/** For each comparison operator, the positions of the operands that are at most, and at least, its first one. */
export type Comparisons = Readonly<Record<string, { readonly lower?: number; readonly upper?: number }>>;

interface Limit {
  readonly attribute: string;
  readonly lower: Plan | undefined;
  readonly upper: Plan | undefined;
}

/** A filter that limits a number attribute of a stored relation or a file reads only the blocks that may hold such values. */
export const blockSkipping = (name: string, comparisons: Comparisons): RewriteRule => ({
  name,
  on: ["filter"],
  apply({ args: [input, test] }, plans) {
    if (!isPure(test)) return undefined;
    const fn = test as FunctionPlan;
    const limits = conjunctsOf(fn.body).flatMap((conjunct) => limitIn(conjunct, fn, comparisons, plans) ?? []);
    const narrowed = narrowScan(input, limits, plans);
    return narrowed && plans.call("filter", narrowed, test);
  },
});

export const skipBlocks = blockSkipping("skip-blocks", {
  "=": { lower: 1, upper: 1 },
  "<": { upper: 1 },
  "<=": { upper: 1 },
  ">": { lower: 1 },
  ">=": { lower: 1 },
  between: { lower: 1, upper: 2 },
});

function limitIn(test: Plan, fn: FunctionPlan, comparisons: Comparisons, plans: PlanBuilder): Limit | undefined {
  if (test.kind !== "call" || !Object.hasOwn(comparisons, test.name)) return undefined;
  const { registry } = plans.context;
  const isNumber = ({ type }: Plan): boolean => ["int", "real"].includes(registry.dataType(type)?.layout ?? "");
  if (registry.isPlugIn(test.operator) || !test.args.every(isNumber)) return undefined;

  const isOwn = (plan: Plan): boolean => plan.kind === "parameter" && plan.parameter === fn.parameters[0];
  const isFixed = (plan: Plan): boolean =>
    isCall(plan, "attr")
      ? isFixed(plan.args[0])
      : ["constant", "object", "parameter"].includes(plan.kind) && !isOwn(plan);
  const mirrored = test.args.length === 2 && isFixed(test.args[0]);
  const operands = mirrored ? test.args.toReversed() : test.args;
  const [subject, ...bounds] = operands;
  if (!isCall(subject, "attr") || !isOwn(subject.args[0]) || !bounds.every(isFixed)) return undefined;

  const { lower = -1, upper = -1 } = comparisons[test.name];
  const [least, most] = mirrored ? [upper, lower] : [lower, upper];
  return { attribute: nameIn(subject.args[1]), lower: operands[least], upper: operands[most] };
}

function feedBlocks(source: Plan, limits: readonly Limit[], plans: PlanBuilder): Plan {
  const triples = limits.flatMap(({ attribute, lower, upper }) => {
    const open: Plan = { kind: "constant", type: (lower ?? (upper as Plan)).type, value: undefined };
    return [plans.identifier(attribute), lower ?? open, upper ?? open];
  });
  return plans.call("feedblocks", source, ...triples);
}

/** An algebra whose operator can skip blocks, as a reader of files may, overloads `feedblocks` for that. */
function narrowSource(source: Plan, limits: readonly Limit[], plans: PlanBuilder): Plan | undefined {
  try {
    return feedBlocks(source, limits, plans);
  } catch (error) {
    plans.context.checkCancelled();
    if (error instanceof UserError) return undefined;
    throw error;
  }
}

/** The plan with `feedblocks` for its scan, if only steps that take one tuple at a time lie between. */
function narrowScan(plan: Plan, limits: readonly Limit[], plans: PlanBuilder): Plan | undefined {
  if (plan.kind !== "call" || limits.length === 0) return undefined;
  const { context } = plans;
  const [source] = plan.args;
  if (source?.kind === "object" && context.registry.hasKind(source.type, "REL")) {
    const step = asReshaping(plan, plans);
    if (!step || step.computed) return undefined;
    const scan = feedBlocks(source, limits, plans);
    const names = attributeNamesOf(plan).map((name) => plans.identifier(name));
    return sameType(scan.type, plan.type) ? scan : plans.call("project", scan, plans.list(names));
  }
  if (!plan.args.some(({ type }) => isStream(type))) return narrowSource(plan, limits, plans);
  const { splits, keeps } = declaredBy(plan, context);
  if (splits.byRow !== 0 || !keeps?.everyTuple) return undefined;
  const copies = copiesIn(plan, context);
  const below = limits.flatMap((limit) => {
    const attribute = copies.get(limit.attribute);
    return attribute ? [{ ...limit, attribute }] : [];
  });
  const narrowed = narrowScan(source, below, plans);
  return narrowed && onInput(plan, narrowed);
}
