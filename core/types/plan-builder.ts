import type { Context } from "../algebra/context.ts";
import type { DataType } from "../algebra/data-type.ts";
import { resolveCall } from "./overloads.ts";
import { type CallPlan, type FunctionPlan, type Parameter, type Plan, substitute } from "./plan.ts";
import { functionType, type Type } from "./type.ts";

/** Makes type-checked plans, for rewrite rules and for operators that are built from others. */
export class PlanBuilder {
  constructor(readonly context: Context) {}

  /** Throws a UserError if no operator of that name accepts the arguments. */
  call(name: string, ...args: Plan[]): CallPlan {
    return resolveCall(name, args, this.context);
  }

  constant<T>(type: DataType<T>, value: T | undefined): Plan {
    return { kind: "constant", type: type.name, value };
  }

  /** `tuple.name` */
  attribute(tuple: Plan, name: string): Plan {
    return this.call("attr", tuple, this.identifier(name));
  }

  identifier(name: string): Plan {
    return { kind: "identifier", type: name, name };
  }

  list(items: readonly Plan[]): Plan {
    return { kind: "list", type: items.map(({ type }) => type), items };
  }

  /** `Name: value` */
  labelled(name: string, value: Plan): Plan {
    return this.list([this.identifier(name), value]);
  }

  function(types: readonly Type[], makeBody: (...parameters: Plan[]) => Plan): FunctionPlan {
    const parameters = types.map((type): Parameter => ({ name: "p", type }));
    const body = makeBody(
      ...parameters.map((parameter): Plan => ({ kind: "parameter", type: parameter.type, parameter })),
    );
    return { kind: "function", type: functionType(types, body.type), parameters, body };
  }

  /** The function's body with the arguments in place of its parameters, however often it uses them. */
  inline(callee: FunctionPlan, ...args: Plan[]): Plan {
    return substitute(callee.body, (part) =>
      part.kind === "parameter" ? args[callee.parameters.indexOf(part.parameter)] : undefined,
    );
  }
}
