// Functions cannot be sent to another thread. But a helper that binds the same call gets the same functions.

import type { Context, Objects } from "../algebra/context.ts";
import { UserError } from "../errors.ts";
import { type Enlist, NotShareable, type Workshop } from "../pipelines/layers.ts";
import { threadPool } from "../pool/pool.ts";
import { type SharedValue, shareValue, valueFromShared } from "../storage/shared-values.ts";
import { type PlainPlan, planFromPlain, planToPlain } from "../types/plain-plan.ts";
import { type CallPlan, childrenOf, type FunctionPlan, freeParameters, type Plan, substitute } from "../types/plan.ts";
import { declaredBy } from "../types/properties.ts";
import { functionType, isStream, type Type } from "../types/type.ts";
import type { Demand } from "./demand.ts";
import { measurementOf, type Profile } from "./profile.ts";

/** What a call's portable parts need to know of the compiler that bound it. */
export interface Origin {
  readonly context: Context;
  readonly readAllColumns: boolean;
  readonly profile: Profile | undefined;
  /** False if the query changes what helpers would read. */
  readonly mayShare: boolean;
  /** The value of a parameter, or of a subquery that has been computed. */
  knownValue(plan: Plan): { readonly value: unknown } | undefined;
}

/** One call as it was bound, with all that it has declared portable, in that order. */
export interface BoundCall {
  readonly plan: CallPlan;
  readonly demand: Demand;
  readonly origin: Origin;
  readonly portables: object[];
}

export interface PortableRecipe {
  /** A function of the call's streams. */
  readonly plan: PlainPlan;
  readonly objects: readonly (readonly [name: string, type: Type, value: SharedValue])[];
  readonly demand: Demand;
  readonly readAllColumns: boolean;
  /** Which of the portables is meant. */
  readonly position: number;
  /** For each operator inside, the number of its measurement. */
  readonly measured: readonly number[] | undefined;
}

const homes = new WeakMap<object, BoundCall>();

export function declarePortable(part: object, call: BoundCall): void {
  call.portables.push(part);
  homes.set(part, call);
}

/** The parts of a call but for its streams, which are other layers' business. `isLeaf` says where to stop. */
function partsOf(call: CallPlan, isLeaf: (plan: Plan) => boolean = () => false): Plan[] {
  const found = new Set<Plan>();
  const visit = (plan: Plan): void => {
    if (found.has(plan)) return;
    found.add(plan);
    if (!isLeaf(plan)) childrenOf(plan).forEach(visit);
  };
  call.args.filter(({ type }) => !isStream(type)).forEach(visit);
  return [...found];
}

const isRun = (plan: Plan): plan is CallPlan => plan.kind === "call" && "run" in plan.binding;

const costs = new WeakMap<CallPlan, boolean>();

/** Whether the call works on objects, or runs a plug-in or a subquery, for each row. */
export function isCostly(call: CallPlan, { registry }: Context): boolean {
  const perRow = (part: Plan): boolean =>
    part.kind === "call" &&
    freeParameters(part).size > 0 &&
    (registry.isPlugIn(part.operator) ||
      (isRun(part) &&
        isStream(part.type) &&
        !part.args.some(({ kind, type }) => kind === "parameter" || isStream(type))) ||
      part.args.some(({ type }) => registry.dataType(type)?.layout === "object"));
  const known =
    costs.get(call) ?? ((registry.isPlugIn(call.operator) && isStream(call.type)) || partsOf(call).some(perRow));
  costs.set(call, known);
  return known;
}

export function isCostlyPart(part: object): boolean {
  const home = homes.get(part);
  return home !== undefined && isCostly(home.plan, home.origin.context);
}

