// Runs a pipeline's morsels: alone at first, and with helpers once that promises to pay.

import type { Context } from "../algebra/context.ts";
import { Batch } from "../columns/batch.ts";
import { Job } from "../pool/job.ts";
import { threadPool } from "../pool/pool.ts";
import { runningQuery } from "../scopes/query.ts";
import { type Layer, NotShareable, stacked } from "./layers.ts";
import { PipelineRecord } from "./record.ts";
import { TEST_MORSEL_ROWS } from "./schedule.ts";
import { trace } from "./trace.ts";

export interface Work {
  readonly layers: readonly Layer[];
  /** Morsel i reaches from `cuts[i]` up to `cuts[i + 1]`. */
  readonly cuts: readonly number[];
  /** Neighbouring morsels may be run as one. */
  readonly isSteady?: boolean;
  /** A guess at the time of all morsels. With one, helpers are called before the first has been timed. */
  readonly expectedMs?: number;
}

/** Calling helpers and hearing from them takes about this long. */
const LEAST_SHARED_MS = 6;
/** Handing out a morsel and its results takes a tenth of this. */
const LEAST_MORSEL_MS = 2;
/** Code is slow until V8 has compiled it, so at first a plain row is not believed to take longer than this. */
const PLAIN_MS_PER_ROW = 3e-5;
const WARM_UP_MS = 40;
/** What it takes to hand an object to another thread, per row. */
const MS_PER_OBJECT = 3e-4;
/** Large objects are packed, joined and moved to shared memory, all before any helper can start. */
const MS_PER_COPIED_BYTE = 4e-6;

/** What the top layer gives, in the order of the morsels. The error of the earliest morsel is the one thrown. */
export function* runMorsels<T>(context: Context, work: Work): Generator<T> {
  const { layers, cuts, isSteady, expectedMs } = work;
  const pool = context.use(threadPool);
  const read = stacked(layers.map(({ wrap }) => wrap));
  const count = cuts.length - 1;
  const record = new PipelineRecord(layers.flatMap(({ name }) => name ?? []));
  const query = context.use(runningQuery);
  let [next, ms, handOverMs] = [0, 0, 0];
  let job: Job | undefined;
  const isCostly = layers.some(({ costly }) => costly);
  let mayShare = pool.size > 1;

  function callHelpers(): Job | undefined {
    const rowsLeft = cuts[count] - cuts[next];
    const timed = (ms * rowsLeft) / (cuts[next] - cuts[0]);
    const isBelieved = isCostly || ms > WARM_UP_MS;
    const left = expectedMs ?? (isBelieved ? timed : Math.min(timed, rowsLeft * PLAIN_MS_PER_ROW));
    const saves = () => left * (1 - 1 / pool.size) > (layers[0].bytesToCopy?.() ?? 0) * MS_PER_COPIED_BYTE;
    const pays = count - next > 1 && left > LEAST_SHARED_MS && saves() && ms >= handOverMs && pool.isWanted(left);
    if (!mayShare || !(TEST_MORSEL_ROWS ? next > 0 || expectedMs !== undefined : pays)) return undefined;
    try {
      const merged = isSteady && !TEST_MORSEL_ROWS ? Math.ceil((LEAST_MORSEL_MS * (count - next)) / left) : 1;
      const rest = cuts.slice(next).filter((_, at) => at % merged === 0 || next + at === count);
      return new Job(pool, context, { ...work, cuts: rest }, read, record);
    } catch (error) {
      if (!(error instanceof NotShareable)) throw error;
      mayShare = false;
      return undefined;
    }
  }

  try {
    for (let stride = 1; next < count; stride *= isSteady ? 3 : 1) {
      job = callHelpers();
      if (job) return yield* job.results() as Generator<T>;
      const end = Math.min(next + stride, count);
      const before = ms;
      let resumed = performance.now();
      for (const item of read(cuts[next], cuts[end])) {
        ms += performance.now() - resumed;
        if (item instanceof Batch) handOverMs += objectsIn(item) * MS_PER_OBJECT;
        yield item as T;
        resumed = performance.now();
      }
      ms += performance.now() - resumed;
      record.add(0, ms - before, end - next);
      next = end;
    }
  } finally {
    job?.end();
    (query.pipelines ?? trace)?.push(record);
  }
}

/** An attribute that is not loaded yet may hold objects too, but then little has been done that others could do. */
const objectsIn = ({ length, vectors }: Batch): number =>
  length * vectors.filter((vector) => vector.isLoaded && vector.source.kind === "object").length;

/** Runs `count` pieces of work, for which the layer is asked as for the positions from i up to i + 1. */
export function runTasks<T>(context: Context, name: string, layer: Layer, count: number, expectedMs: number): T[] {
  const cuts = Array.from({ length: count + 1 }, (_, at) => at);
  return [...runMorsels<T>(context, { layers: [{ ...layer, name }], cuts, expectedMs })];
}
