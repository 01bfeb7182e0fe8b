// A wrong declaration gives wrong answers far from its cause, so each is checked: on loading, and against every call.

import type { Context } from "../algebra/context.ts";
import { type Declarations, declarationsOf } from "../algebra/declarations.ts";
import type { Operator } from "../algebra/operator.ts";
import type { CallPlan, Plan } from "../types/plan.ts";
import { isStream, tupleWithin } from "../types/type.ts";
import { guarded } from "./guards.ts";
import { brief, each, field, flag, isObject, oneOf, optional, type Shape, shapeProblem } from "./shapes.ts";

/** Without a call, any position will do. */
function shapesFor(call: CallPlan | undefined): Record<keyof Declarations, Shape> {
  const position = (what: string, fits: (argument: Plan) => boolean) =>
    field(`the position of ${what} among its arguments, from 0`, (value) => {
      const argument = call?.args[value as number];
      return Number.isInteger(value) && (call ? argument !== undefined && fits(argument) : (value as number) >= 0);
    });
  const list = position("a list", ({ kind }) => kind === "list");
  const names = position("a name or list", ({ kind }) => kind === "identifier" || kind === "list");
  const tuples = position("a stream, relation or index", ({ type }) => tupleWithin(type) !== undefined);
  const several = optional(field(`an array, each item ${tuples.expected}`, each(tuples.fits)));
  const isKey = (key: unknown) => names.fits(key) || (isObject(key) && typeof key.attribute === "string");
  const keys = field(
    `"all" or an array of keys, each { attribute, descending } or ${names.expected}`,
    (value) => value === "all" || each(isKey)(value),
  );
  const keysPerInput = field(`an array with, for each input, ${keys.expected}`, each(keys.fits));
  const isPartitioning = (value: unknown) =>
    isObject(value) &&
    each((name) => typeof name === "string")(value.attributes) &&
    typeof value.hash === "string" &&
    Number.isInteger(value.buckets);
  return {
    splits: {
      byRow: optional(position("a stream", ({ type }) => isStream(type))),
      byKey: optional(keysPerInput),
      merges: optional(oneOf("again", "states")),
    },
    needs: { order: keysPerInput },
    keeps: {
      from: several,
      either: flag,
      only: optional(list),
      renames: flag,
      computes: optional(list),
      everyTuple: flag,
      order: flag,
      nothingElse: flag,
    },
    makes: { order: optional(keys), partitioning: optional(field("{ attributes, hash, buckets }", isPartitioning)) },
    touches: {
      reads: several,
      invalidates: several,
      reports: optional(oneOf("insert", "delete", "update")),
      maintains: several,
      servers: flag,
      session: flag,
    },
  };
}

const SHAPES = shapesFor(undefined);
const NAMES = Object.keys(SHAPES) as (keyof Declarations)[];

function problemOf(name: keyof Declarations, declared: unknown, shape: Shape): string | undefined {
  if (declared === undefined) return undefined;
  if (!isObject(declared) || Array.isArray(declared)) return `${name} must be an object, but is ${brief(declared)}`;
  const unknown = Object.keys(declared).find((key) => !(key in shape));
  const problem =
    shapeProblem(declared, shape) ??
    (unknown && `there is no field ${unknown}; the fields are ${Object.keys(shape).join(", ")}`);
  return problem && `${name}: ${problem}`;
}

/** What is wrong with the declarations, as far as that shows without a call. */
export function declarationProblem(operator: Operator): string | undefined {
  const stated = declarationsOf(operator);
  const fixed = NAMES.filter((name) => typeof stated[name] !== "function");
  const { touches } = stated;
  if (typeof touches === "object" && (touches?.invalidates || touches?.maintains) && !operator.effects)
    return "it changes a relation or index, so it must declare effects: true";
  return fixed.map((name) => problemOf(name, stated[name], SHAPES[name])).find(Boolean);
}

/** Makes each declaration a function that fails if what it gives does not fit the call. */
export function guardDeclarations(operator: Operator, who: string): void {
  for (const name of NAMES) {
    const declared = declarationsOf(operator)[name];
    if (declared === undefined) continue;
    const checked = (call: CallPlan, context: Context) => {
      const given = typeof declared === "function" ? declared(call, context) : declared;
      const problem = problemOf(name, given, shapesFor(call)[name]);
      if (problem) throw new TypeError(problem);
      return given;
    };
    Object.assign(operator, { [name]: guarded(who, checked) });
  }
}
