import type { CompiledFunction } from "../../algebra/call.ts";
import type { Batch } from "../../columns/batch.ts";
import type { Schema } from "../../types/schema.ts";

/**
 * Which tuples of one input a join gives by themselves, besides any pairs: those with a partner, those without, or all
 * with a bool that says which. The bool of `inMarked` is that of SQL's IN, which compares the last key attribute.
 */
export type Singles = "none" | "matched" | "unmatched" | "marked" | "inMarked";

export interface Side {
  readonly schema: Schema;
  /** The positions of the key attributes. */
  readonly keys: readonly number[];
  readonly singles: Singles;
}

/** Partners, ordered by probe row. The arrays are good until the next pairs are asked for. */
export interface Pairs {
  readonly probeRows: Int32Array;
  readonly buildRows: Int32Array;
  /** No later pairs have a probe row before this one. */
  readonly settled: number;
}

/** An index that stands in for the hash table. It finds candidates, each pair once, and the predicate decides. */
export interface Search<Index = unknown> {
  readonly bytesPerRow: number;
  /** Of rows of the first (0) or second (1) input. Threads share it, so it is plain data with arrays of `allocate`. */
  index(rows: Batch, side: number): Index;
  /**
   * Prepares one thread. With `paired`, one partner for each row is enough: rows that are marked 1 there, even
   * meanwhile, may be left out, and the order does not matter.
   */
  open(index: Index, rows: Batch, side: number): (probe: Batch, paired?: Uint8Array) => Iterable<Pairs>;
}

/** What a hash join computes. It makes a table of the build side and looks the probe side up in it. */
export interface Join {
  readonly probe: Side;
  readonly build: Side;
  /** Whether the result has pairs. Singles are then padded with undefined values. */
  readonly pairs: boolean;
  /** The attributes of the build side come first in a pair. */
  readonly buildFirst?: boolean;
  /** Whether an undefined key equals an undefined key. */
  readonly undefinedMatches?: boolean;
  /** Says which pairs with equal keys are partners. It takes the sides in the order of a pair, and should be portable. */
  readonly predicate?: CompiledFunction | undefined;
  /** For a join with a predicate and no keys. It should be portable. */
  readonly search?: Search | undefined;
  /** The result need not keep the order of the probe side even if the table fits in memory. */
  readonly anyOrder?: boolean;
  /** The inputs may be read in any order, or not at all. */
  readonly pure?: boolean;
}

export const isReversible = (join: Join): boolean => join.probe.singles !== "inMarked";

/** The same join with the roles of its inputs exchanged. */
export function reversed(join: Join): Join {
  return { ...join, probe: join.build, build: join.probe, buildFirst: !join.buildFirst };
}

/** Whether the side's tuples show in the result even if they have no partner. */
export const isPreserved = ({ singles }: Side): boolean => singles !== "none" && singles !== "matched";
