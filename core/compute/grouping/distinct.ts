import { allocate } from "../../columns/allocator.ts";
import type { Batch, Stream } from "../../columns/batch.ts";
import { eachMorsel, layerKind, type Wrapping } from "../../pipelines/layers.ts";
import { afterFirstMorsel, type Round, runRound, splitOr, withLayers } from "../../pipelines/rounds.ts";
import type { Type } from "../../types/type.ts";
import { byKey, type KeyedConsumer, type KeyedInput } from "./by-key.ts";
import { inParts, keyedKind, type Routed, routedBy } from "./by-key-in-parts.ts";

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

/** If nearly all rows of the first morsel differ, dropping repeats within morsels would only add work. */
const MOSTLY_DISTINCT = 0.997;

/** The first row with each key, in their order while nothing spills. */
export function distinctRows(stream: Stream, input: KeyedInput): Stream {
  const { context, schema, keys } = input;
  const alone = (rows: Stream) => byKey(rows, input, firstOfKeys);
  const thin = thinLayer(thinning(input), () => [schema.type, keys.map(({ index }) => index)]);
  return splitOr(context, stream, thin, alone, function* (rounds): Generator<Round> {
    const { sample, rest } = afterFirstMorsel(rounds, context);
    const count = (batches: Iterable<Batch>) => [...batches].reduce((sum, { length }) => sum + length, 0);
    const repeats = count(alone(sample)) <= MOSTLY_DISTINCT * count(sample);
    const top = repeats ? [thin, routedBy(input)] : [routedBy(input)];
    function* routed(): Generator<Routed> {
      yield* runRound<Routed>({ input: sample, layers: top }, context);
      for (const round of rest)
        yield* runRound<Routed>(withLayers(round, ...top), context, repeats ? "even" : "steady");
    }
    yield* inParts(
      input,
      routed(),
      firsts(firstOfKeys, () => undefined),
      alone,
    );
  });
}
