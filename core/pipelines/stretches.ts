// For an operator that needs all of its input at hand, and can then compute any stretch of its result by itself.

import type { Context } from "../algebra/context.ts";
import type { Batch, Stream } from "../columns/batch.ts";
import { batchFromShared, type SharedBatch, shareBatch } from "../columns/shared-batch.ts";
import { compacted } from "../compute/buffering/collecting.ts";
import { type PortableRecipe, portableFrom, recipeOf } from "../execution/portable.ts";
import { layerKind, type MorselReader } from "./layers.ts";
import { SplitStream } from "./rounds.ts";
import { boundsOf } from "./sources.ts";

/** Prepares, once in each thread, for giving the result for any stretch of the rows. `bounds` are those of the blocks. */
type Stretching = (blocks: readonly Batch[], bounds: readonly number[]) => MorselReader;

const stretchLayer = layerKind<[PortableRecipe, SharedBatch[]]>("stretches", ([recipe, shared], workshop) => {
  const blocks = shared.map((block) => batchFromShared(block, workshop.context.registry));
  const read = portableFrom<Stretching>(recipe, workshop)(blocks, boundsOf(blocks));
  return () => read;
});

/** `collect` gives the parts of the result: as rows, or as the blocks that `stretching`, which is portable, needs. */
export function inStretches(
  context: Context,
  input: Stream,
  collect: (rows: Stream) => Iterable<Stream | { readonly blocks: readonly Batch[] }>,
  stretching: Stretching,
): Stream {
  return new SplitStream(context, function* () {
    for (const part of collect(compacted(context, input))) {
      if (!("blocks" in part)) yield { input: part, layers: [] };
      else {
        const bounds = boundsOf(part.blocks);
        const read = stretching(part.blocks, bounds);
        const layer = stretchLayer(
          () => read,
          (enlist) => [recipeOf(stretching, enlist), part.blocks.map(shareBatch)],
        );
        yield { input: { bounds, layer }, layers: [] };
      }
    }
  });
}
