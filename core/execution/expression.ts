import type { Binding } from "../algebra/operator.ts";
import { type CallPlan, childrenOf, freeParameters, type Parameter, type Plan } from "../types/plan.ts";
import { fieldsOf } from "../types/type.ts";
import type { Compiler, Thunk } from "./compiler.ts";
import { EVERYTHING } from "./demand.ts";

/** An attribute of a parameter that changes from row to row; a value parameter has the one attribute 0. */
export interface Input {
  readonly parameter: number;
  readonly attribute: number;
}

/** A call that becomes part of the generated code. Any other is a closure that the code calls. */
export const isGenerated = (plan: Plan): plan is CallPlan => plan.kind === "call" && !("run" in plan.binding);

export const planOf = (parameter: Parameter): Plan => ({ kind: "parameter", type: parameter.type, parameter });

/** What all the loops over one expression share: its inputs and its bound operators. */
export class Expression {
  readonly inputs: Input[] = [];
  /** The calls that an error may come from, by the number that the code keeps in `site`. */
  readonly sites: CallPlan[] = [];
  readonly #bindings = new Map<Plan, Binding>();
  readonly #thunks = new Map<Plan, Thunk>();
  readonly #inputsOfCalls = new Map<Plan, readonly number[]>();

  constructor(
    readonly root: Plan,
    readonly varying: readonly Parameter[],
    readonly compiler: Compiler,
  ) {
    this.#findInputs(root);
  }

  /** The input that the plan is, if it is one. */
  inputOf(plan: Plan): number | undefined {
    const field = plan.kind === "call" && "field" in plan.binding ? plan.binding.field : undefined;
    const subject = field === undefined ? plan : (plan as CallPlan).args[0];
    const parameter = subject.kind === "parameter" ? this.varying.indexOf(subject.parameter) : -1;
    if (parameter < 0 || fieldsOf(plan.type)) return undefined;
    const attribute = field ?? 0;
    const known = this.inputs.findIndex((input) => input.parameter === parameter && input.attribute === attribute);
    return known >= 0 ? known : this.inputs.push({ parameter, attribute }) - 1;
  }

  /** The input that the plan depends on, if it depends on one only. */
  soleInput(plan: Plan): number | undefined {
    const inputs = this.#findInputs(plan);
    return inputs.length === 1 && inputs[0] >= 0 ? inputs[0] : undefined;
  }

  varyingIn(plan: Plan): Parameter[] {
    const free = freeParameters(plan);
    return this.varying.filter((parameter) => free.has(parameter));
  }

  bindingOf(plan: CallPlan): Binding {
    const binding = this.#bindings.get(plan) ?? this.compiler.bind(plan, EVERYTHING);
    this.#bindings.set(plan, binding);
    return binding;
  }

  thunkOf(plan: Plan): Thunk {
    const thunk = this.#thunks.get(plan) ?? this.compiler.compile(plan, EVERYTHING);
    this.#thunks.set(plan, thunk);
    return thunk;
  }

  /** Gives the distinct inputs that the plan depends on; -1 among them stands for a whole tuple. */
  #findInputs(plan: Plan): readonly number[] {
    const input = this.inputOf(plan);
    if (input !== undefined) return [input];
    if (!isGenerated(plan) && !(plan === this.root && plan.kind === "list"))
      return this.varyingIn(plan).map((parameter) => this.inputOf(planOf(parameter)) ?? -1);
    const known = this.#inputsOfCalls.get(plan);
    if (known) return known;
    const inputs = new Set<number>();
    for (const child of childrenOf(plan)) for (const each of this.#findInputs(child)) inputs.add(each);
    this.#inputsOfCalls.set(plan, [...inputs]);
    return [...inputs];
  }
}
