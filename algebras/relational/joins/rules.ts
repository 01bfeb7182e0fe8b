import {
  type CallPlan,
  conjunctsOf,
  type FunctionPlan,
  isCall,
  isPure,
  type Plan,
  type PlanBuilder,
  type RewriteRule,
  sameType,
} from "../../../core/index.ts";
import { bool, longint } from "../../standard/index.ts";

/** The names of the left and the right attribute, if the test is an `=` of them that a hash table can decide. */
function keysOf(test: Plan, { parameters }: FunctionPlan, { context }: PlanBuilder): Plan[] | undefined {
  if (!isCall(test, "=") || context.registry.isPlugIn(test.operator)) return undefined;
  const type = context.registry.dataType(test.args[0].type);
  // The `=` of other object types may tolerate small differences.
  if (!type || (type.layout === "object" && type !== longint)) return undefined;
  if (!sameType(type.name, test.args[1].type)) return undefined;
  const names = parameters.map((parameter) => {
    const access = test.args.find(
      (operand): operand is CallPlan =>
        isCall(operand, "attr") && operand.args[0].kind === "parameter" && operand.args[0].parameter === parameter,
    );
    return access?.args[1];
  });
  return names.every((name) => name !== undefined) ? names : undefined;
}

const holdsOfUndefined = (test: Plan): boolean =>
  test.kind === "call" &&
  "scalar" in test.binding &&
  test.binding.whenUndefined?.(undefined as never, undefined as never) === true;

export const joinRules: RewriteRule[] = [
  {
    name: "hash-equalities",
    on: ["symmjoin", "symmouterjoin"],
    apply({ name, args: [left, right, fn] }, plans) {
      if (fn.kind !== "function" || !isPure(fn)) return undefined;
      const tests = conjunctsOf(fn.body).map((test) => ({ test, keys: keysOf(test, fn, plans) }));
      const keys = tests.flatMap(({ keys }) => (keys ? [keys] : []));
      if (keys.length === 0) return undefined;
      // The hash join pairs undefined keys, so an `=` that does not has to stay.
      const rest = tests.filter(({ test, keys }) => !keys || !holdsOfUndefined(test)).map(({ test }) => test);
      const body = rest.length > 0 ? rest.reduce((a, b) => plans.call("and", a, b)) : plans.constant(bool, true);
      const residual = plans.function(
        fn.parameters.map(({ type }) => type),
        (...tuples) => plans.inline({ ...fn, body }, ...tuples),
      );
      const lists = [0, 1].map((side) => plans.list(keys.map((pair) => pair[side])));
      return plans.call(name === "symmjoin" ? "symmhashjoin" : "symmhashouterjoin", left, right, ...lists, residual);
    },
  },
];
