import type { Context } from "../algebra/context.ts";
import type { DataType } from "../algebra/data-type.ts";
import { Cancelled, UserError } from "../errors.ts";
import { callOf, resolveCall } from "./overloads.ts";
import { type CallPlan, type FunctionPlan, type ParameterPlan, type Plan, substitute } from "./plan.ts";
import { functionType, spelledOut, type Type } from "./type.ts";

/** Makes type-checked plans, for SQL, for rewrite rules and for operators that are built from others. */
export class PlanBuilder {
  constructor(
    readonly context: Context,
    /** The rule or operator that builds. Unless it is a plug-in's, a name means the built-in operator. */
    private readonly author?: object,
  ) {}

  /** @internal */
  for(author: object | undefined): PlanBuilder {
    return new PlanBuilder(this.context, author);
  }

  /** Throws a UserError if no operator of that name accepts the arguments. */
  call(name: string, ...args: Plan[]): CallPlan {
    const { registry } = this.context;
    const isPlugIn = this.author !== undefined && registry.isPlugIn(this.author);
    return resolveCall(isPlugIn ? name : registry.builtInName(name), args, this.context);
  }

  /** @internal The call with a binding for this query. That of a kept plan has the values of its first. */
  rebound({ name, operator, args }: CallPlan): CallPlan {
    return callOf(name, [operator], args, this.context);
  }

  /** @internal The type that the call's operator gives for other arguments; undefined if it refuses them. */
  typeWith({ name, operator }: CallPlan, args: readonly Plan[]): Type | undefined {
    try {
      return callOf(name, [operator], args, this.context).type;
    } catch (error) {
      if (error instanceof UserError && !(error instanceof Cancelled)) return undefined;
      throw error;
    }
  }

  constant<T>(type: DataType<T>, value: T | undefined): Plan {
    return { kind: "constant", type: spelledOut(type.name), value };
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

  /** The database object of that name, which must exist and be no function. */
  object(name: string): Plan {
    const type = this.context.objects.typeOf(name);
    if (type === undefined) throw new UserError(`there is no object ${name}`);
    return { kind: "object", type, name };
  }

  /** A new parameter, for `functionOf`. Its name only shows where the plan is printed. */
  parameter(name: string, given: Type): ParameterPlan {
    const type = spelledOut(given);
    return { kind: "parameter", type, parameter: { name, type } };
  }

  functionOf(parameters: readonly ParameterPlan[], body: Plan): FunctionPlan {
    const types = parameters.map(({ type }) => type);
    return {
      kind: "function",
      type: functionType(types, body.type),
      parameters: parameters.map(({ parameter }) => parameter),
      body,
    };
  }

  function(types: readonly Type[], makeBody: (...parameters: Plan[]) => Plan): FunctionPlan {
    const parameters = types.map((type) => this.parameter("p", type));
    return this.functionOf(parameters, makeBody(...parameters));
  }

  /** The function's body with the arguments in place of its parameters, however often it uses them. */
  inline(callee: FunctionPlan, ...args: Plan[]): Plan {
    return substitute(callee.body, (part) =>
      part.kind === "parameter" ? args[callee.parameters.indexOf(part.parameter)] : undefined,
    );
  }
}
