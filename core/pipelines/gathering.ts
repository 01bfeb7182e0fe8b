// For an operator that consumes a stream on one thread, but can leave part of its work on the rows to all.

import type { Context } from "../algebra/context.ts";
import type { Stream } from "../columns/batch.ts";
import { type PortableRecipe, portableFrom, recipeOf } from "../execution/portable.ts";
import { eachMorsel, layerKind } from "./layers.ts";
import { roundsOf, runRound, withLayers } from "./rounds.ts";

/** Turns any stretch of a stream into data that survives `structuredClone`. */
export type Preparing<T> = (rows: Stream) => Iterable<T>;

const preparingLayer = layerKind<PortableRecipe>("prepare", (recipe, workshop) =>
  eachMorsel(portableFrom<Preparing<unknown>>(recipe, workshop)),
);

/** What `prepare`, which must be portable, gives for the stream, in the order of the rows. */
export function* preparedOnThreads<T>(context: Context, stream: Stream, prepare: Preparing<T>): Generator<T> {
  const layer = preparingLayer(eachMorsel(prepare), (enlist) => recipeOf(prepare, enlist));
  for (const round of roundsOf(stream)) yield* runRound<T>(withLayers(round, layer), context);
}
