// Where a plan is cut into pipelines, as follows from what its operators declare.

import type { Context } from "../algebra/context.ts";
import type { Stream } from "../columns/batch.ts";
import { byRuns } from "../pipelines/aligned.ts";
import { eachMorsel, type Layer, layerKind } from "../pipelines/layers.ts";
import { roundsOf, runRound, SplitStream, through, withLayers } from "../pipelines/rounds.ts";
import type { CallPlan } from "../types/plan.ts";
import { declaredBy } from "../types/properties.ts";
import { isStream, type Type, unwrap } from "../types/type.ts";
import { isCostly, type PortableRecipe, portableFrom, recipeOf } from "./portable.ts";

/** Runs a bound call on other rows than those of its stream. */
export type OnRows = (rows: Stream) => Stream;

/** How an operator with one input stream can work on morsels without knowing of them. */
export type Split =
  | { readonly by: "row" | "merging again"; readonly input: number }
  | { readonly by: "run"; readonly input: number; readonly keys: readonly number[] };

/** Undefined also for the operators that core/compute splits in its own way: joins, sorts and hash groupings. */
export function splitOf(call: CallPlan, context: Context): Split | undefined {
  const streams = call.args.filter(({ type }) => isStream(type));
  if (streams.length !== 1 || !isStream(call.type)) return undefined;
  const input = call.args.indexOf(streams[0]);
  const { splits, needs, keeps } = declaredBy(call, context);
  if (splits.byRow === input) return { by: "row", input };
  if (input !== 0) return undefined;
  if (splits.merges === "again" && context.registry.isPlugIn(call.operator)) return { by: "merging again", input };
  const names = splits.byKey?.[0] ?? [];
  const leading = needs?.order[0]?.slice(0, names.length).map(({ attribute }) => attribute) ?? [];
  if (!keeps?.order || names.length === 0 || !names.every((name) => leading.includes(name))) return undefined;
  const { attributes } = context.registry.schemaOf(unwrap(streams[0].type, "stream") as Type);
  const keys = attributes.filter(({ name }) => names.includes(name));
  // Objects may be equal within a tolerance, and then a run depends on where it began.
  if (keys.some(({ dataType }) => dataType.layout === "object")) return undefined;
  return { by: "run", input, keys: keys.map(({ index }) => index) };
}

const callLayer = layerKind<PortableRecipe>("call", (recipe, workshop) =>
  eachMorsel(portableFrom<OnRows>(recipe, workshop)),
);

/** The operator's result, as a layer on its input where that can be split. */
export function splitCall(call: CallPlan, split: Split, onRows: OnRows, input: Stream, context: Context): Stream {
  const layer: Layer = callLayer(eachMorsel(onRows), (enlist) => recipeOf(onRows, enlist), isCostly(call, context));
  if (split.by === "row") return through(context, input, layer);
  if (split.by === "run") return new SplitStream(context, () => byRuns(context, input, split.keys, layer, onRows));
  function* parts(): Stream {
    for (const round of roundsOf(input)) yield* runRound(withLayers(round, layer), context, "tapering");
  }
  return onRows(parts());
}
