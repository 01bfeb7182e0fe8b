import type { Context } from "../algebra/context.ts";
import { BATCH_ROWS, type Stream } from "../columns/batch.ts";
import { afterFirstMorsel, isSplit, Peeked, rowsIn, SplitStream, sourceOf } from "./rounds.ts";

const LEAST_SAMPLED_COSTLY_ROWS = 64;
const LEAST_SAMPLED_ROWS = 2 * BATCH_ROWS;

/** An input whose size can be guessed before it is read. Must be closed. */
export class Foreseen {
  #stream: Stream | undefined;
  #peeked: Peeked | undefined;
  #guess: number | undefined;

  constructor(
    private readonly context: Context,
    private readonly open: () => Stream,
  ) {}

  /** Judges by its first morsel, or a small one by its source; 0 if it has no source. Only before it is read. */
  get expectedRows(): number {
    this.#guess ??= this.#sample();
    return this.#guess;
  }

  /** Can be read once. */
  get stream(): Stream {
    this.#stream ??= this.open();
    return this.#stream;
  }

  close(): void {
    this.#peeked?.close();
  }

  #sample(): number {
    const { context, stream } = this;
    if (!isSplit(stream)) return 0;
    const peeked = new Peeked(context, stream);
    [this.#peeked, this.#stream] = [peeked, peeked.stream()];
    // Only sources that exist on one thread too, so that no choice depends on the number of threads.
    const source = peeked.first?.isPart ? undefined : peeked.first && sourceOf(peeked.first);
    const least = peeked.first?.layers.some(({ costly }) => costly) ? LEAST_SAMPLED_COSTLY_ROWS : LEAST_SAMPLED_ROWS;
    if (!source || rowsIn(source) < least) return source ? rowsIn(source) : 0;
    const { sample, all, share } = afterFirstMorsel(peeked.rounds(), context);
    this.#stream = new SplitStream(context, () => all);
    return sample.reduce((sum, { length }) => sum + length, 0) / share;
  }
}
