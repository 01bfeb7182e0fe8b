import {
  conjunctsOf,
  type FunctionPlan,
  fieldsOf,
  isCall,
  isPure,
  type Plan,
  type PlanBuilder,
  type RewriteRule,
  tupleWithin,
} from "../../../core/index.ts";
import { nameIn } from "./row-view.ts";

/** For each comparison operator, the positions of the operands that are at most, and at least, its first one. */
export type Comparisons = Readonly<Record<string, { readonly lower?: number; readonly upper?: number }>>;

interface Limit {
  readonly attribute: string;
  readonly lower: Plan | undefined;
  readonly upper: Plan | undefined;
}

/** A filter that limits a number attribute of a stored relation reads only the blocks that may hold such values. */
export const blockSkipping = (name: string, comparisons: Comparisons): RewriteRule => ({
  name,
  on: ["filter"],
  apply({ args: [input, test] }, plans) {
    if (!isPure(test)) return undefined;
    const fn = test as FunctionPlan;
    const limits = conjunctsOf(fn.body).flatMap((conjunct) => limitIn(conjunct, fn, comparisons, plans) ?? []);
    const narrowed = limits.length > 0 ? narrowScan(input, limits, plans) : undefined;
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

const namesOf = ({ type }: Plan): string[] => fieldsOf(tupleWithin(type))?.map(([name]) => name) ?? [];

function narrowScan(plan: Plan, limits: readonly Limit[], plans: PlanBuilder): Plan | undefined {
  if (plan.kind !== "call") return undefined;
  const [source, ...rest] = plan.args;
  if (isCall(plan as Plan, "feed", "feedproject")) {
    if (source.kind !== "object" || !plans.context.registry.hasKind(source.type, "REL")) return undefined;
    const triples = limits.flatMap(({ attribute, lower, upper }) => {
      const open: Plan = { kind: "constant", type: (lower ?? (upper as Plan)).type, value: undefined };
      return [plans.identifier(attribute), lower ?? open, upper ?? open];
    });
    const scan = plans.call("feedblocks", source, ...triples);
    return rest.length > 0 ? plans.call("project", scan, ...rest) : scan;
  }
  if (!isCall(plan as Plan, "project", "remove", "rename", "renameAttr")) return undefined;
  const oldName = (name: string): string =>
    plan.name.startsWith("rename") ? namesOf(source)[namesOf(plan).indexOf(name)] : name;
  const narrowed = narrowScan(
    source,
    limits.map((limit) => ({ ...limit, attribute: oldName(limit.attribute) })),
    plans,
  );
  return narrowed && plans.call(plan.name, narrowed, ...rest);
}
