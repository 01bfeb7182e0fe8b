// A join's probe side as a layer of its pipeline.

import type { CompiledFunction } from "../../algebra/call.ts";
import type { Context } from "../../algebra/context.ts";
import type { Batch, Stream } from "../../columns/batch.ts";
import { batchFromShared, type SharedBatch, shareBatch } from "../../columns/shared-batch.ts";
import { isCostlyPart, type PortableRecipe, portableFrom, recipeOf } from "../../execution/portable.ts";
import { eachMorsel, layerKind, type Wrapping } from "../../pipelines/layers.ts";
import { type Round, roundsOf, withLayers } from "../../pipelines/rounds.ts";
import type { Type } from "../../types/type.ts";
import type { Join, Search, Side } from "./join.ts";
import { Matcher, type SharedMatcher } from "./matcher.ts";

type PlainSide = Omit<Side, "schema"> & { readonly schema: Type };

interface PlainJoin extends Omit<Join, "probe" | "build" | "predicate" | "search"> {
  readonly probe: PlainSide;
  readonly build: PlainSide;
  readonly predicate: PortableRecipe | undefined;
  readonly search: PortableRecipe | undefined;
}

const probing = (matcher: Matcher): Wrapping =>
  eachMorsel(function* (rows) {
    for (const batch of rows) yield* matcher.probe(batch);
  });

const probeLayer = layerKind<[PlainJoin, SharedBatch | undefined, SharedMatcher]>(
  "probe",
  ([plain, rows, shared], workshop) => {
    const { context } = workshop;
    const [probe, build] = [plain.probe, plain.build].map((side) => ({
      ...side,
      schema: context.registry.schemaOf(side.schema),
    }));
    const predicate = plain.predicate && portableFrom<CompiledFunction>(plain.predicate, workshop);
    const search = plain.search && portableFrom<Search>(plain.search, workshop);
    const join = { ...plain, probe, build, predicate, search };
    return probing(new Matcher(context, join, rows && batchFromShared(rows, context.registry), shared));
  },
);

/** The join's result, for a build side that is all in memory. Every thread probes the one table. */
export function* probedBy(context: Context, join: Join, build: Batch | undefined, probe: Stream): Generator<Round> {
  const matcher = new Matcher(context, join, build);
  matcher.prepare();
  const { predicate, search } = join;
  let rows: SharedBatch | undefined;
  const layer = probeLayer(
    probing(matcher),
    (enlist) => {
      const [probe, other] = [join.probe, join.build].map((side) => ({ ...side, schema: side.schema.type }));
      const [test, finder] = [predicate, search].map((part) => part && recipeOf(part, enlist));
      const plain = { ...join, probe, build: other, predicate: test, search: finder };
      rows ??= build && shareBatch(build);
      return [plain, rows, matcher.share()];
    },
    (join.probe.keys.length === 0 && (build?.length ?? 0) > 16) || (predicate !== undefined && isCostlyPart(predicate)),
  );
  const hasSingles = join.build.singles !== "none";
  for (const round of roundsOf(probe)) yield withLayers(hasSingles ? { ...round, isPart: true } : round, layer);
  if (hasSingles) yield { input: matcher.finish(), layers: [], isPart: true };
}
