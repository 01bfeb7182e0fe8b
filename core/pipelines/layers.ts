// A pipeline is a stack of layers, each of which reads from the one below. Any thread can build the stack from recipes.

import type { Context } from "../algebra/context.ts";
import type { Batch, Stream } from "../columns/batch.ts";
import type { Measurement } from "../execution/profile.ts";

/** Gives what comes of one morsel: the source's positions from `start` up to `end`. */
export type MorselReader<T = Batch> = (start: number, end: number) => Iterable<T>;

/** A source ignores what is below it. The top layer may give plain data instead of batches. */
export type Wrapping = (below: MorselReader) => MorselReader<unknown>;

/** Survives `structuredClone`. */
export type Recipe = readonly [kind: string, data: unknown];

/** Keeps, while a recipe is written, the measurements that a helper will add to, and gives their numbers. */
export type Enlist = (measurement: Measurement) => number;

export interface Layer {
  /** For `explain analyze`. */
  readonly name?: string;
  readonly wrap: Wrapping;
  /** Called only if helpers are wanted. Throws NotShareable if they could not do the same. */
  recipe(enlist: Enlist): Recipe;
  /** For a source: the bytes of the objects that must be encoded for helpers to read it. */
  readonly bytesToCopy?: () => number;
  /** A row may take microseconds here, so even a few are worth splitting. */
  readonly costly?: boolean;
}

/** The pipeline then stays on one thread. */
export class NotShareable extends Error {}

/** What a helper has for building a layer. */
export interface Workshop {
  readonly context: Context;
  measurement(enlisted: number): Measurement;
}

const kinds = new Map<string, (data: never, workshop: Workshop) => Wrapping>();

/** Says how a helper builds layers of one kind, and gives the function that makes them on the query's own thread. */
export function layerKind<D>(kind: string, build: (data: D, workshop: Workshop) => Wrapping) {
  kinds.set(kind, build);
  return (wrap: Wrapping, data: (enlist: Enlist) => D, costly = false): Layer => ({
    wrap,
    recipe: (enlist) => [kind, data(enlist)],
    costly,
  });
}

/** For a layer that treats the rows of each morsel as a stream of their own. */
export const eachMorsel =
  (transform: (rows: Stream) => Iterable<unknown>): Wrapping =>
  (below) =>
  (start, end) =>
    transform(below(start, end));

/** Does no work before the first item is asked for, even if the reader would. */
export function* itemsOf(read: MorselReader<unknown>, cuts: readonly number[], morsel: number): Generator<unknown> {
  yield* read(cuts[morsel], cuts[morsel + 1]);
}

const NOTHING: MorselReader = () => [];

export function stacked(wrappings: readonly Wrapping[], bottom = NOTHING): MorselReader<unknown> {
  return wrappings.reduce<MorselReader<unknown>>((below, wrap) => wrap(below as MorselReader), bottom);
}

export function buildLayers(recipes: readonly Recipe[], workshop: Workshop): MorselReader<unknown> {
  const builderOf = (kind: string) => kinds.get(kind) as (data: unknown, workshop: Workshop) => Wrapping;
  return stacked(recipes.map(([kind, data]) => builderOf(kind)(data, workshop)));
}
