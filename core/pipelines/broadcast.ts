// The broadcast exchange between threads: every thread gets all of one input, and some morsels of the other.

import type { Context } from "../algebra/context.ts";
import type { Batch, Stream } from "../columns/batch.ts";
import { batchFromShared, type SharedBatch, shareBatch } from "../columns/shared-batch.ts";
import { Allowance } from "../compute/buffering/allowance.ts";
import { compacted, joinedOnThreads } from "../compute/buffering/collecting.ts";
import { Load } from "../compute/buffering/load.ts";
import { Reader } from "../compute/buffering/reader.ts";
import { Cancelled, UserError } from "../errors.ts";
import { type PortableRecipe, portableFrom, recipeOf } from "../execution/portable.ts";
import { byRuns } from "./aligned.ts";
import { Foreseen } from "./foreseen.ts";
import { eachMorsel, layerKind } from "./layers.ts";
import { isSplit, type Round, roundsOf, SplitStream, withLayers } from "./rounds.ts";

/** Prepares, once in each thread, for joining any stretch of one input with all of the input at position `side`. */
export type Pairing = (whole: Batch, side: number) => (rows: Stream) => Stream;

export interface Broadcast {
  readonly inputs: readonly [() => Stream, () => Stream];
  /** Must be portable. */
  readonly pairing: Pairing;
  /** Which input to hold whole, given a guess at their sizes, which is 0 if there is none. Undefined for neither. */
  choose(expectedRows: (side: number) => number): number | undefined;
  /** The way without threads, for inputs that cannot be split or held. */
  otherwise(first: () => Stream, second: () => Stream): Stream;
  readonly mostRows?: number;
  /** What the pairing holds for each row of the whole input. */
  readonly bytesPerRow?: number;
  /** Whether pairing one row takes microseconds. */
  isCostly?(whole: Batch): boolean;
  /** The attribute of the split input whose runs of equal values must not be cut, if any. */
  runsOf?(whole: Batch, side: number): number | undefined;
}

const pairLayer = layerKind<[PortableRecipe, SharedBatch, number]>("pair", ([recipe, whole, side], workshop) =>
  eachMorsel(portableFrom<Pairing>(recipe, workshop)(batchFromShared(whole, workshop.context.registry), side)),
);

/** A join of two inputs that are free of effects, as a layer of the pipeline of one of them. */
export function broadcastJoin(context: Context, join: Broadcast): Stream {
  return new SplitStream(context, function* () {
    const inputs = join.inputs.map((open) => new Foreseen(context, open));
    const allowance = new Allowance(context);
    try {
      const streams = inputs.map((input) => () => input.stream);
      const side = streams.some((open) => isSplit(open())) ? join.choose((at) => inputs[at].expectedRows) : undefined;
      if (side === undefined || !isSplit(streams[1 - side]())) {
        return yield* roundsOf(join.otherwise(streams[0], streams[1]));
      }
      const load = new Load(allowance, join.bytesPerRow ?? 0);
      const unheld = hold(compacted(context, streams[side]()), load, join.mostRows ?? Infinity);
      if (!unheld)
        return yield* paired(context, join, joinedOnThreads(context, load.drain()), side, streams[1 - side]());
      allowance.release();
      streams[side] = () => unheld.rows;
      try {
        yield* roundsOf(join.otherwise(streams[0], streams[1]));
      } finally {
        unheld.close();
      }
    } finally {
      allowance.release();
      for (const input of inputs) input.close();
    }
  });
}

/** Gives the stream back if it is empty, too long, or fails: the join may end before it gets that far. */
function hold(stream: Stream, load: Load, mostRows: number): { rows: Stream; close(): void } | undefined {
  const reader = new Reader(() => stream);
  let failure: UserError | undefined;
  try {
    let batch = reader.next();
    while (batch && load.add(batch) && load.rowCount <= mostRows) batch = reader.next();
    if (!batch && load.rowCount > 0) return undefined;
  } catch (error) {
    if (!(error instanceof UserError) || error instanceof Cancelled) throw error;
    failure = error;
  }
  function* rows(): Stream {
    yield* reader.rest(load.drain());
    if (failure) throw failure;
  }
  return { rows: rows(), close: () => reader.close() };
}

function* paired(context: Context, join: Broadcast, whole: Batch, side: number, rows: Stream): Generator<Round> {
  const pair = join.pairing(whole, side);
  let shared: SharedBatch | undefined;
  const layer = pairLayer(
    eachMorsel(pair),
    (enlist) => {
      shared ??= shareBatch(whole);
      return [recipeOf(join.pairing, enlist), shared, side];
    },
    join.isCostly?.(whole),
  );
  const key = join.runsOf?.(whole, side);
  if (key !== undefined) return yield* byRuns(context, rows, [key], layer, pair);
  for (const round of roundsOf(rows)) yield withLayers(round, layer);
}
