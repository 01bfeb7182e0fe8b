// What a task computes. It is data: a typed plan, whose only objects are the inputs.

import {
  type Access,
  currentAccess,
  listFromPlain,
  listToPlain,
  packPlain,
  planToList,
  planToPlain,
  type Statistics,
  unpackPlain,
} from "../core/host.ts";
import type { Context, NestedList, Plan, Type } from "../core/index.ts";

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

/** A piece of at most `inline` bytes gets no file: it travels with the report, and on with the tasks that read it. */
export type ProgramOutput =
  | { readonly form: "value" }
  | {
      readonly form: "stream";
      readonly attributes?: readonly string[] | undefined;
      readonly statistics: boolean;
      readonly inline: number;
    }
  | {
      readonly form: "buckets";
      readonly attributes?: readonly string[] | undefined;
      readonly key: string;
      readonly count: number;
      readonly inline: number;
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
  /** Set for a client of a server. */
  readonly access?: Access | undefined;
}

/** No script can spell it, so it hides no attribute. */
export const inputName = (input: number): string => `$${input + 1}`;

// The encoder's results share a buffer, all of which would be cloned with them.
export const encode = (value: unknown): Uint8Array => new Uint8Array(packPlain(value));

/** Its task gets the access of the command that is running. */
export function encodeProgram(program: Program): Uint8Array {
  const access = currentAccess();
  return encode(access ? { ...program, access: { readOnly: access.readOnly, files: access.files } } : program);
}

export const encodePlan = (plan: Plan, context: Context): Uint8Array => encode(planToPlain(plan, context));

export const encodeList = (plan: Plan, context: Context): Uint8Array => encode(listToPlain(planToList(plan, context)));

export const decodeList = (bytes: Uint8Array): NestedList => listFromPlain(unpackPlain(bytes));

export const decodeStatistics = (bytes: Uint8Array | undefined) => bytes && (unpackPlain(bytes) as Statistics);
