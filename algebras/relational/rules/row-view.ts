import {
  type CallPlan,
  type FunctionPlan,
  fieldsOf,
  freeParameters,
  isCall,
  isPure,
  type Plan,
  type PlanBuilder,
  substitute,
  type Type,
} from "../../../core/index.ts";
import { asReshaping, itemsOf, nameIn } from "./steps.ts";

/** The functions of a `funlist`. */
export const functionsIn = (list: Plan): FunctionPlan[] =>
  itemsOf(list).map((item) => itemsOf(item)[1] as FunctionPlan);

const MAX_MERGED_PARTS = 400;

/** Whether it is worth merging with more. Merging repeats parts, so that a chain of steps could double with each. */
export function isSmall(plan: Plan): boolean {
  let parts = 0;
  substitute(plan, (part) => (++parts > MAX_MERGED_PARTS ? part : undefined));
  return parts <= MAX_MERGED_PARTS;
}

/** What a chain of filters, projections and extensions does to one tuple, as expressions over that tuple. */
export class RowView {
  private constructor(
    readonly plans: PlanBuilder,
    /** The identity function, whose parameter all the expressions use. */
    private readonly base: FunctionPlan,
    private readonly computed: ReadonlyMap<string, Plan>,
    private readonly conditions: readonly Plan[],
  ) {}

  static of(tuple: Type, plans: PlanBuilder): RowView {
    return new RowView(
      plans,
      plans.function([tuple], (row) => row),
      new Map(),
      [],
    );
  }

  /** The view after one more operator; undefined for any other operator, or one that uses its tuple as a whole. */
  after(step: CallPlan): RowView | undefined {
    if (isCall(step as Plan, "filter")) {
      const condition = this.#bodyOf(step.args[1] as FunctionPlan);
      return condition && new RowView(this.plans, this.base, this.computed, [...this.conditions, condition]);
    }
    const reshaping = asReshaping(step, this.plans);
    const list = reshaping?.computed;
    if (!list) return reshaping && this;
    const computed = new Map(this.computed);
    for (const [i, fn] of functionsIn(list).entries()) {
      const body = this.#bodyOf(fn);
      if (!body) return undefined;
      computed.set(nameIn(itemsOf(list)[i]), body);
    }
    return new RowView(this.plans, this.base, computed, this.conditions);
  }

  /** Whether a tuple passes all the filters; undefined if there are none. */
  condition(): FunctionPlan | undefined {
    if (this.conditions.length === 0) return undefined;
    return this.#asFunction(this.conditions.reduce((all, next) => this.plans.call("and", all, next)));
  }

  attribute(name: string): FunctionPlan {
    return this.#asFunction(this.#valueOf(name));
  }

  #valueOf(name: string): Plan {
    return this.computed.get(name) ?? this.plans.attribute(this.base.body, name);
  }

  #asFunction(body: Plan): FunctionPlan {
    return this.plans.function([this.base.body.type], (row) => this.plans.inline({ ...this.base, body }, row));
  }

  #bodyOf(fn: FunctionPlan): Plan | undefined {
    const [parameter] = fn.parameters;
    if (!isPure(fn) || !fieldsOf(parameter.type)) return undefined;
    const body = substitute(fn.body, (part) => {
      if (!isCall(part, "attr")) return undefined;
      const [tuple, name] = part.args;
      return tuple.kind === "parameter" && tuple.parameter === parameter ? this.#valueOf(nameIn(name)) : undefined;
    });
    const hasGrownLarge = this.computed.size > 0 && !isSmall(body);
    return hasGrownLarge || freeParameters(body).has(parameter) ? undefined : body;
  }
}
