import {
  type Context,
  conjunctsOf,
  freeParameters,
  isCall,
  isPure,
  type Plan,
  type Proximity,
  type RewriteRule,
} from "../../core/index.ts";
import { geoid, WGS84 } from "../geodesy/index.ts";
import { geography } from "../spatial/index.ts";
import { int, real } from "../standard/index.ts";
import { coveringOf } from "./boxes.ts";

/** What the call's operator declares, if its first two arguments are of types that the joins can search for. */
export function proximityOf(plan: Plan, { registry }: Context): Proximity | undefined {
  if (plan.kind !== "call" || !plan.operator.proximity || plan.args.length < 2) return undefined;
  const types = plan.args.slice(0, 2).map(({ type }) => registry.dataType(type));
  return types.every((type) => type && coveringOf(type)) ? plan.operator.proximity : undefined;
}

export const nearnessRule: RewriteRule = {
  name: "index-nearness",
  on: ["symmjoin", "symmouterjoin"],
  apply({ name, args: [left, right, fn] }, plans) {
    if (fn.kind !== "function" || !isPure(fn)) return undefined;
    for (const test of conjunctsOf(fn.body)) {
      const proximity = proximityOf(test, plans.context);
      if (!proximity || test.kind !== "call") continue;
      const places = fn.parameters.map((parameter) =>
        test.args.slice(0, 2).flatMap((operand) => {
          const [tuple, attribute] = isCall(operand, "attr") ? operand.args : [];
          return tuple?.kind === "parameter" && tuple.parameter === parameter ? [attribute] : [];
        }),
      );
      const isGeography = test.args.slice(0, 2).some(({ type }) => type === geography.name);
      const [distance = plans.constant(real, 0), on = isGeography ? plans.constant(geoid, WGS84) : undefined] = [
        proximity.distance,
        proximity.geoid,
      ].map((at = -1): Plan | undefined => test.args[at]);
      if ((distance.type !== real.name && distance.type !== int.name) || (on && on.type !== geoid.name)) continue;
      const options = on ? [distance, on] : [distance];
      const varies = (option: Plan) => fn.parameters.some((parameter) => freeParameters(option).has(parameter));
      if (places.some(({ length }) => length !== 1) || options.some(varies)) continue;
      const lists = [...places, options].map((items) => plans.list(items));
      return plans.call(name === "symmjoin" ? "nearjoin" : "nearfullouterjoin", left, right, ...lists, fn);
    }
    return undefined;
  },
};
