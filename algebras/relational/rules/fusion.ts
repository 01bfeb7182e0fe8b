import {
  type FunctionPlan,
  isCall,
  isPure,
  isStream,
  neededByFunction,
  type Plan,
  type RewriteRule,
  type Type,
  tupleWithin,
} from "../../../core/index.ts";
import { isSmall, RowView } from "./row-view.ts";
import { asReshaping, itemsOf, nameIn, onInput } from "./steps.ts";

const fuseFilters: RewriteRule = {
  name: "fuse-filters",
  on: ["filter"],
  apply({ args: [input, second] }, plans) {
    if (!isCall(input, "filter") || !isPure(second) || !isPure(input.args[1])) return undefined;
    const tests = [input.args[1], second] as FunctionPlan[];
    if (!tests.every(isSmall)) return undefined;
    const both = plans.function([tests[0].parameters[0].type], (element) =>
      plans.call("and", ...tests.map((test) => plans.inline(test, element))),
    );
    return plans.call("filter", input.args[0], both);
  },
};

/** Attributes are not computed for the tuples that a filter drops without looking at them. */
const filterBeforeExtend: RewriteRule = {
  name: "filter-before-extend",
  on: ["filter"],
  apply(filter, plans) {
    const [input, test] = filter.args;
    const step = asReshaping(input, plans);
    if (!step?.computed || !isStream(step.input.type)) return undefined;
    const { input: source, computed: added } = step;
    const read = neededByFunction(test as FunctionPlan);
    if (!isPure(added) || itemsOf(added).some((item) => read.has(nameIn(item)))) return undefined;
    const condition = RowView.of(tupleWithin(source.type) as Type, plans)
      .after(filter)
      ?.condition();
    return condition && onInput(step.call, plans.call("filter", source, condition));
  },
};

const fuseProjections: RewriteRule = {
  name: "fuse-projections",
  on: ["project"],
  apply({ args: [input, names] }, plans) {
    const step = asReshaping(input, plans);
    if (!step || !isStream(step.input.type)) return undefined;
    const { input: source, computed: added } = step;
    if (!added) return plans.call("project", source, names);
    const wanted = itemsOf(names);
    const definitions = wanted.map((name) => itemsOf(added).find((item) => nameIn(item) === nameIn(name)));
    const keptCount = definitions.findIndex((definition) => definition !== undefined);
    const computed = definitions.slice(keptCount);
    if (!isPure(added) || keptCount < 0 || computed.includes(undefined)) return undefined;
    return plans.call("projectextend", source, plans.list(wanted.slice(0, keptCount)), plans.list(computed as Plan[]));
  },
};

export const fusionRules = [fuseFilters, filterBeforeExtend, fuseProjections];
