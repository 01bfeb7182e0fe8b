// Writes a load of rows in order, an attribute at a time: its values then stay in the processor's cache, and the rows
// are never copied as a whole.

import type { Context } from "../../algebra/context.ts";
import { Batch } from "../../columns/batch.ts";
import type { Column } from "../../columns/column.ts";
import { concatVectors } from "../../columns/concat.ts";
import { LONG_STRING } from "../../columns/dictionary.ts";
import { columnFromShared, type SharedColumn, shareColumn, sharedArray } from "../../columns/shared-batch.ts";
import { ABSENT_VECTOR, Vector } from "../../columns/vector.ts";
import { cutByBytes } from "../../columns/weights.ts";
import { layerKind, type Wrapping } from "../../pipelines/layers.ts";
import { runMorsels } from "../../pipelines/morsels.ts";
import { type EncodedStripe, encodeStripes } from "../../storage/segment/encoded-block.ts";
import { hasLongStrings, type SpillFile } from "../../storage/spill.ts";
import type { Schema } from "../../types/schema.ts";
import { joinedOnThreads } from "../buffering/collecting.ts";
import { sortedOnThreads } from "./in-ranges.ts";
import type { SortKey } from "./order.ts";

const MS_PER_VALUE = 2e-5;

interface Blocks {
  readonly order: Int32Array;
  readonly lengths: readonly number[];
  readonly compressed: boolean;
}

/** An attribute's position, and its values in pieces. */
type Pieces<C> = readonly [position: number, pieces: readonly C[]];

function* inBlocks(pieces: readonly Vector[], { order, lengths }: Blocks): Generator<Column> {
  const whole = pieces.length === 1 ? pieces[0].column : concatVectors(pieces, order.length);
  let start = 0;
  for (const length of lengths) {
    yield concatVectors([new Vector(whole, order.subarray(start, start + length))], length);
    start += length;
  }
}

const encoding =
  (attributeAt: (task: number) => Pieces<Vector>, blocks: Blocks): Wrapping =>
  () =>
    function* (task) {
      const [position, pieces] = attributeAt(task);
      for (const stripe of encodeStripes(position, inBlocks(pieces, blocks), blocks.compressed)) {
        yield { ...stripe, bytes: sharedArray(stripe.bytes), byteLength: stripe.bytes.length };
      }
    };

const encodeLayer = layerKind<[Pieces<SharedColumn>[], Blocks]>("write a run", ([attributes, blocks], { context }) =>
  encoding((task) => {
    const [position, pieces] = attributes[task];
    return [position, pieces.map((piece) => new Vector(columnFromShared(piece, context.registry)))];
  }, blocks),
);

const mayBeLarge = ({ source }: Vector): boolean =>
  source.kind === "object" || (source.kind === "string" && source.dictionary.weights.largest > LONG_STRING);

export interface RunShape {
  readonly schema: Schema;
  readonly keys: readonly SortKey[];
  readonly blockRows: number;
  readonly blockBytes: number;
}

/** The batches must be compact. Empties the list, so that their memory is free once they are copied. */
export function writeSorted(context: Context, batches: Batch[], shape: RunShape, file: SpillFile): void {
  const { schema, keys, blockRows, blockBytes } = shape;
  const compressed = hasLongStrings(batches[0]);
  const all = [...batches[0].vectors, batches[0].ids].map((_, at) =>
    batches.map((each) => each.vectors[at] ?? each.ids),
  );
  const areLarge = all.map((pieces) => pieces.some(mayBeLarge));
  // The keys give the order, and large values the ends of blocks.
  const leads = (at: number): boolean => areLarge[at] || keys.some(({ index }) => index === at);
  const leadingOf = ({ length, vectors }: Batch): Batch =>
    new Batch(
      length,
      vectors.map((vector, at) => (leads(at) ? vector : ABSENT_VECTOR)),
    );
  const leading = joinedOnThreads(context, batches.splice(0).map(leadingOf));
  leading.vectors.forEach((vector, at) => {
    if (leads(at)) all[at] = [vector];
  });
  const order = sortedOnThreads(context, leading, keys);
  const lengths: number[] = [];
  for (let start = 0; start < order.length; start += blockRows) {
    const block = leading.select(order.subarray(start, start + blockRows));
    for (const { length } of cutByBytes(block, blockBytes)) lengths.push(length);
  }
  const blocks = { order, lengths, compressed };

  function* stripes(): Generator<EncodedStripe> {
    const present = [...all.entries()].filter(([, pieces]) => !pieces.some(({ isAbsent }) => isAbsent));
    const small = present.filter(([at]) => !areLarge[at]);
    const layer = encodeLayer(
      encoding((task) => small[task], blocks),
      () => [
        small.map(([at, pieces]) => [at, pieces.map(({ column }) => shareColumn(column))]),
        { ...blocks, order: sharedArray(order) },
      ],
    );
    yield* runMorsels<EncodedStripe>(context, {
      layers: [{ ...layer, name: "write a run" }],
      cuts: Array.from({ length: small.length + 1 }, (_, at) => at),
      expectedMs: order.length * small.length * MS_PER_VALUE,
    });
    // Handing these to another thread would cost as much as writing them.
    for (const [at, pieces] of present) {
      if (areLarge[at]) yield* encodeStripes(at, inBlocks(pieces, blocks), compressed, schema.attributes[at].dataType);
    }
  }
  const write = file.inStripes(lengths, compressed);
  for (const stripe of stripes()) {
    context.checkCancelled();
    write(stripe);
  }
}
