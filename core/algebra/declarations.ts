// What an operator may say about its work, so that rules and planners need not know it by name.
// Arguments are told by their position, from 0. An operator that declares nothing is left alone.

import type { CallPlan } from "../types/plan.ts";
import type { Context } from "./context.ts";
import type { Operator } from "./operator.ts";

export interface Declarations {
  readonly splits?: PerCall<Splitting>;
  readonly needs?: PerCall<Needs>;
  readonly keeps?: PerCall<Keeping>;
  readonly makes?: PerCall<Making>;
  readonly touches?: PerCall<Touching>;
}

/** Scalars and aggregates say in other ways how they split, so fields of these names are their authors' own. */
export const declarationsOf = (operator: Operator): Declarations =>
  operator.madeBy === "overloaded" || operator.madeBy === "aggregate" ? {} : operator;

/** The same for every call, or worked out from the call. */
export type PerCall<T> = T | ((call: CallPlan, context: Context) => T | undefined);

export interface OrderKey {
  readonly attribute: string;
  readonly descending?: boolean;
}

/**
 * Attributes: `all` of the input, or some. A number is an argument that names one or lists several, as `sortby` does.
 */
export type Keys = "all" | readonly (number | OrderKey)[];

/** The ways in which the work can be divided. Each holds only for inputs that are as the operator `needs` them. */
export interface Splitting<K = Keys> {
  /**
   * The stream that may be cut into consecutive stretches. Running the operator on each, with its other arguments
   * whole, and concatenating the results gives the same rows in the same promised order.
   */
  readonly byRow?: number | undefined;
  /**
   * Keys of its first argument, then of its second. Running it on parts in which equal keys are together, and uniting
   * the results, gives the same rows. This is the partitioning that it needs.
   */
  readonly byKey?: readonly K[] | undefined;
  /**
   * It can run on consecutive stretches of its first argument. The results are merged by running it `again` on their
   * concatenation, or as the `states` of its aggregates, if those can merge.
   */
  readonly merges?: "again" | "states" | undefined;
}

export interface Needs<K = Keys> {
  /** Of its first argument, then of its second. */
  readonly order: readonly K[];
}

/** Each tuple of the result has the attributes of one input tuple unchanged, as far as it has their names. */
export interface Keeping {
  /** The streams or relations of which that holds. Default: the first argument. */
  readonly from?: readonly number[];
  /** A tuple comes from just one of those, and not from one of each. */
  readonly either?: boolean;
  /** It holds only of the attributes that this argument lists. */
  readonly only?: number;
  /** The attributes keep their positions instead of their names. */
  readonly renames?: boolean;
  /** The argument that lists `Name: function of the tuple` for all other attributes of the result. */
  readonly computes?: number;
  /** Each input tuple gives exactly one tuple, which has no other id. */
  readonly everyTuple?: boolean;
  /** The result is in the order of the input, or of the first of several. */
  readonly order?: boolean;
  /** It does nothing but what it declares, so a rule may have that done in another way. */
  readonly nothingElse?: boolean;
}

export interface Making<K = Keys> {
  /** The result is sorted like this, and tuples that tie stay in the order in which they came. */
  readonly order?: K | undefined;
  readonly partitioning?: Partitioning | undefined;
}

/** A tuple lies in the bucket that the hash of its attributes names. Inputs lie alike only if hash and buckets agree. */
export interface Partitioning {
  readonly attributes: readonly string[];
  /** The name of the hash function. */
  readonly hash: string;
  readonly buckets: number;
}

/** What it does to the relations and indexes among its arguments, and beyond them. */
export interface Touching {
  readonly reads?: readonly number[];
  /** Relations that it changes, which leaves their indexes behind. */
  readonly invalidates?: readonly number[];
  /** @internal Objects to which it gives a new value. */
  readonly replaces?: readonly number[];
  /** Its result lists all changes to the first of those, as `insert`, `deletedirect` or `updatedirect` does. */
  readonly reports?: "insert" | "delete" | "update";
  /** Indexes that it changes as its first argument reports. It passes that report on. */
  readonly maintains?: readonly number[];
  /** It directs the data servers, so it cannot be part of a job. */
  readonly servers?: boolean;
  /** @internal How it moves rows between processes, in the words of `explain`. */
  readonly exchange?: string;
  /** It needs a service of its session or task, so it stays on the thread of that. */
  readonly session?: boolean;
}
