import { cluster } from "../../cluster/master/cluster.ts";
import {
  type Argument,
  type Call,
  type CallPlan,
  describeType,
  type FunctionPlan,
  fieldsOf,
  isPure,
  isStream,
  type Plan,
  type Type,
  tupleWithin,
  unwrap,
} from "../../core/index.ts";
import { MAX_PARTS } from "../../psfs/partition.ts";
import { isStorable } from "../../psfs/piece-writer.ts";
import { bool, int, text } from "../standard/index.ts";
import type { Flist } from "./flist.ts";
import { givenName } from "./names.ts";

/** An option is told by its type, or is one of the bare words. */
export type OptionKind = "string" | "text" | "int" | "bool" | "kind" | "mode";

const EXPECTED: Record<OptionKind, string> = {
  string: "a name (string)",
  text: "a path (text)",
  int: "a number (int)",
  bool: "a flag (bool)",
  kind: "DLO or DLF",
  mode: "M1, M2 or M3",
};

function kindOf(plan: Plan): Type | undefined {
  if (plan.kind !== "identifier") return plan.type;
  return /^DL[OF]$/.test(plan.name) ? "kind" : /^M[123]$/.test(plan.name) ? "mode" : undefined;
}

/** Sorts out options that may come in any order. Of two of a kind the last wins. */
export function optionsByKind(items: readonly Argument[], allowed: readonly OptionKind[], most: number) {
  items[most]?.fail(`expected at most ${most} options, but found ${items.length}`);
  const options: Partial<Record<OptionKind, Argument>> = {};
  for (const item of items) {
    const kind = allowed.find((candidate) => candidate === kindOf(item.plan));
    options[kind ?? item.reject(allowed.map((each) => EXPECTED[each]).join(", or "))] = item;
  }
  return options;
}

/** The number of data servers, of which there must be some. */
export function serverCount(call: Call): number {
  const { size } = call.context.use(cluster);
  return size > 0 ? size : call.fail("there are no data servers", "start Terzo with --servers N");
}

export interface JobOptions {
  readonly name: string | undefined;
  readonly path: string;
  readonly kind: Flist["kind"];
  readonly tasks: number;
  readonly flag: boolean | undefined;
  /** The attributes of the result that must be computed; all if undefined. */
  readonly attributes: string[] | undefined;
  readonly statistics: boolean;
  /** Only the rest of this query reads the result. */
  readonly isTransient: boolean;
  /** The query may go on until it reads the result. */
  readonly mayRunMeanwhile: boolean;
}

export function jobOptions(call: Call, options: ReturnType<typeof optionsByKind>, fn: FunctionPlan): JobOptions {
  const servers = serverCount(call);
  const result = fn.body.type;
  const kind = (options.kind?.name() ?? "DLO") as Flist["kind"];
  const body = call.argumentFor(fn.body);
  if (kind === "DLF" && !fieldsOf(unwrap(result, "stream"))) body.reject("a stream of tuples, as the result is DLF");
  if (kind === "DLO" && isStream(result))
    body.fail("a stream cannot be kept as an object", "add the option DLF, or end with consume");
  if (kind === "DLO" && !isStorable(result, call.context))
    body.fail(`a data server cannot keep a value of type ${describeType(result)}`);

  const tasks = options.int ? (options.int.constant(int) ?? 0) : servers;
  if (tasks < 1 || tasks > MAX_PARTS) options.int?.fail(`the number of tasks must be from 1 to ${MAX_PARTS}`);
  if (kind === "DLO" && tasks > servers) {
    options.int?.fail(
      `${tasks} tasks cannot each leave an object on one of ${servers} data servers`,
      "DLF allows any number",
    );
  }
  const name = givenName(options.string, result, call.context);
  const attributes = kind === "DLF" && !name ? neededAttributes(call, result) : undefined;
  const isTransient = kind === "DLF" && !name && !mayBeStored(call);
  return {
    name,
    path: options.text?.constant(text) ?? "",
    kind,
    tasks,
    flag: options.bool?.constant(bool),
    attributes,
    statistics: mayBeStored(call),
    isTransient,
    mayRunMeanwhile: isTransient && call.args.every(({ plan }) => isPure(plan)),
  };
}

/** Only a consumer that names no attributes, as `let` does, needs even one that cannot exist. */
export const mayBeStored = (call: Call): boolean => call.needs("");

const namesIn = (type: Type): string[] => fieldsOf(tupleWithin(type))?.map(([name]) => name) ?? [];

export const neededAttributes = (call: Call, type: Type): string[] => namesIn(type).filter((name) => call.needs(name));

/** The bare names in a list of options. */
export const keysIn = (list: Plan): string[] =>
  list.kind === "list" ? list.items.flatMap((item) => (item.kind === "identifier" ? item.name : [])) : [];

/** The `reads` of an operator that makes an flist. Objects and named files are complete, whatever this query needs. */
export function readsOfJob({ args, type }: CallPlan, needed: ReadonlySet<string>): string[] {
  const items = args.flatMap((argument) => (argument.kind === "list" ? argument.items : []));
  const isComplete = !isStream(unwrap(type, "flist") as Type) || items.some((item) => item.type === "string");
  return [...(isComplete ? namesIn(type) : needed), ...args.flatMap(keysIn)];
}
