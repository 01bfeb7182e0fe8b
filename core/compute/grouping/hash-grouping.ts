import type { Context } from "../../algebra/context.ts";
import { BATCH_ROWS, Batch, type Stream } from "../../columns/batch.ts";
import { compact } from "../../columns/concat.ts";
import { isCostlyPart, type PortableRecipe, portableFrom, recipeOf } from "../../execution/portable.ts";
import { eachMorsel, type Layer, layerKind } from "../../pipelines/layers.ts";
import {
  afterFirstMorsel,
  type Round,
  roundsOf,
  runRound,
  SplitStream,
  splitOr,
  withLayers,
} from "../../pipelines/rounds.ts";
import { TEST_MORSEL_ROWS } from "../../pipelines/schedule.ts";
import { Schema } from "../../types/schema.ts";
import { byKey, type KeyedConsumer, type KeyedInput, type Overflow, spilledRows } from "./by-key.ts";
import { inParts, keyedKind, ROUTED_COPIES, type Routed, routedBy } from "./by-key-in-parts.ts";
import {
  type GroupFold,
  groupResults,
  isMergeable,
  type MergeableFold,
  mergingStates,
  oneGroup,
  storedGroupSpecs,
} from "./group-state.ts";
import { type Census, censusOf, groupsAlone } from "./key-census.ts";
import { PartialGrouping, partialGroups } from "./partial-grouping.ts";

/** With more groups than this in the first morsel, one thread would take too long to merge those of all. */
const FEW_GROUPS = TEST_MORSEL_ROWS ? 1 : BATCH_ROWS / 8;

/** One row per distinct key, in the order of first appearance while nothing spills: the key, then the fold's results. */
export function hashGroups(stream: Stream, input: KeyedInput, fold: GroupFold): Stream {
  const { context } = input;
  if (input.keys.length === 0) return singleGroup(context, stream, fold, false);
  const alone = (rows: Stream) => groupedAlone(rows, input, fold);
  if (isMergeable(fold)) {
    return splitOr(context, stream, partialLayer(input, fold), alone, (rounds) => bySample(rounds, input, fold));
  }
  return splitOr(context, stream, routedBy(input), alone, function* (rounds) {
    if (!fold.isLight || isCostlyPart(fold)) return yield* inOnePhase(rounds, input, fold);
    const { sample, all, share } = afterFirstMorsel(rounds, context);
    const census = censusOf(sample, share, input.keys);
    yield* groupsAlone(census, context)
      ? roundsOf(alone(new SplitStream(context, () => all)))
      : inOnePhase(all, input, fold, census.keys);
  });
}

/** The rows themselves go through the hash exchange. */
function inOnePhase(rounds: Iterable<Round>, input: KeyedInput, fold: GroupFold, groups = 0): Iterable<Round> {
  const route = routedBy(input, groups);
  function* routed(): Generator<Routed> {
    for (const round of rounds) yield* runRound<Routed>(withLayers(round, route), input.context);
  }
  const work = folded(
    () => folding(fold),
    (enlist) => [recipeOf(fold, enlist), undefined],
  );
  return inParts(input, routed(), work, (rows) => groupedAlone(rows, input, fold));
}

function* bySample(rounds: Iterable<Round>, input: KeyedInput, fold: MergeableFold): Generator<Round> {
  const { memory } = input.context;
  const { sample, all, share } = afterFirstMorsel(rounds, input.context);
  const census = censusOf(sample, share, input.keys);
  const bytes = () => sample.reduce((sum, batch) => sum + compact(batch).byteLength, 0) / share;
  const fits = () => ROUTED_COPIES * bytes() < (memory.limit - memory.budget.reserved) / 2;
  yield* census.shrinksLittle && fits()
    ? inOnePhase(all, input, fold, census.keys)
    : inTwoPhases(all, input, fold, census);
}

const groupedAlone = (rows: Stream, input: KeyedInput, fold: GroupFold): Stream =>
  byKey(rows, input, () => folding(fold), isMergeable(fold) ? () => spilledStates(input, fold) : undefined);

function folding(fold: GroupFold): KeyedConsumer {
  const states = fold.start();
  return {
    bytesPerKey: fold.bytesPerGroup,
    // The states are copied into a column at the end.
    heldBytes: () => 2 * (states.heldBytes?.() ?? 0),
    add(batch, ids, { size }) {
      states.add(batch, ids, size);
      return undefined;
    },
    finish: (table) =>
      groupResults(
        Batch.ofColumns(table.size, table.keys()),
        Batch.ofColumns(table.size, states.finish(table.size)),
        fold,
      ),
  };
}

