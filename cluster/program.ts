// What a task computes. It is data: the server checks the expression again, against nothing but the inputs.

import { listFromPlain, listToPlain, packPlain, planToList, type Statistics, unpackPlain } from "../core/host.ts";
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
  /** A nested list, in which `inputName(i)` stands for input i. */
  readonly list: Uint8Array;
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

/** `inputOf` gives the number of the input that a part of the plan stands for. */
export function encodePlan(plan: Plan, context: Context, inputOf: (part: Plan) => number | undefined): Uint8Array {
  const override = (part: Plan) => {
    const input = inputOf(part);
    return input === undefined ? undefined : inputName(input);
  };
  return encode(listToPlain(planToList(plan, context, override)));
}

export const decodeList = (bytes: Uint8Array): NestedList => listFromPlain(unpackPlain(bytes));

export const decodeStatistics = (bytes: Uint8Array | undefined) => bytes && (unpackPlain(bytes) as Statistics);
