// What an operator that folds a stream tells the engine, so that a grouping can fold all its groups at once.

import type { Column } from "../columns/column.ts";
import type { Vector } from "../columns/vector.ts";
import type { Attribute } from "../types/schema.ts";
import type { Context } from "./context.ts";
import type { DataType } from "./data-type.ts";

export type Aggregation = {
  /** The attribute that is folded; missing if the rows are only counted. */
  readonly input?: Attribute;
  /** The attributes after the first, for an aggregate of several. */
  readonly moreInputs?: readonly Attribute[];
  /** The order of the rows does not matter, rounding aside. Otherwise states are merged in the order of their rows. */
  readonly anyOrder?: boolean;
  /** The aggregate that gives this one's result for all rows from its results for parts of them, as sum does for count. */
  readonly combinedBy?: string;
  /** It cannot merge, but takes so little time per row that a few threads would gain nothing by sharing out the rows. */
  readonly isLight?: boolean;
} & (
  | { readonly tally: Tally }
  | { readonly record: RecordTally }
  | {
      start(context: Context): Accumulator;
      /** The types of a state's columns. With them, the accumulator must have `stored` and `merge`. */
      readonly storedAs?: readonly DataType[];
    }
);

/** An aggregate whose state is one number and a count. All those of a grouping run in one generated loop. */
export interface Tally {
  /** Default 0. */
  readonly start?: number;
  /** Sees only defined values. Tallies with the same function share their state. */
  readonly step?: (state: number, value: number) => number;
  /** The state for the values of `first` followed by those of `second`. A tally without `step` needs none to merge. */
  readonly merge?: (first: number, second: number) => number;
  /** `counts` are the numbers of defined values. Both arrays have one entry per group, and may be changed or kept. */
  finish(states: Float64Array, counts: Float64Array): Column;
}

/** Like a tally, with several numbers. They lie in `numbers` from `at` on. Those with the same `add` share them. */
export interface RecordTally {
  readonly start: readonly number[];
  /** The numbers are always safe integers. */
  readonly whole?: boolean;
  /** Sees only rows whose values are all defined. `count` includes this one. */
  readonly add: (numbers: Float64Array, at: number, count: number, ...values: number[]) => void;
  /** Adds the state `other` of `added` later rows, at least one. `count` includes them. */
  readonly merge: (numbers: Float64Array, at: number, count: number, added: number, ...other: number[]) => void;
  /** One array for each of the numbers. All have one entry per group, and may be changed or kept. */
  finish(numbers: Float64Array[], counts: Float64Array): Column;
}

/** The states of many groups, numbered from 0. */
export interface Accumulator {
  /** Folds row i of `values`, and of `more` inputs, into the group `groups[i]`, which is less than `groupCount`. */
  add(values: Vector, groups: Int32Array, groupCount: number, ...more: Vector[]): void;
  /** The result for every group, those without rows too. */
  finish(groupCount: number): Column;
  /** Like `finish`, but more rows may follow. Undefined if that cannot be done. For running values without `merge`. */
  finishCopy?(groupCount: number): Column | undefined;
  /** Roughly what the states hold, if they can be large. It counts against the memory budget. */
  heldBytes?(): number;
  /** Called instead of `finish`: every group's state, in the columns that `storedAs` describes. */
  stored?(groupCount: number): Column[];
  /** Merges row i of such columns into the group `groups[i]`, after the rows that this has so far. */
  merge?(states: readonly Vector[], groups: Int32Array, groupCount: number): void;
}

export const aggregatedAttributes = ({ input, moreInputs = [] }: Aggregation): Attribute[] =>
  input ? [input, ...moreInputs] : [];

/** The types of the columns that hold its state; undefined if it cannot merge. A tally's begin with its count. */
export function stateTypesOf(
  aggregation: Aggregation,
  registry: { dataType(name: string): DataType | undefined },
): readonly DataType[] | undefined {
  const [int, real] = ["int", "real"].map((name) => registry.dataType(name) as DataType);
  if ("tally" in aggregation) {
    const { step, merge } = aggregation.tally;
    return step ? merge && [int, real] : [int];
  }
  if ("start" in aggregation) return aggregation.storedAs;
  const { start, whole } = aggregation.record;
  return [int, ...start.map(() => (whole ? int : real))];
}

export function resultOfNoRows(aggregation: Aggregation, context: Context): unknown {
  const one = (number = 0): Float64Array => Float64Array.of(number);
  if ("tally" in aggregation) return aggregation.tally.finish(one(aggregation.tally.start), one()).get(0);
  if ("start" in aggregation) return aggregation.start(context).finish(1).get(0);
  return aggregation.record.finish(aggregation.record.start.map(one), one()).get(0);
}
