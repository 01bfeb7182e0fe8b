import { plannerSettings } from "../algebras/sql/index.ts";
import { Cancelled, type Outcome, parameters } from "../core/host.ts";
import { assumptions, type Context, type Plan, service, substitute, Table, UserError } from "../core/index.ts";
import { valueOfParameter } from "./binding/parameters.ts";
import { CompiledPlan } from "./compiled-plans.ts";
import { Draft, drafts, relyOn } from "./plan-draft.ts";
import type { PlannedSql } from "./planning.ts";

const MAX_PLANS = 100;

interface Planned {
  readonly plan: Plan;
}

interface Entry {
  readonly planned: Planned;
  /** The one that the plan's operators were bound with. */
  readonly context: Context;
  readonly draft: Draft;
  /** Looked for when the plan is used a second time. */
  compiled?: CompiledPlan | "none";
}

const plans = service("SQL plans", () => new Map<string, Entry>());

/**
 * Equal for values that plan alike: a relation until its size has about doubled or halved, and an index while it is
 * current for the same one of the `tables`. All else is told by its identity.
 */
function stateOf(value: unknown, tables: readonly string[], { objects }: Context): unknown {
  if (value instanceof Table) return Math.floor(Math.log2(value.rowCount + 1));
  if (typeof value !== "object" || value === null || !("origin" in value)) return value;
  const { version, ...origin } = (value.origin ?? {}) as { version?: unknown };
  return JSON.stringify([origin, tables.filter((name) => (objects.valueOf(name) as Table).version === version)]);
}

function entryFor(context: Context, make: (context: Context) => Planned, isForAnyValues: boolean): Entry {
  const { objects } = context;
  const draft = new Draft(isForAnyValues);
  context.use(drafts).current = draft;
  // These come first, so that no later question is about an object that has gone.
  relyOn(context, "limit", (now) => now.use(plannerSettings).broadcastBytes);
  relyOn(context, "objects", (now) => now.objects.outline?.());
  const used = new Set<string>();
  const watched = new Proxy(objects, {
    get(_, key: keyof typeof objects) {
      if (key === "valueOf") return (name: string) => used.add(name) && objects.valueOf(name);
      const member = objects[key];
      return typeof member === "function" ? member.bind(objects) : member;
    },
  });
  const own = { ...context, objects: watched };
  const planned = make(own);
  own.objects = objects;
  if (context.use(assumptions).areMade) draft.isKept = false;
  const tables = [...used].filter((name) => objects.valueOf(name) instanceof Table);
  for (const name of used) relyOn(context, `value ${name}`, (now) => stateOf(now.objects.valueOf(name), tables, now));
  return { planned, context: own, draft };
}

/** The plan with this command's values in the places of its parameters. */
function filled({ planned, draft: { slots, types } }: Entry, context: Context): Planned {
  const given = context.use(parameters);
  const count = given.values?.length ?? 0;
  if (count > types.length) throw new UserError(`a value was given for $${count}, which the command does not have`);
  given.inferred = Array.from(types, (type) => type ?? "string");
  if (slots.size === 0) return planned;
  const plan = substitute(planned.plan, (part) => {
    const parameter = part.kind === "constant" && slots.get(part);
    if (!parameter) return undefined;
    const { type, value } = valueOfParameter(parameter, context);
    if (type === parameter.type) return { ...part, value };
    throw new UserError(`parameter ${parameter.position} is an ${type}, which is not supported here`);
  });
  return { ...planned, plan };
}

const keyOf = (text: string, context: Context): string => `${context.use(parameters).signature} ${text}`;

const stillHolds = ({ draft }: Entry, context: Context): boolean =>
  [...draft.observations.values()].every(({ ask, answer }) => ask(context) === answer);

/** The outcome of a query that is kept compiled. Undefined for any other command. */
export function runCompiled(text: string, context: Context): Outcome | undefined {
  const { values, onlyDescribes } = context.use(parameters);
  const [cache, key] = [context.use(plans), keyOf(text, context)];
  const entry = onlyDescribes ? undefined : cache.get(key);
  if (!entry || entry.compiled === "none" || values?.length !== entry.draft.types.length) return undefined;
  if (!stillHolds(entry, context)) return undefined;
  const planned = entry.planned as PlannedSql;
  Object.assign(entry.context, context);
  entry.compiled ??= CompiledPlan.of(planned, entry.draft, context) ?? "none";
  const value = entry.compiled === "none" ? undefined : entry.compiled.run(context);
  if (!value) return undefined;
  cache.delete(key);
  cache.set(key, entry);
  const { plan, headings } = planned;
  return { command: "SELECT", rows: value.rowCount, result: { kind: "value", type: plan.type, value, headings } };
}

function forAnyValues(text: string, context: Context, make: (context: Context) => Planned): Entry {
  const cache = context.use(plans);
  const key = keyOf(text, context);
  const known = cache.get(key);
  cache.delete(key);
  const holds = known && stillHolds(known, context);
  // What a binding has kept, such as an aggregate's steps, must see this command and not the one that has ended.
  if (holds) Object.assign(known.context, context);
  const entry = holds ? known : entryFor(context, make, true);
  if (entry.draft.isKept) cache.set(key, entry);
  if (cache.size > MAX_PLANS) cache.delete(cache.keys().next().value as string);
  return entry;
}

/**
 * The plan that `make` gave for this text before, if all that it relied on is still the same. Where a query needs
 * a parameter to be a constant, as the name of a file is, it is planned for these values alone.
 */
export function cachedPlan<P extends Planned>(text: string, context: Context, make: (context: Context) => P): P {
  try {
    return filled(forAnyValues(text, context, make), context) as P;
  } catch (error) {
    const hasValues = context.use(parameters).values?.length;
    if (!hasValues || !(error instanceof UserError) || error instanceof Cancelled) throw error;
    return filled(entryFor(context, make, false), context) as P;
  } finally {
    context.use(drafts).current = new Draft(false);
  }
}
