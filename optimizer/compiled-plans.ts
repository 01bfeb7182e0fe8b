// Compiling a lookup takes several times as long as running it, so one that comes again is kept compiled.

import { Cancelled, childrenOf, compileForReuse, runningQuery, sessionEditor } from "../core/host.ts";
import { type Context, declaredBy, isPure, type Plan, substitute, Table, UserError } from "../core/index.ts";
import { valueOfParameter } from "./binding/parameters.ts";
import type { Step } from "./physical/flow.ts";
import type { Draft } from "./plan-draft.ts";
import type { PlannedSql } from "./planning.ts";

/** What is kept runs on one thread, and its rewrite rules have not seen the parameters' values. */
const MOST_ROWS = 1000;

const isSmall = ({ rows, inputs }: Step): boolean => rows <= MOST_ROWS && inputs.every(isSmall);

const partsOf = (plan: Plan): Plan[] => [plan, ...childrenOf(plan).flatMap(partsOf)];

/** An operator may hold on to what depends on no parameter, and a command's temporary values end with it. */
function keepsNothing(plan: Plan, { slots }: Draft, context: Context): boolean {
  return partsOf(plan).every((part) => {
    if (part.kind !== "call") return part.kind !== "apply";
    const { touches } = declaredBy(part, context);
    if (touches?.session || touches?.servers || context.registry.isPlugIn(part.operator)) return false;
    return !("run" in part.binding) || partsOf(part).some((each) => slots.has(each));
  });
}

/** An index changes together with its table. */
const stateOf = (value: unknown): unknown[] => [value, value instanceof Table && value.version];

export class CompiledPlan {
  #compiled: { readonly run: (values: readonly unknown[]) => unknown; readonly state: unknown[] } | undefined;
  #isUsable = true;
  #now: Context;
  /** What the operators are bound with. */
  readonly #context: Context;
  readonly #objects: readonly string[];

  private constructor(
    private readonly plan: Plan,
    private readonly draft: Draft,
    context: Context,
  ) {
    this.#now = context;
    this.#context = { ...context };
    this.#objects = [...new Set(partsOf(plan).flatMap((part) => (part.kind === "object" ? part.name : [])))];
  }

  /** Undefined unless the plan is a query that finds few rows from its parameters. */
  static of({ plan, command, steps }: PlannedSql, draft: Draft, context: Context): CompiledPlan | undefined {
    const fits = !command && draft.slots.size > 0 && steps.every(isSmall) && isPure(plan);
    return fits && keepsNothing(plan, draft, context) ? new CompiledPlan(plan, draft, context) : undefined;
  }

  /** Undefined if the query has to take the usual way, which also reports whatever is wrong with it. */
  run(context: Context): Table | undefined {
    if (!this.#isUsable || !context.use(sessionEditor).rewrites) return undefined;
    const slots = [...this.draft.slots.values()];
    const values = slots.map((slot) => valueOfParameter(slot, context));
    if (values.some(({ type }, i) => type !== slots[i].type)) return undefined;
    const state = this.#objects.flatMap((name) => stateOf(context.objects.valueOf(name)));
    this.#now = context;
    Object.assign(this.#context, context, { use: this.#use });
    try {
      if (!this.#compiled?.state.every((each, i) => each === state[i]))
        this.#compiled = { run: this.#compile(), state };
      return this.#compiled?.run(values.map(({ value }) => value)) as Table;
    } catch (error) {
      this.#compiled = undefined;
      if (!(error instanceof UserError) || error instanceof Cancelled) throw error;
      this.#isUsable = false;
      return undefined;
    }
  }

  /** An operator that asks for a service of its query may keep it, and must then not see another query. */
  readonly #use: Context["use"] = (service) => {
    if (service.scope === "query" && (service as unknown) !== runningQuery) this.#isUsable = false;
    return this.#now.use(service);
  };

  #compile() {
    const parameters = new Map(
      [...this.draft.slots.keys()].map((slot, i) => [slot, { name: `#${i}`, type: slot.type }]),
    );
    const open = substitute(this.plan, (part) => {
      const parameter = parameters.get(part);
      return parameter && { kind: "parameter", type: part.type, parameter };
    });
    return compileForReuse(open, [...parameters.values()], this.#context);
  }
}
