// SQL's expressions in the executable language, whose comparisons and connectives treat undefined differently.

import { checkExpression, PlanBuilder, resolveCall, spelledOut } from "../../core/host.ts";
import { type Context, type FunctionPlan, type Plan, unwrap } from "../../core/index.ts";
import {
  type Call,
  type Column,
  type Comparison,
  type Constant,
  type Expression,
  FALSE,
  type Form,
  integer,
  isComparison,
  MIRRORED,
  nullOf,
  type Parameter,
  storedType,
  TRUE,
} from "../logical/expressions.ts";
import { draftOf } from "../plan-draft.ts";

const THREE_VALUED = { "=": "sqleq", "#": "sqlne", "<": "sqllt", "<=": "sqlle", ">": "sqlgt", ">=": "sqlge" };
/** Their own comparisons give undefined for an undefined operand. */
const STRICTLY_COMPARED = ["instant", "text"];
/** Their own comparisons put undefined before all values. */
const TOTALLY_COMPARED = ["int", "real", "string", "bool", "duration"];
const COMPONENTS = new Map([
  ["year", "year_of"],
  ["month", "month_of"],
  ["day", "day_of"],
]);

export const constantPlan = ({ type, value }: Constant): Plan => ({
  kind: "constant",
  type: spelledOut(storedType(type)),
  value,
});

/** A binary operator over many operands, in order and nested as little as possible. */
export function balanced(operator: string, operands: readonly Plan[], plans: PlanBuilder): Plan {
  if (operands.length === 1) return operands[0];
  const half = operands.length >> 1;
  const halves = [operands.slice(0, half), operands.slice(half)];
  return plans.call(operator, ...halves.map((each) => balanced(operator, each, plans)));
}

const isKnown = (expression: Expression): boolean => expression.kind === "constant" && expression.value !== undefined;

function noColumn({ name }: Column): never {
  throw new Error(`the column ${name} stands where there is no tuple`);
}

/** For expressions that use no column. */
export const fixedPlans = (expressions: readonly Expression[], context: Context): Plan[] =>
  expressions.map((expression) => new ExpressionWriter(context).value(expression));

export class ExpressionWriter {
  readonly #plans: PlanBuilder;
  readonly #twoValued = new Set<Plan>();

  constructor(
    private readonly context: Context,
    private readonly columnPlan: (column: Column) => Plan = noColumn,
  ) {
    this.#plans = new PlanBuilder(context);
  }

  /** With undefined for NULL. */
  readonly value = (expression: Expression): Plan => {
    switch (expression.kind) {
      case "column":
        return this.columnPlan(expression);
      case "constant":
        return constantPlan(expression);
      case "object":
        return this.#plans.object(expression.name);
      case "parameter":
        return this.#slot(expression);
      case "form":
        return this.#form(expression);
      case "call":
        return this.#call(expression);
    }
  };

  /** TRUE exactly where the predicate is. It need not tell FALSE from NULL, which the plain operators cannot. */
  readonly condition = (predicate: Expression): Plan => {
    if (predicate.kind !== "form") return this.value(predicate);
    const { name, args } = predicate;
    if (name === "and" || name === "or")
      return this.#neverUndefined(balanced(name, args.map(this.condition), this.#plans));
    if (name === "istrue") return this.condition(args[0]);
    if (!isComparison(predicate) || !TOTALLY_COMPARED.includes(args[0].type)) return this.value(predicate);
    const [a, b] = args;
    const plain = isKnown(a) ? this.#against(MIRRORED[predicate.name], b, a) : this.#against(predicate.name, a, b);
    return plain ?? this.value(predicate);
  };

  /** The condition that all of them hold. */
  all(predicates: readonly Expression[]): Plan {
    return balanced("and", (predicates.length > 0 ? predicates : [TRUE]).map(this.condition), this.#plans);
  }

  /** A constant that gets its value whenever the plan is used. */
  #slot(parameter: Parameter): Plan {
    const { slots, types } = draftOf(this.context);
    const slot = constantPlan(nullOf(parameter.type));
    types[parameter.position - 1] ??= parameter.type;
    slots.set(slot, parameter);
    return slot;
  }

  #of(operator: string, ...args: Expression[]): Plan {
    return this.#plans.call(operator, ...args.map(this.value));
  }

  #call({ name, args, listFrom, own }: Call): Plan {
    const { context } = this;
    const operator = own ? name : context.registry.builtInName(name);
    const [moment, part] = args;
    const component =
      name === "sqlextract" &&
      moment.type === "instant" &&
      part.kind === "constant" &&
      COMPONENTS.get(String(part.value));
    if (component) return this.#of(component, moment);
    if (listFrom !== undefined) {
      const items = args.slice(listFrom).map(this.value);
      const list: Plan = { kind: "list", type: items.map(({ type }) => type), items };
      return resolveCall(operator, [...args.slice(0, listFrom).map(this.value), list], context);
    }
    if (!own || !unwrap(context.objects.typeOf(name), "map"))
      return resolveCall(operator, args.map(this.value), context);
    const callee = checkExpression(name, context) as FunctionPlan;
    return { kind: "apply", type: callee.body.type, callee, args: args.map(this.value) };
  }

  /** The engine can skip blocks by a plain comparison with a constant. Undefined passes only the three that look down. */
  #against(comparison: Comparison, subject: Expression, limit: Expression): Plan | undefined {
    if (!isKnown(limit)) return undefined;
    if (comparison === "=" || comparison === ">" || comparison === ">=") return this.#of(comparison, subject, limit);
    if (subject.kind !== "column" || comparison === "#" || subject.type === "string") return undefined;
    return this.#neverUndefined(
      this.#plans.call("and", this.#of(comparison, subject, limit), this.#of("isdefined", subject)),
    );
  }

  #form({ name, args }: Form): Plan {
    const plans = this.#plans;
    const [first] = args;
    switch (name) {
      case "and":
      case "or":
        return balanced(`sql${name}`, args.map(this.value), plans);
      case "not":
        return first.kind === "form" && first.name === "isnull"
          ? this.#neverUndefined(this.#of("isdefined", first.args[0]))
          : this.#of("not", first);
      case "isnull":
        return plans.call("not", this.#of("isdefined", first));
      case "istrue":
        return this.#decided(first);
      case "same":
        return plans.call("=", this.#of("compare", ...args), constantPlan(integer(0)));
      case "coalesce":
      case "in":
        return this.#of(`sql${name}`, ...args);
      case "case":
        return this.#case(args);
      default:
        return this.#of(STRICTLY_COMPARED.includes(first.type) ? name : THREE_VALUED[name], ...args);
    }
  }

  #neverUndefined(plan: Plan): Plan {
    this.#twoValued.add(plan);
    return plan;
  }

  /** Never undefined. */
  #decided(predicate: Expression): Plan {
    const plan = this.condition(predicate);
    return this.#twoValued.has(plan) ? plan : this.#plans.call("sqlcoalesce", plan, constantPlan(FALSE));
  }

  #case(args: readonly Expression[]): Plan {
    let plan = this.value(args[args.length - 1]);
    for (let i = args.length - 3; i >= 0; i -= 2)
      plan = this.#plans.call("ifthenelse", this.#decided(args[i]), this.value(args[i + 1]), plan);
    return plan;
  }
}
