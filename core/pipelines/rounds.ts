// Streams that threads can work on side by side.

import type { Context } from "../algebra/context.ts";
import { BATCH_ROWS, type Batch, type Stream } from "../columns/batch.ts";
import { BATCH_BYTES, loadedWeightOf } from "../columns/weights.ts";
import { threadPool } from "../pool/pool.ts";
import { type Layer, stacked } from "./layers.ts";
import { runMorsels } from "./morsels.ts";
import { cutsOf, LEAST_SPLIT_ROWS, type Schedule, TEST_MORSEL_ROWS } from "./schedule.ts";
import { type Source, sourceOfBatches } from "./sources.ts";

/** A stretch of a stream: rows, and the layers that they pass through. Most streams are a single round. */
export interface Round {
  readonly input: Source | Stream;
  readonly layers: readonly Layer[];
  /** Other rounds may come before or after it. */
  readonly isPart?: boolean;
  /** The rows of its source before this position have been read already. */
  readonly from?: number;
}

/** Read as a stream, it gathers the results of its morsels in order. An operator may add its own layer instead. */
export class SplitStream implements Stream {
  /** A round can be run until the next is asked for. */
  constructor(
    private readonly context: Context,
    readonly rounds: () => Iterable<Round>,
  ) {}

  *[Symbol.iterator](): Iterator<Batch> {
    for (const round of this.rounds()) yield* runRound<Batch>(round, this.context);
  }
}

export const isSplit = (stream: Stream): stream is SplitStream => stream instanceof SplitStream;

export const roundsOf = (stream: Stream): Iterable<Round> =>
  isSplit(stream) ? stream.rounds() : [{ input: stream, layers: [] }];

export const withLayers = (round: Round, ...layers: Layer[]): Round => ({
  ...round,
  layers: [...round.layers, ...layers],
});

export function through(context: Context, stream: Stream, ...layers: Layer[]): SplitStream {
  return new SplitStream(context, function* () {
    for (const round of roundsOf(stream)) yield withLayers(round, ...layers);
  });
}

export const sourceOf = ({ input }: Round): Source | undefined => ("bounds" in input ? input : undefined);

export const rowsIn = ({ bounds }: Source): number => bounds[bounds.length - 1];

/** Whether the round is cut into morsels. */
export function isWorthSplitting(round: Round, context: Context): boolean {
  if (context.use(threadPool).size === 1) return false;
  const source = sourceOf(round);
  const costly = TEST_MORSEL_ROWS > 0 || round.layers.some((layer) => layer.costly);
  return source ? rowsIn(source) >= (costly ? 2 : LEAST_SPLIT_ROWS) : costly;
}

function runAlone(round: Round, end?: number): Iterable<unknown> {
  const source = sourceOf(round);
  const wrappings = round.layers.map(({ wrap }) => wrap);
  if (!source) return stacked(wrappings, () => round.input as Stream)(0, 0);
  return stacked([source.layer.wrap, ...wrappings])(round.from ?? 0, end ?? rowsIn(source));
}

/** The stream without helpers, and without reading ahead. */
export const readAlone = (stream: Stream): Stream => (isSplit(stream) ? eachAlone(stream) : stream);

function* eachAlone(stream: SplitStream): Stream {
  for (const round of stream.rounds()) yield* runAlone(round) as Stream;
}

/** What the top layer gives, in the order of the rows. */
export function runRound<T>(round: Round, context: Context, schedule: Schedule = "steady"): Iterable<T> {
  const source = sourceOf(round);
  if (!isWorthSplitting(round, context)) return runAlone(round) as Iterable<T>;
  if (!source) return scattered(round, context, schedule);
  const cuts = cutsOf(source, context.use(threadPool).size, schedule, round.from);
  const work = { layers: [source.layer, ...round.layers], cuts, isSteady: schedule === "steady" };
  // The first of a few large morsels is too much to run alone, only to see how long it takes.
  const isUntimed = !work.isSteady && round.from !== undefined && rowsIn(source) >= LEAST_SPLIT_ROWS;
  return runMorsels(context, isUntimed ? { ...work, expectedMs: rowsIn(source) * LEAST_MS_PER_ROW } : work);
}

const LEAST_MS_PER_ROW = 1e-5;
const MOST_SCATTERED_ROWS = 16 * BATCH_ROWS;

