// What a task computes. It is data: a typed plan, whose only objects are the inputs.

import * as v from "valibot";
import {
  checkExpression,
  listFromPlain,
  listToPlain,
  messageOf,
  type PlainPlan,
  packPlain,
  planFromPlain,
  planToList,
  planToPlain,
  type Statistics,
  unpackPlain,
} from "../core/host.ts";
import { type Context, type NestedList, type Plan, type Type, UserError } from "../core/index.ts";
import { bytes, checked, count } from "../psfs/rpc.ts";

/** Made of pieces: their tuples as a `stream` or as a `table`, or the one piece that is a `value`. */
export interface ProgramInput {
  /** For messages. */
  readonly label: string;
  readonly type: Type;
  readonly form: "stream" | "table" | "value";
  /** Those that the expression reads; all if missing. */
  readonly attributes?: readonly string[] | undefined;
  /** A relation without a piece is empty rather than an error. */
  readonly absentIsEmpty?: boolean;
}

export type ProgramOutput =
  | { readonly form: "value" }
  | { readonly form: "stream"; readonly attributes?: readonly string[] | undefined; readonly statistics: boolean }
  | {
      readonly form: "buckets";
      readonly attributes?: readonly string[] | undefined;
      readonly key: string;
      readonly count: number;
    };

export interface Expression {
  /** The typed plan, in which the object `inputName(i)` is input i. */
  readonly plan?: Uint8Array | undefined;
  /** The same as a nested list, the form in which an unexecuted map is stored. It is checked if there is no plan. */
  readonly list?: Uint8Array | undefined;
  readonly type: Type;
  readonly inputs: readonly ProgramInput[];
}

export interface Program extends Expression {
  readonly output: ProgramOutput;
  readonly database: string;
  readonly encoding: string;
}

/** No script can spell it, so it hides no attribute. */
export const inputName = (input: number): string => `$${input + 1}`;

// The encoder's results share a buffer, all of which would be cloned with them.
export const encode = (value: unknown): Uint8Array => new Uint8Array(packPlain(value));

export const encodePlan = (plan: Plan, context: Context): Uint8Array => encode(planToPlain(plan, context));

export const encodeList = (plan: Plan, context: Context): Uint8Array => encode(listToPlain(planToList(plan, context)));

export const decodeList = (bytes: Uint8Array): NestedList => listFromPlain(unpackPlain(bytes));

export const decodePlan = ({ plan, list }: Expression, context: Context): Plan =>
  plan
    ? planFromPlain(checked(planShape, unpackPlain(plan)) as unknown as PlainPlan, context)
    : checkExpression(decodeList(list as Uint8Array), context);

export const decodeStatistics = (bytes: Uint8Array | undefined) => bytes && (unpackPlain(bytes) as Statistics);

const typeShape: v.GenericSchema<Type> = v.lazy(() => v.union([v.string(), v.array(typeShape)]));
const attributes = v.optional(v.array(v.string()));
const planShape = v.object({
  parameters: v.array(v.object({ name: v.string(), type: typeShape })),
  nodes: v.pipe(
    v.array(v.looseObject({ children: v.array(count), type: v.optional(typeShape), name: v.optional(v.string()) })),
    v.check((nodes) => nodes.every(({ children }, position) => children.every((child) => child < position))),
  ),
});
const programShape = v.looseObject({
  plan: v.optional(bytes),
  list: v.optional(bytes),
  type: typeShape,
  inputs: v.array(
    v.looseObject({ label: v.string(), type: typeShape, form: v.picklist(["stream", "table", "value"]), attributes }),
  ),
  output: v.variant("form", [
    v.looseObject({ form: v.literal("value") }),
    v.looseObject({ form: v.literal("stream"), attributes, statistics: v.boolean() }),
    v.looseObject({ form: v.literal("buckets"), attributes, key: v.string(), count }),
  ]),
  database: v.string(),
  encoding: v.string(),
});

/** Runs a step that reads what a peer has sent, whose faults are the message's. */
export function decoding<T>(step: () => T): T {
  try {
    return step();
  } catch (error) {
    if (error instanceof UserError) throw error;
    throw new UserError(`malformed message: its task cannot be read (${messageOf(error)})`, { cause: error });
  }
}

export const decodeProgram = (packed: Uint8Array): Program =>
  decoding(() => checked(programShape, unpackPlain(packed)));
