import { plannerSettings } from "../algebras/sql/index.ts";
import { type Context, service, Table, writeList } from "../core/index.ts";

const MAX_PLANS = 100;

const planning = service("the SQL plan in the making", () => ({ isKept: true }), { scope: "query" });

/** For a plan that rests on what may change unnoticed, such as the clock or a file. */
export function planOnce(context: Context): void {
  context.use(planning).isKept = false;
}

/** Something that planning asked of the session, and the answer that it got. */
interface Observation {
  ask(context: Context): unknown;
  readonly answer: unknown;
}

/** Equal for values that plan alike. Relations and indexes change in place; all else is told by its identity. */
function stateOf(value: unknown): unknown {
  if (value instanceof Table) return value.version;
  return typeof value === "object" && value !== null && "origin" in value ? JSON.stringify(value.origin) : value;
}

interface Entry {
  readonly plan: unknown;
  /** The one that the plan's operators were bound with. */
  readonly context: Context;
  readonly observations: readonly Observation[];
}

const plans = service("SQL plans", () => new Map<string, Entry>());

/** The plan that `make` gave for this text before, if all that it looked at is still the same. */
export function cachedPlan<P>(text: string, context: Context, make: (context: Context) => P): P {
  const cache = context.use(plans);
  const known = cache.get(text);
  if (known?.observations.every(({ ask, answer }) => ask(context) === answer)) {
    // What a binding has kept, such as an aggregate's steps, must see this command and not the one that has ended.
    Object.assign(known.context, context);
    return known.plan as P;
  }

  const { objects } = context;
  const observations = new Map<string, Observation>();
  const observe = (question: string, ask: Observation["ask"]): void => {
    if (!observations.has(question)) observations.set(question, { ask, answer: ask(context) });
  };
  // These come first, so that no later question is about an object that has gone.
  observe("limit", (now) => now.use(plannerSettings).broadcastBytes);
  observe("database", (now) => now.objects.databaseName);
  observe("objects", (now) =>
    [...now.objects.names()]
      .map((name) => `${name} ${now.objects.hasValue(name)} ${writeList(now.objects.typeOf(name) ?? [])}`)
      .join(),
  );
  const watched: Context["objects"] = {
    databaseName: objects.databaseName,
    names: () => objects.names(),
    typeOf: (name) => objects.typeOf(name),
    hasValue: (name) => objects.hasValue(name),
    namedType: (name) => objects.namedType(name),
    valueOf(name) {
      observe(`value ${name}`, (now) => stateOf(now.objects.valueOf(name)));
      return objects.valueOf(name);
    },
  };
  const own = { ...context, objects: watched };
  const plan = make(own);
  own.objects = objects;
  cache.delete(text);
  if (context.use(planning).isKept) cache.set(text, { plan, context: own, observations: [...observations.values()] });
  if (cache.size > MAX_PLANS) cache.delete(cache.keys().next().value as string);
  return plan;
}
