import type { Context } from "../algebra/context.ts";
import { countedWarnings } from "../algebra/counted-warnings.ts";
import { allocate, sharing } from "../columns/allocator.ts";
import { batchFromShared } from "../columns/shared-batch.ts";
import { addMeasurement, type Measurement } from "../execution/profile.ts";
import { itemsOf, type Layer, type MorselReader } from "../pipelines/layers.ts";
import type { PipelineRecord } from "../pipelines/record.ts";
import { TEST_MORSEL_ROWS } from "../pipelines/schedule.ts";
import { currentAccess } from "../scopes/access.ts";
import { CancelFlag } from "../threads/cancel-flag.ts";
import { countShared } from "../threads/garbage-watch.ts";
import { fromPlainError } from "../threads/plain-error.ts";
import type { JobMessage, Pool } from "./pool.ts";
import { NEXT_MORSEL, type Output, TAKEN } from "./protocol.ts";
import { kibibytesOf } from "./sizes.ts";

/** What has come of a morsel and has not been passed on. */
interface Slot {
  thread: number;
  readonly outputs: Output[];
  isDone: boolean;
  failure?: { readonly error: unknown };
}

const MOST_WAITING_BYTES = { steady: 32 << 20, other: 1 << 30 };

/** Morsels that this thread and the helpers claim from one counter. Must be ended. */
export class Job {
  readonly #id: number;
  readonly #cuts: readonly number[];
  readonly #control: Int32Array;
  readonly #ended = new CancelFlag();
  readonly #window: number;
  readonly #slots: Slot[];
  readonly #measurements: Measurement[] = [];
  #unanswered: number;
  /** The morsel that this thread is working on. */
  #own: { readonly morsel: number; readonly items: Iterator<unknown>; ms: number } | undefined;
  /** By thread, the kibibytes of its output that have arrived and wait. */
  readonly #waiting: number[];

  constructor(
    private readonly pool: Pool,
    private readonly context: Context,
    { layers, cuts, isSteady }: { layers: readonly Layer[]; cuts: readonly number[]; isSteady?: boolean },
    private readonly read: MorselReader<unknown>,
    private readonly record: PipelineRecord,
  ) {
    const recipes = layers.map((layer) => layer.recipe((measurement) => this.#measurements.push(measurement) - 1));
    const share = context.memory.limit / (4 * pool.size);
    const window = Math.ceil(Math.min(share, MOST_WAITING_BYTES[isSteady ? "steady" : "other"]) / 1024);
    const control = sharing(() => allocate.ints(TAKEN + pool.size));
    [this.#cuts, this.#control, this.#window, this.#unanswered] = [cuts, control, window, pool.size - 1];
    this.#waiting = new Array(pool.size).fill(0);
    this.#slots = cuts.slice(1).map(() => ({ thread: 0, outputs: [], isDone: false }));
    const { encoding, store } = context;
    const terms = { recipes, cuts, control, ended: this.#ended.buffer, window, encoding, access: currentAccess() };
    this.#id = pool.offer(
      (job) => ({ kind: "offer", job, ...terms, temporaryFolder: store.folderForHelpers }),
      (message, thread) => this.#hear(message, thread),
    );
  }

  *results(): Generator<unknown> {
    while (TEST_MORSEL_ROWS && this.#unanswered === this.pool.size - 1) this.#wait();
    for (let morsel = 0; morsel < this.#slots.length; this.pool.poll()) {
      const slot = this.#slots[morsel];
      const output = slot.outputs.shift();
      if (output) yield this.#take(output, slot.thread);
      else if (slot.failure) throw slot.failure.error;
      else if (slot.isDone) morsel++;
      else if (!this.#work(morsel)) this.#wait();
    }
  }

  end(): void {
    this.#ended.set();
    this.pool.withdraw(this.#id);
    this.#own?.items.return?.();
  }

  #take(output: Output, thread: number): unknown {
    if (thread === 0) this.#waiting[0] -= output.kibibytes;
    else if (output.kibibytes > 0) {
      Atomics.add(this.#control, TAKEN + thread, output.kibibytes);
      // A helper stops only when more than its window waits.
      if (this.#waiting[thread] > this.#window / 2) this.pool.wake(thread);
      this.#waiting[thread] -= output.kibibytes;
      countShared(1024 * output.kibibytes);
    }
    return "batch" in output ? batchFromShared(output.batch, this.context.registry) : output.data;
  }

  /** Takes one step on a morsel of its own, unless none is left or too much of its output waits. */
  #work(wanted: number): boolean {
    if (this.#own?.morsel !== wanted && this.#waiting[0] > this.#window) return false;
    if (!this.#own) {
      if (Atomics.load(this.#control, NEXT_MORSEL) >= this.#slots.length) return false;
      const morsel = Atomics.add(this.#control, NEXT_MORSEL, 1);
      if (morsel >= this.#slots.length) return false;
      this.#own = { morsel, items: itemsOf(this.read, this.#cuts, morsel), ms: 0 };
    }
    const own = this.#own;
    const slot = this.#slots[own.morsel];
    const started = performance.now();
    try {
      const { done, value: data } = own.items.next();
      const kibibytes = done || own.morsel === wanted ? 0 : kibibytesOf(data);
      if (done) slot.isDone = true;
      else slot.outputs.push({ data, kibibytes });
      this.#waiting[0] += kibibytes;
    } catch (error) {
      this.#fail(slot, error);
      this.context.checkCancelled();
    }
    own.ms += performance.now() - started;
    if (slot.isDone) this.record.add(0, own.ms);
    if (slot.isDone) this.#own = undefined;
    return true;
  }

  /** Earlier morsels have all been claimed, and later ones no longer matter. */
  #fail(slot: Slot, error: unknown): void {
    slot.failure = { error };
    slot.isDone = true;
    Atomics.store(this.#control, NEXT_MORSEL, this.#slots.length);
  }

  #wait(): void {
    this.context.checkCancelled();
    const started = performance.now();
    this.pool.wait();
    this.record.waitedMs += performance.now() - started;
  }

  #hear(message: JobMessage, thread: number): void {
    if (message.kind === "answer") {
      this.#unanswered--;
      // A helper that lacks a plug-in just leaves the morsels to others.
      if (message.problem?.kind === "internal") this.#fail(this.#slots[0], fromPlainError(message.problem));
      return;
    }
    const slot = this.#slots[message.morsel];
    slot.thread = thread;
    for (const output of message.outputs) {
      slot.outputs.push(output);
      this.#waiting[thread] += output.kibibytes;
    }
    const console = this.context.console as unknown as Record<string, (...args: unknown[]) => void>;
    for (const [method, ...args] of message.said) console[method](...args);
    for (const [warning, count] of message.counted) this.context.use(countedWarnings).add(warning, count);
    if (!message.end) return;
    const { ms, measured, error } = message.end;
    slot.isDone = true;
    this.record.add(thread, ms);
    measured.forEach((measurement, at) => {
      addMeasurement(this.#measurements[at], measurement);
    });
    if (error) this.#fail(slot, fromPlainError(error));
  }
}
