import type { Context } from "../algebra/context.ts";
import type { Batch, Stream } from "../columns/batch.ts";
import { rowComparator } from "../compute/sorting/order.ts";
import { type Layer, layerKind, type MorselReader, type Wrapping } from "./layers.ts";
import { Peeked, type Round, roundsOf, rowsIn, sourceOf, withLayers } from "./rounds.ts";

const MOST_FIRST_LOOK_AHEAD = 32;

/** Splits a stream after its first run of equal keys. */
class FirstRun {
  #first: Batch | undefined;
  hasEnded = false;

  constructor(private readonly keys: readonly { readonly index: number }[]) {}

  get hasBegun(): boolean {
    return this.#first !== undefined;
  }

  /** How many of these rows, which are the next of the stream, belong to it. */
  lengthIn(batch: Batch): number {
    if (this.hasEnded) return 0;
    this.#first ??= batch.slice(0, 1);
    const compare = rowComparator(batch, this.#first, this.keys);
    let row = 0;
    while (row < batch.length && compare(row, 0) === 0) row++;
    this.hasEnded = row < batch.length;
    return row;
  }
}

/** In small steps, since a run mostly ends soon. */
function* readOn(below: MorselReader, from: number, total: number, morsel: number): Stream {
  const first = Math.min(Math.ceil(morsel / 64), MOST_FIRST_LOOK_AHEAD);
  for (let at = from, step = first; at < total; at += step, step *= 2) {
    yield* below(at, Math.min(at + step, total));
  }
}

function aligning([positions, total]: readonly [readonly number[], number]): Wrapping {
  const keys = positions.map((index) => ({ index }));
  return (below) =>
    function* (start, end) {
      const skipped = new FirstRun(keys);
      skipped.hasEnded = start === 0;
      for (const batch of below(start, end)) {
        const from = skipped.lengthIn(batch);
        if (from < batch.length) yield batch.slice(from, batch.length);
      }
      if (!skipped.hasEnded && !skipped.hasBegun) return;
      const taken = new FirstRun(keys);
      for (const batch of readOn(below, end, total, end - start)) {
        // A run that covers this morsel and goes on belongs to an earlier one.
        if (skipped.lengthIn(batch.slice(0, 1)) > 0) return;
        const length = taken.lengthIn(batch);
        if (length > 0) yield batch.slice(0, length);
        if (taken.hasEnded) return;
      }
    };
}

const alignedLayer = layerKind("aligned", aligning);

/**
 * Puts `layer` on a stream so that no run of equal keys is cut: each border between morsels moves to the end of the first
 * run after it. `alone` does the layer's work on a stream that has no single source.
 */
export function* byRuns(
  context: Context,
  input: Stream,
  keys: readonly number[],
  layer: Layer,
  alone: (rows: Stream) => Stream,
): Generator<Round> {
  const peeked = new Peeked(context, input);
  try {
    const { first } = peeked;
    const source = first && !first.isPart && sourceOf(first);
    // Rows near a border pass the layers below twice, which does not pay if those are where the time goes.
    const isCheaperAbove = !layer.costly && first?.layers.some(({ costly }) => costly);
    if (!first || !source || isCheaperAbove) return yield* roundsOf(alone(peeked.stream()));
    const data = [keys, rowsIn(source)] as const;
    yield withLayers(
      first,
      alignedLayer(aligning(data), () => data),
      layer,
    );
  } finally {
    peeked.close();
  }
}
