// Sources that an operator describes: a list of parts, each of which any thread can read.

import type { Context } from "../algebra/context.ts";
import type { Stream } from "../columns/batch.ts";
import { firstNot } from "../compute/sorting/order.ts";
import { UserError } from "../errors.ts";
import { layerKind, type Wrapping } from "./layers.ts";
import { SplitStream } from "./rounds.ts";
import { boundsOf } from "./sources.ts";

/** Survives `structuredClone`. */
export interface StreamPart {
  /** About how many it has. */
  readonly rows: number;
}

/** Runs once on each thread that takes part, and gives the function that reads a part there. */
type Opening<D, P> = (data: D, context: Context) => (part: P) => Stream;

const openings = new Map<string, Opening<never, never>>();

const boundsOfParts = (parts: readonly StreamPart[]): number[] =>
  boundsOf(parts.map(({ rows }) => ({ length: Math.max(Math.ceil(rows) || 1, 1) })));

/** A part belongs to the morsel in which it begins. */
function reading(bounds: readonly number[], read: (part: number) => Stream): Wrapping {
  return () =>
    function* (start, end) {
      const count = bounds.length - 1;
      for (let at = firstNot((part) => bounds[part] < start, 0, count); at < count && bounds[at] < end; at++) {
        yield* read(at);
      }
    };
}

const partsLayer = layerKind<[string, unknown, readonly StreamPart[]]>("parts", ([name, data, parts], { context }) => {
  const open = openings.get(name) as Opening<unknown, StreamPart> | undefined;
  if (!open) throw new UserError(`the reader ${name} is not loaded here`);
  const read = open(data, context);
  return reading(boundsOfParts(parts), (at) => read(parts[at]));
});

/**
 * Defines a way to read parts, under a name that no other has. Call it when the module loads, so that every thread
 * knows it. Gives the function that makes the stream of some parts, in their order; `label` shows its progress.
 */
export function partReader<D, P extends StreamPart>(name: string, open: Opening<D, P>) {
  openings.set(name, open);
  return (context: Context, data: D, parts: readonly P[], label?: string): Stream =>
    new SplitStream(context, function* () {
      const [bounds, read] = [boundsOfParts(parts), open(data, context)];
      const report = (done: number) => label && context.console.progress(label, bounds[done], bounds[parts.length]);
      const wrap = reading(bounds, (at) => {
        if (parts.length > 1) report(at);
        return read(parts[at]);
      });
      try {
        yield { input: { bounds, isCoarse: true, layer: partsLayer(wrap, () => [name, data, parts]) }, layers: [] };
      } finally {
        if (parts.length > 1) report(parts.length);
      }
    });
}
