// The end of a pipeline whose rows become a table. The thread that has made some rows also cuts and encodes them.

import type { Context } from "../algebra/context.ts";
import { BATCH_ROWS, Batch, type Stream } from "../columns/batch.ts";
import { batchFromShared, type SharedBatch, shareBatch } from "../columns/shared-batch.ts";
import { threadPool } from "../pool/pool.ts";
import { BlockCutter } from "../storage/segment/cutter.ts";
import { type EncodedBlock, encodeBlock, type SegmentOptions } from "../storage/segment/encoded-block.ts";
import { RunBuilder, STORED_RUN } from "../storage/table/build-run.ts";
import { Table } from "../storage/table.ts";
import type { Schema } from "../types/schema.ts";
import type { Type } from "../types/type.ts";
import { eachMorsel, type Layer, layerKind, type Wrapping } from "./layers.ts";
import { runMorsels, runTasks } from "./morsels.ts";
import { type Round, roundsOf, rowsIn, runRound, sourceOf } from "./rounds.ts";
import { cutsOf, LEAST_SPLIT_ROWS } from "./schedule.ts";
import type { Source } from "./sources.ts";

/** Blocks end where morsels do, so these are cut as for this many threads, however many there are. */
const NOMINAL_THREADS = 4;
const ENCODED_BYTES_PER_MS = 200_000;

/** The next batch is too short for a block, and joins its neighbours on the query's thread. */
const TOO_FEW = "too few";

type Output = Batch | EncodedBlock | typeof TOO_FEW;

/** With bytes of its own, since it may have to wait for earlier ones. */
function encodedToKeep(schema: Schema, block: Batch, options: SegmentOptions) {
  const encoded = encodeBlock(schema, block, options);
  return { ...encoded, bytes: encoded.bytes.slice(), byteLength: encoded.bytes.length };
}

/** A small table stays in memory, so blocks are encoded only once `isWriting[0]` is set. */
const cutting = (schema: Schema, options: SegmentOptions, isWriting: Int32Array): Wrapping =>
  eachMorsel(function* (rows): Generator<Output> {
    const blocks: Batch[] = [];
    const cutter = new BlockCutter((block) => blocks.push(block));
    let hasGiven = false;
    function* give(): Generator<Output> {
      for (const block of blocks.splice(0)) {
        hasGiven = true;
        yield Atomics.load(isWriting, 0) ? encodedToKeep(schema, block, options) : block;
      }
    }
    for (const { length, vectors } of rows) {
      cutter.add(new Batch(length, vectors));
      yield* give();
    }
    cutter.flush();
    if (!hasGiven && blocks[0]?.length < BATCH_ROWS / 2) yield* [TOO_FEW, blocks[0]] as const;
    else yield* give();
  });

const cuttingLayer = layerKind<[Type, SegmentOptions, Int32Array]>("blocks", ([type, ...rest], { context }) =>
  cutting(context.registry.schemaOf(type), ...rest),
);

const encoding =
  (schema: Schema, options: SegmentOptions, blockAt: (position: number) => Batch): Wrapping =>
  () =>
  (position) => [encodedToKeep(schema, blockAt(position), options)];

const encodingLayer = layerKind<[Type, SegmentOptions, SharedBatch[]]>(
  "encode",
  ([type, options, blocks], { context: { registry } }) =>
    encoding(registry.schemaOf(type), options, (at) => batchFromShared(blocks[at], registry)),
);

/** For blocks that the query's thread has cut. */
function encodeOnThreads(context: Context, schema: Schema, options: SegmentOptions, blocks: readonly Batch[]) {
  const layer = encodingLayer(
    encoding(schema, options, (at) => blocks[at]),
    () => [schema.type, options, blocks.map(shareBatch)],
  );
  const bytes = blocks.reduce((sum, block) => sum + block.byteLength, 0);
  return runTasks<EncodedBlock>(context, "encode", layer, blocks.length, bytes / ENCODED_BYTES_PER_MS);
}

function outputsOf(context: Context, { layers, from }: Round, source: Source, top: Layer): Iterable<Output> {
  // A morsel of less than a block's rows would make a short one.
  const threads = Math.min(NOMINAL_THREADS, rowsIn(source) / (16 * BATCH_ROWS));
  const isCostly = layers.some((layer) => layer.costly);
  const cuts = cutsOf(source, isCostly ? NOMINAL_THREADS : threads, "steady", from);
  return runMorsels(context, { layers: [source.layer, ...layers, top], cuts });
}

/** Like `context.store.table`, on all threads. A table that is not `lasting` is not worth compressing. */
export function collectTable(context: Context, schema: Schema, rows: Stream, { lasting = true } = {}): Table {
  const segment = { ...STORED_RUN, compressed: lasting };
  // Handing objects to another thread costs about as much as encoding them.
  const shares = context.use(threadPool).size > 1 && schema.attributes.every((a) => a.dataType.layout !== "object");
  const encode = (blocks: readonly Batch[]) => encodeOnThreads(context, schema, segment, blocks);
  const builder = new RunBuilder(schema, context.store, { firstId: 1, segment, encode: shares ? encode : undefined });

  function addMorsels(round: Round, source: Source): void {
    const isWriting = new Int32Array(new SharedArrayBuffer(4)).fill(Number(builder.isWriting));
    const top = cuttingLayer(cutting(schema, segment, isWriting), () => [schema.type, segment, isWriting]);
    let previous: Output | undefined;
    for (const output of outputsOf(context, round, source, { ...top, name: "consume" })) {
      if (previous === TOO_FEW) builder.add(output as Batch);
      else if (output !== TOO_FEW) builder.addBlock(output);
      if (builder.isWriting) Atomics.store(isWriting, 0, 1);
      previous = output;
    }
  }

  for (const round of roundsOf(rows)) {
    const source = sourceOf(round);
    if (source && rowsIn(source) >= LEAST_SPLIT_ROWS) addMorsels(round, source);
    else for (const batch of runRound<Batch>(round, context)) builder.add(batch);
  }
  return Table.ofRuns(schema, builder.finish());
}
