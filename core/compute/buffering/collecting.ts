// Rows that threads collect, and put into one batch that all of them can read.

import type { Context } from "../../algebra/context.ts";
import { sharing } from "../../columns/allocator.ts";
import { Batch, type Stream } from "../../columns/batch.ts";
import { compact, concatVectors } from "../../columns/concat.ts";
import { columnFromShared, type SharedColumn, shareColumn } from "../../columns/shared-batch.ts";
import { Vector } from "../../columns/vector.ts";
import { eachMorsel, layerKind, type Wrapping } from "../../pipelines/layers.ts";
import { runTasks } from "../../pipelines/morsels.ts";
import { isSplit, through } from "../../pipelines/rounds.ts";
import { LEAST_SPLIT_ROWS } from "../../pipelines/schedule.ts";
import { threadPool } from "../../pool/pool.ts";
import { joined } from "./load.ts";

const compacting = (): Wrapping =>
  eachMorsel(function* (rows) {
    for (const batch of rows) {
      // Loaded first: what a lazy column allocates on the way need not be shared.
      for (const vector of batch.vectors) vector.source;
      yield sharing(() => compact(batch));
    }
  });

const compactLayer = layerKind<undefined>("compact", compacting)(compacting(), () => undefined);

/** For a consumer that keeps its input: each thread loads and compacts the rows that it has worked on. */
export const compacted = (context: Context, stream: Stream): Stream =>
  isSplit(stream) && context.use(threadPool).size > 1 ? through(context, stream, compactLayer) : stream;

const MS_PER_BYTE = 1e-6;

const concatenating =
  (columns: readonly (() => Vector[])[], length: number): Wrapping =>
  () =>
  (at) => [shareColumn(sharing(() => concatVectors(columns[at](), length)))];

const concatLayer = layerKind<[SharedColumn[][], number]>("concat", ([columns, length], { context }) =>
  concatenating(
    columns.map((parts) => () => parts.map((part) => new Vector(columnFromShared(part, context.registry)))),
    length,
  ),
);

/** `concatBatches` for compact batches, with a thread for each attribute. */
export function joinedOnThreads(context: Context, batches: readonly Batch[]): Batch {
  const length = batches.reduce((sum, batch) => sum + batch.length, 0);
  if (batches.length === 1 || length < LEAST_SPLIT_ROWS || context.use(threadPool).size === 1) return joined(batches);
  const all = [...batches[0].vectors, batches[0].ids].map((_, at) =>
    batches.map((each) => each.vectors[at] ?? each.ids),
  );
  const isArrays = (vectors: Vector[]) =>
    vectors.every(({ source }) => source.kind === "number" || source.kind === "string");
  const bytesOf = (vectors: Vector[]) => vectors.reduce((sum, { source }) => sum + source.byteLength, 0);
  const arrays = all.filter(isArrays).sort((a, b) => bytesOf(b) - bytesOf(a));
  const wrap = concatenating(
    arrays.map((vectors) => () => vectors),
    length,
  );
  const task = concatLayer(wrap, () => [
    arrays.map((vectors) => vectors.map(({ column }) => shareColumn(column))),
    length,
  ]);
  const made = runTasks<SharedColumn>(
    context,
    "concatenate",
    task,
    arrays.length,
    bytesOf(arrays.flat()) * MS_PER_BYTE,
  );
  const vectors = all.map((parts) => {
    const shared = made[arrays.indexOf(parts)];
    return new Vector(shared ? columnFromShared(shared, context.registry) : concatVectors(parts, length));
  });
  return new Batch(length, vectors.slice(0, -1), vectors.at(-1));
}