function runsAnywhere(call: CallPlan, context: Context): boolean {
  const { operator, binding } = call;
  const { registry } = context;
  const { splits, touches } = declaredBy(call, context);
  if (operator.volatile || operator.effects || touches?.servers || touches?.session) return false;
  if (!registry.isPlugIn(operator)) return true;
  const algebra = registry.algebraOf(operator);
  if (!algebra || context.use(threadPool).stateful.has(algebra)) return false;
  return (
    !("run" in binding) || operator.madeBy === "overloaded" || Object.values(splits).some((way) => way !== undefined)
  );
}

/** Throws NotShareable for a part that no call has declared portable, or whose call must stay on this thread. */
export function recipeOf(part: object, enlist: Enlist): PortableRecipe {
  const home = homes.get(part);
  if (!home?.origin.mayShare) throw new NotShareable();
  const { plan, demand, origin } = home;
  const { context, profile, readAllColumns } = origin;
  const outer = freeParameters(plan);
  const isGiven = (each: Plan): boolean =>
    each.kind === "object" ||
    (each.kind === "parameter" ? outer.has(each.parameter) : origin.knownValue(each) !== undefined);
  const parts = partsOf(plan, isGiven);
  const calls = parts.filter((each) => !isGiven(each)).filter((each) => each.kind === "call");
  if (![plan, ...calls].every((call) => runsAnywhere(call, context))) throw new NotShareable();

  const given = parts.filter(isGiven);
  const objects = given.map((each, at) => [`#${at}`, each.type, shared(each, origin)] as const);
  const streams = plan.args.filter(({ type }) => isStream(type));
  const parameters = streams.map(({ type }) => ({ name: "stream", type }));
  const body = substitute(plan, (each): Plan | undefined => {
    const [stream, object] = [streams.indexOf(each), given.indexOf(each)];
    if (stream >= 0) return { kind: "parameter", type: each.type, parameter: parameters[stream] };
    return object < 0 ? undefined : { kind: "object", type: each.type, name: `#${object}` };
  });
  const type = functionType(
    streams.map((stream) => stream.type),
    body.type,
  );
  return {
    plan: planToPlain({ kind: "function", type, parameters, body }, context),
    objects,
    demand,
    readAllColumns,
    position: home.portables.indexOf(part),
    measured: profile && calls.filter(isRun).map((call) => enlist(measurementOf(call, profile))),
  };
}

function shared(plan: Plan, origin: Origin): SharedValue {
  const { context } = origin;
  try {
    const value = plan.kind === "object" ? context.objects.valueOf(plan.name) : origin.knownValue(plan)?.value;
    return shareValue(plan.type, value, context);
  } catch (error) {
    // No row may need it.
    throw error instanceof UserError ? new NotShareable() : error;
  }
}

type Rebind = (plan: CallPlan, recipe: PortableRecipe, context: Context, profile?: Profile) => readonly object[];

let rebind: Rebind;

/** The compiler says how, since it imports this module. */
export function rebindWith(how: Rebind): void {
  rebind = how;
}

/** In a helper: the part that the recipe describes. */
export function portableFrom<T>(recipe: PortableRecipe, workshop: Workshop): T {
  const values = new Map<string, unknown>();
  const given = new Map(recipe.objects.map(([name, type, value]) => [name, { type, value }]));
  const objects: Objects = {
    ...workshop.context.objects,
    typeOf: (name) => given.get(name)?.type,
    hasValue: (name) => given.has(name),
    valueOf(name) {
      const { type, value } = given.get(name) as { type: Type; value: SharedValue };
      if (!values.has(name)) values.set(name, valueFromShared(type, value, context));
      return values.get(name);
    },
  };
  const context = { ...workshop.context, objects };
  const plan = (planFromPlain(recipe.plan, context) as FunctionPlan).body as CallPlan;
  const { measured } = recipe;
  const inside = measured && partsOf(plan).filter(isRun);
  const profile = measured && new Map(inside?.map((call, at) => [call as Plan, workshop.measurement(measured[at])]));
  return rebind(plan, recipe, context, profile)[recipe.position] as T;
}
