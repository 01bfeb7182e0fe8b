import type { Context } from "../algebra/context.ts";
import type { NestedList } from "../language/nested-list.ts";
import type { Parameter, Plan } from "./plan.ts";
import { builtInSpelling, typeSpelling } from "./shadowing.ts";
import { sameType, type Type } from "./type.ts";
import { literalType, valueToList } from "./values.ts";

/** Gives the list to write for a part of a plan, or undefined to have it written as usual. */
export type PlanOverride = (part: Plan) => NestedList | undefined;

/**
 * A list that type-checks to the same plan. Parameters are renamed where one would hide another, and a
 * bare name that would be taken for something else is put between backquotes.
 */
export function planToList(plan: Plan, context: Context, override?: PlanOverride): NestedList {
  const { registry, objects } = context;
  const names = new Map<Parameter, string>();

  const isTaken = (name: string): boolean =>
    (objects.typeOf(name) ?? objects.namedType(name)) !== undefined ||
    registry.isReserved(name) ||
    registry.yields(name) ||
    [...names.values()].includes(name);

  function declare(parameter: Parameter): string {
    let name = parameter.name;
    for (let n = 2; isTaken(name); n++) name = `${parameter.name}_${n}`;
    names.set(parameter, name);
    return name;
  }

  // `implicit` and `preceding` let a parameter be declared as TUPLE and the like, rather than by its long type.
  function write(part: Plan, implicit: readonly string[] = [], preceding: readonly Type[] = []): NestedList {
    const replaced = override?.(part);
    if (replaced !== undefined) return replaced;
    switch (part.kind) {
      case "constant": {
        const value = valueToList(part.type, part.value, context);
        return literalType(value) === part.type ? value : [typeSpelling(part.type, context), value];
      }
      case "object":
        return part.name;
      case "identifier":
        return isTaken(part.name) && /^\w+$/.test(part.name) ? `\`${part.name}\`` : part.name;
      case "parameter":
        return names.get(part.parameter) ?? part.parameter.name;
      case "list":
        return part.items.map((item) => write(item, implicit, preceding));
      case "apply":
        return [write(part.callee), ...part.args.map((argument) => write(argument))];
      case "call": {
        const name = registry.isPlugIn(part.operator) ? part.name : builtInSpelling(part.name, context);
        const declared = registry.syntaxOf(name)?.implicit;
        const types = part.args.map(({ type }) => type);
        return [name, ...part.args.map((argument, i) => write(argument, declared, types.slice(0, i)))];
      }
      case "function": {
        const declarations = part.parameters.map((parameter, i) => {
          const resolved = registry.typeOperator(implicit[i] ?? "")?.resolve(preceding);
          const isImplicit = resolved && sameType(resolved, parameter.type) && !objects.namedType(implicit[i]);
          return [declare(parameter), isImplicit ? implicit[i] : typeSpelling(parameter.type, context)];
        });
        const body = write(part.body);
        for (const parameter of part.parameters) names.delete(parameter);
        return ["fun", ...declarations, body];
      }
    }
  }

  return write(plan);
}