/** Rows that only one thread can produce are collected, some at a time, and become a source. */
function* scattered<T>({ input, layers }: Round, context: Context, schedule: Schedule): Generator<T> {
  const room = Math.min(context.memory.limit / 16, 32 << 20);
  let [held, rows, bytes]: [Batch[], number, number] = [[], 0, 0];
  let [isRunning, hasRun] = [false, false];
  function* run(): Generator<T> {
    const round = { input: sourceOfBatches(held), layers };
    [held, rows, bytes, isRunning, hasRun] = [[], 0, 0, true, true];
    yield* runRound<T>(round, context, schedule);
    isRunning = false;
  }
  try {
    for (const batch of input as Stream) {
      held.push(batch);
      rows += batch.length;
      bytes += batch.byteLength;
      if (rows >= MOST_SCATTERED_ROWS || bytes >= room) yield* run();
    }
  } catch (error) {
    // An error in an earlier row comes first.
    if (!isRunning && rows > 0) yield* run();
    throw error;
  }
  if (rows > 0 || !hasRun) yield* run();
}

/** A stream whose first round has been looked at. Must be closed. */
export class Peeked {
  readonly first: Round | undefined;
  readonly #rest: Iterator<Round>;

  constructor(
    private readonly context: Context,
    stream: Stream,
  ) {
    this.#rest = roundsOf(stream)[Symbol.iterator]();
    this.first = this.#rest.next().value ?? undefined;
  }

  /** All rounds, the first too. */
  *rounds(): Generator<Round> {
    for (let round = this.first; round; round = this.#rest.next().value ?? undefined) yield round;
  }

  stream(): SplitStream {
    return new SplitStream(this.context, () => this.rounds());
  }

  close(): void {
    this.#rest.return?.();
  }
}

/** For an operator that has one way for a single thread, and another for an input that is worth splitting under `top`. */
export function splitOr(
  context: Context,
  stream: Stream,
  top: Layer,
  alone: (rows: Stream) => Stream,
  together: (rounds: Iterable<Round>) => Iterable<Round>,
): Stream {
  if (!isSplit(stream) || context.use(threadPool).size === 1) return alone(stream);
  return new SplitStream(context, function* () {
    const peeked = new Peeked(context, stream);
    try {
      const { first } = peeked;
      const splits = first && (first.isPart || isWorthSplitting(withLayers(first, top), context));
      yield* splits ? together(peeked.rounds()) : roundsOf(alone(peeked.stream()));
    } finally {
      peeked.close();
    }
  });
}

/** Rows beyond these tell nothing new, and would only fill memory. */
const MOST_SAMPLED_ROWS = 16 * BATCH_ROWS;
const MOST_SAMPLED_BYTES = 2 * BATCH_BYTES;

/**
 * Runs the beginning of the rounds, so that the way to run `all` of them can be chosen by what comes of it. `share` is the
 * part of the first round that the sample stands for. It is the same for any number of threads.
 */
export function afterFirstMorsel(rounds: Iterable<Round>, context: Context) {
  const later = rounds[Symbol.iterator]();
  const sample: Batch[] = [];
  let [share, rowCount, bytes] = [1, 0, 0];
  let unread: Iterator<Batch> | undefined;
  let first: Round | undefined = later.next().value ?? undefined;
  // Such as the sample that a join has taken.
  for (; first?.isPart && Array.isArray(first.input) && rowCount === 0; first = later.next().value ?? undefined) {
    for (const batch of runAlone(first) as Stream) rowCount += sample[sample.push(batch) - 1].length;
  }
  const source = first && sourceOf(first);
  if (first && source && rowCount === 0) {
    const [from, total] = [first.from ?? 0, rowsIn(source)];
    const wanted = from + Math.min(Math.ceil(total / 64), BATCH_ROWS);
    const block = source.bounds.find((bound) => bound >= wanted) ?? total;
    const end = Math.min(source.isCoarse || block - wanted <= wanted - from ? block : wanted, total);
    unread = (runAlone(first, end) as Stream)[Symbol.iterator]();
    while (unread && rowCount <= MOST_SAMPLED_ROWS && bytes <= MOST_SAMPLED_BYTES) {
      const { done, value: batch } = unread.next();
      if (done) unread = undefined;
      else [rowCount, bytes] = [rowCount + sample[sample.push(batch) - 1].length, bytes + loadedWeightOf(batch)];
    }
    context.checkCancelled();
    [first, share] = [{ ...first, from: end }, (end - from) / total];
  } else if (source && first?.from) share = first.from / rowsIn(source);
  function* all(): Generator<Round> {
    yield { input: sample, layers: [], isPart: true };
    if (unread) yield { input: { [Symbol.iterator]: () => unread as Iterator<Batch> }, layers: [], isPart: true };
    for (let round = first; round; round = later.next().value ?? undefined) yield { ...round, isPart: true };
  }
  return { sample, all: all(), share };
}
