import { TUPLE_IDS } from "../algebra/call.ts";
import type { Context } from "../algebra/context.ts";
import { Batch, type Stream } from "../columns/batch.ts";
import { ABSENT_VECTOR } from "../columns/vector.ts";
import { cutByBytes } from "../columns/weights.ts";
import { eachMorsel, layerKind } from "../pipelines/layers.ts";
import { type Round, readAlone, roundsOf, SplitStream, withLayers } from "../pipelines/rounds.ts";
import type { CallPlan } from "../types/plan.ts";
import { fieldsOf, unwrap } from "../types/type.ts";
import { blameOn, type Culprit, culpritOf } from "./blame.ts";
import type { Needed } from "./demand.ts";
import { type Measurement, timed } from "./profile.ts";

interface Watch {
  readonly culprit: Culprit;
  /** For each attribute and then for the tuple ids, whether the consumer reads it. Missing if it reads all. */
  readonly keep: readonly boolean[] | undefined;
}

/** Hands an operator's output to its consumer: cancellable, in batches of bounded size, and without what the consumer does not read. */
export class Watcher {
  readonly #watch: Watch;

  constructor(
    private readonly plan: CallPlan,
    needed: Needed,
    private readonly context: Context,
    private readonly measurement: () => Measurement | undefined,
  ) {
    const names = fieldsOf(unwrap(plan.type, "stream"))?.map(([name]) => name);
    const keep = needed && names && [...names, TUPLE_IDS].map((name) => needed.has(name));
    this.#watch = { culprit: culpritOf(plan, context), keep };
  }

  /** On this thread. */
  alone(open: () => Stream): Stream {
    return watched(() => readAlone(open()), this.#watch, this.context, this.#started());
  }

  /** For a consumer that may add its own layer to the pipeline. */
  split(open: () => Stream): Stream {
    const [watch, { context }, measurement] = [this.#watch, this, this.#started()];
    const layer = watchLayer(
      eachMorsel((rows) => watched(() => rows, watch, context, measurement)),
      (enlist) => [watch, measurement && enlist(measurement)],
    );
    const { name } = this.plan;
    function* rounds(): Generator<Round> {
      try {
        for (const round of roundsOf(open())) yield withLayers(round, { ...layer, name });
      } catch (error) {
        throw blameOn(error, watch.culprit);
      }
    }
    return new SplitStream(context, measurement ? () => timed(rounds(), measurement) : rounds);
  }

  #started(): Measurement | undefined {
    const measurement = this.measurement();
    if (measurement) measurement.starts++;
    return measurement;
  }
}

const watchLayer = layerKind<[Watch, number | undefined]>("watch", ([watch, enlisted], { context, measurement }) =>
  eachMorsel((rows) => watched(() => rows, watch, context, enlisted === undefined ? undefined : measurement(enlisted))),
);

function watched(open: () => Stream, watch: Watch, context: Context, measurement: Measurement | undefined): Stream {
  const stream = narrowed(open, watch, context);
  return measurement ? timed(stream, measurement, ({ length }) => length) : stream;
}

function* narrowed(open: () => Stream, { culprit, keep }: Watch, context: Context): Stream {
  try {
    for (const batch of open()) {
      context.checkCancelled();
      if (batch.length > 0) for (const piece of cutByBytes(keep ? narrow(batch, keep) : batch)) yield piece;
    }
  } catch (error) {
    throw blameOn(error, culprit);
  }
}

function narrow(batch: Batch, keep: readonly boolean[]): Batch {
  const { vectors, ids } = batch;
  const keepIds = keep[keep.length - 1];
  if ((keepIds || ids.isAbsent) && vectors.every((vector, i) => keep[i] || vector.isAbsent)) return batch;
  const kept = vectors.map((vector, i) => (keep[i] ? vector : ABSENT_VECTOR));
  return new Batch(batch.length, kept, keepIds ? ids : ABSENT_VECTOR);
}
