import {
  aggregatedAttributes,
  isCall,
  isPure,
  isStream,
  type Plan,
  type PlanBuilder,
  type RewriteRule,
  substitute,
  type Type,
  tupleWithin,
} from "../../../core/index.ts";
import { aggregatesIn, type GroupAggregate } from "../grouping/group-functions.ts";
import { functionsIn, RowView } from "./row-view.ts";
import { asReshaping, itemsOf, nameIn } from "./steps.ts";

/** An attribute that is only aggregated is computed in the grouping's loop, and never stored in a column. */
export const extendInGrouping: RewriteRule = {
  name: "extend-in-grouping",
  on: ["groupby", "hashgroupby", "partialgroupby", "summarize"],
  apply({ name, args: [input, ...lists] }, plans) {
    const step = asReshaping(input, plans);
    if (!step?.computed || !isStream(step.input.type) || !isPure(input)) return undefined;
    const [keyLists, list] = [lists.slice(0, -1), lists[lists.length - 1]];
    const added = itemsOf(step.computed).map(nameIn);
    if (keyLists.flatMap(itemsOf).some((key) => added.includes(nameIn(key)))) return undefined;

    const source = step.input;
    const tuple = tupleWithin(source.type) as Type;
    const view = RowView.of(tuple, plans).after(step.call);
    const functions = functionsIn(list);
    const aggregates = view && aggregatesIn(functions, view);
    // Every aggregate evaluates its own copy of an expression, which pays only for cheap ones.
    const isCheap = ({ type }: Plan): boolean =>
      ["int", "real", "bool"].includes(plans.context.registry.dataType(type)?.layout ?? "");
    if (!aggregates || !functionsIn(step.computed).every(({ body }) => everyPart(body, isCheap))) return undefined;

    const rewritten = functions.map((fn, i) => {
      const onSource = plans.function([["rel", tuple]], (group) =>
        substitute(fn.body, (part) => {
          const aggregate = aggregates.find(({ call }) => call === part);
          return aggregate && aggregateOf(group, aggregate, plans);
        }),
      );
      return plans.labelled(nameIn(itemsOf(list)[i]), onSource);
    });
    return plans.call(name, source, ...keyLists, plans.list(rewritten));
  },
};

function everyPart(plan: Plan, test: (part: Plan) => boolean): boolean {
  return (
    test(plan) &&
    (plan.kind !== "call" || isCall(plan as Plan, "attr") || plan.args.every((argument) => everyPart(argument, test)))
  );
}

function aggregateOf(group: Plan, aggregate: GroupAggregate, plans: PlanBuilder): Plan {
  const { call, aggregation, condition, value, moreValues } = aggregate;
  const all = plans.call("feed", group);
  const rows = condition ? plans.call("filter", all, condition) : all;
  const names = call.args.slice(1);
  // A plug-in's aggregate may have the name of a built-in one.
  const again = (...args: Plan[]) => plans.for(call.operator).call(call.name, ...args);
  if (!value) return again(rows, ...names);
  const { body } = value;
  const isAttribute =
    isCall(body, "attr") && body.args[0].kind === "parameter" && body.args[0].parameter === value.parameters[0];
  if (isAttribute && names.length === 1) return again(rows, body.args[1]);
  const values = [value, ...moreValues];
  const byName = new Map(aggregatedAttributes(aggregation).map(({ name }, k) => [name, values[k]]));
  const definitions = [...byName].map(([name, fn]) => plans.labelled(name, fn));
  return again(plans.call("projectextend", rows, plans.list([]), plans.list(definitions)), ...names);
}