/** The fold for stored groups, which have that many keys. */
const mergingAfter = (keyCount: number, fold: MergeableFold): GroupFold =>
  mergingStates(
    fold,
    fold.stateTypes.map((_, at) => ({ index: keyCount + at })),
  );

function storedGroups({ context, keys }: KeyedInput, fold: MergeableFold): KeyedInput {
  const schema = new Schema(storedGroupSpecs(keys, fold));
  return { context, schema, keys: schema.attributes.slice(0, keys.length) };
}

const folded = keyedKind<[PortableRecipe, keyCount: number | undefined]>("fold", ([recipe, keyCount], workshop) => {
  const fold = portableFrom<MergeableFold>(recipe, workshop);
  return () => folding(keyCount === undefined ? fold : mergingAfter(keyCount, fold));
});

const partial = layerKind<[PortableRecipe, keys: { name: string; index: number; type: string }[]]>(
  "partial groups",
  ([recipe, described], workshop) => {
    const { context } = workshop;
    const keys = described.flatMap(({ type, ...key }) => {
      const dataType = context.registry.dataType(type);
      return dataType ? { ...key, dataType } : [];
    });
    const grouping = { ...portableFrom<MergeableFold>(recipe, workshop), keys };
    return eachMorsel((rows) => partialGroups(rows, grouping, context));
  },
);

function partialLayer({ context, keys }: Pick<KeyedInput, "context" | "keys">, fold: MergeableFold): Layer {
  const described = keys.map(({ name, index, dataType }) => ({ name, index, type: dataType.name }));
  const wrap = eachMorsel((rows) => partialGroups(rows, { ...fold, keys }, context));
  return { ...partial(wrap, (enlist) => [recipeOf(fold, enlist), described], isCostlyPart(fold)), name: "aggregate" };
}

/** Each morsel is grouped by itself, and the groups are merged in the order of their morsels. */
function inTwoPhases(rounds: Iterable<Round>, input: KeyedInput, fold: MergeableFold, census: Census): Iterable<Round> {
  const { context } = input;
  const [layer, stored] = [partialLayer(input, fold), storedGroups(input, fold)];
  const merging = mergingAfter(input.keys.length, fold);
  const merged = (groups: Stream) => groupedAlone(groups, stored, merging);
  function* groups<T>(top: Layer[], schedule: "tapering" | "even"): Generator<T> {
    for (const round of rounds) yield* runRound<T>(withLayers(round, layer, ...top), context, schedule);
  }
  if (census.seen <= FEW_GROUPS) return roundsOf(merged(groups([], "tapering")));
  if (groupsAlone(census, context)) return roundsOf(merged(groups([], "even")));
  const work = folded(
    () => folding(merging),
    (enlist) => [recipeOf(fold, enlist), input.keys.length],
  );
  return inParts(stored, groups([routedBy(stored)], "even"), work, merged);
}

/** Rows are grouped on their way to the disk, so that a frequent key costs a state there instead of all its rows. */
function spilledStates(input: KeyedInput, fold: MergeableFold): Overflow {
  const { context, keys } = input;
  const partial = new PartialGrouping(context, { ...fold, keys });
  const spilled = spilledRows(storedGroups(input, fold), () => folding(mergingAfter(keys.length, fold)));
  return {
    write(rows) {
      for (const groups of partial.add(rows)) spilled.write(groups);
    },
    results() {
      for (const groups of partial.flush()) spilled.write(groups);
      return spilled.results();
    },
    remove() {
      partial.release();
      spilled.remove();
    },
  };
}

/** The fold's results for all rows. */
export function singleGroup(context: Context, stream: Stream, fold: GroupFold, evenIfEmpty: boolean): Stream {
  const alone = (rows: Stream) => foldedAsOne(rows, fold, evenIfEmpty);
  if (!isMergeable(fold)) return alone(stream);
  const layer = partialLayer({ context, keys: [] }, fold);
  return splitOr(context, stream, layer, alone, (rounds) => {
    function* states(): Stream {
      for (const round of rounds) yield* runRound<Batch>(withLayers(round, layer), context, "tapering");
    }
    return roundsOf(foldedAsOne(states(), mergingAfter(0, fold), evenIfEmpty));
  });
}

function* foldedAsOne(stream: Stream, fold: GroupFold, evenIfEmpty: boolean): Stream {
  const states = fold.start();
  let exists = evenIfEmpty;
  for (const batch of stream) {
    states.add(batch, oneGroup(batch.length), 1);
    exists = true;
  }
  if (exists) yield fold.results(Batch.ofColumns(1, states.finish(1)));
}
