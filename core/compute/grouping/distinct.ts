import { allocate } from "../../columns/allocator.ts";
import type { Batch, Stream } from "../../columns/batch.ts";
import { eachMorsel, layerKind, type Wrapping } from "../../pipelines/layers.ts";
import { afterFirstMorsel, type Round, roundsOf, runRound, splitOr, withLayers } from "../../pipelines/rounds.ts";
import type { Type } from "../../types/type.ts";
import { byKey, type KeyedConsumer, type KeyedInput } from "./by-key.ts";
import { inParts, keyedKind, type Routed, routedBy } from "./by-key-in-parts.ts";
import { censusOf, groupsAlone } from "./key-census.ts";

function firstOfKeys(): KeyedConsumer {
  let seen = 0;
  return {
    bytesPerKey: 0,
    add(batch, ids, table) {
      const rows = allocate.ints(table.size - seen);
      for (let row = 0, count = 0; count < rows.length; row++) {
        if (ids[row] !== seen) continue;
        rows[count++] = row;
        seen++;
      }
      return rows.length === batch.length ? batch : rows.length > 0 ? batch.select(rows) : undefined;
    },
    finish: () => [],
  };
}

const firsts = keyedKind<undefined>("first of keys", () => firstOfKeys);

const thinning = (input: KeyedInput): Wrapping => eachMorsel((rows) => byKey(rows, input, firstOfKeys));

const thinLayer = layerKind<[Type, number[]]>("distinct", ([type, keys], { context }) => {
  const schema = context.registry.schemaOf(type);
  return thinning({ context, schema, keys: keys.map((key) => schema.attributes[key]) });
});

/** The first row with each key, in their order while nothing spills. */
export function distinctRows(stream: Stream, input: KeyedInput): Stream {
  const { context, schema, keys } = input;
  const alone = (rows: Stream) => byKey(rows, input, firstOfKeys);
  const thin = thinLayer(thinning(input), () => [schema.type, keys.map(({ index }) => index)]);
  return splitOr(context, stream, thin, alone, function* (rounds): Generator<Round> {
    const { sample, all, share } = afterFirstMorsel(rounds, context);
    const census = censusOf(sample, share, keys);
    function* thinned(): Stream {
      for (const round of all) yield* runRound<Batch>(withLayers(round, thin), context, "even");
    }
    if (groupsAlone(census, context)) return yield* roundsOf(alone(thinned()));
    const repeats = !census.shrinksLittle;
    const route = routedBy(input, census.keys);
    const top = repeats ? [thin, route] : [route];
    function* routed(): Generator<Routed> {
      for (const round of all) yield* runRound<Routed>(withLayers(round, ...top), context, repeats ? "even" : "steady");
    }
    yield* inParts(
      input,
      routed(),
      firsts(firstOfKeys, () => undefined),
      alone,
    );
  });
}
