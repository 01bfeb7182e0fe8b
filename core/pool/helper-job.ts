import type { Console } from "../algebra/context.ts";
import { countedWarnings } from "../algebra/counted-warnings.ts";
import { countSharedIn } from "../columns/allocator.ts";
import { Batch } from "../columns/batch.ts";
import { shareBatch } from "../columns/shared-batch.ts";
import { type Measurement, noMeasurement } from "../execution/profile.ts";
import { buildLayers, itemsOf, type MorselReader } from "../pipelines/layers.ts";
import { restrictTo } from "../scopes/access.ts";
import type { Engine } from "../scopes/engine.ts";
import type { Query } from "../scopes/query.ts";
import { SessionScope } from "../scopes/session-scope.ts";
import { CancelFlag } from "../threads/cancel-flag.ts";
import { type PlainError, toPlainError } from "../threads/plain-error.ts";
import { type FromHelper, NEXT_MORSEL, type Offer, type Output, type Progress, TAKEN } from "./protocol.ts";
import { kibibytesOf } from "./sizes.ts";

/** Smaller outputs wait for more, or for the end of their morsel, since a message costs as much as copying these. */
const KIBIBYTES_PER_MESSAGE = 256;

/** A helper's part in one job. It works a step at a time, so that a job whose output waits holds up no other. */
export class HelperJob {
  isOver = false;
  readonly #session: SessionScope;
  readonly #query: Query;
  readonly #read: MorselReader<unknown>;
  readonly #measured: Measurement[] = [];
  #current: { readonly morsel: number; readonly items: Iterator<unknown>; ms: number } | undefined;
  #outputs: Output[] = [];
  #said: Progress["said"][number][] = [];
  /** In kibibytes, which wrap around as the count of those taken does. */
  #made = 0;
  #unsent = 0;

  constructor(
    private readonly offer: Offer,
    engine: Engine,
    private readonly thread: number,
    private readonly send: (message: FromHelper) => void,
  ) {
    const { encoding, temporaryFolder, recipes } = offer;
    restrictTo(offer.access);
    countSharedIn(recipes);
    const relay = (_: unknown, method: string) =>
      method === "progress" ? () => {} : (...args: unknown[]) => void this.#said.push([method, ...args]);
    const console = new Proxy({}, { get: relay }) as Console;
    this.#session = new SessionScope(engine, {
      console,
      encoding,
      temporaryFolder,
      cancel: new CancelFlag(offer.ended),
    });
    this.#query = this.#session.startQuery();
    const measurement = (enlisted: number): Measurement => {
      this.#measured[enlisted] ??= noMeasurement();
      return this.#measured[enlisted];
    };
    try {
      this.#read = buildLayers(recipes, { context: this.#query.context, measurement });
    } catch (error) {
      this.end();
      throw error;
    }
  }

  get isAmidMorsel(): boolean {
    return !this.isOver && this.#current !== undefined;
  }

  /** False if there is nothing to do now. */
  step(): boolean {
    if (this.isOver) return false;
    restrictTo(this.offer.access);
    if (this.#query.cancel.isSet) return this.end();
    const { control, cuts, window } = this.offer;
    if (((this.#made - Atomics.load(control, TAKEN + this.thread)) | 0) > window) return false;
    if (!this.#current) {
      const morsel = Atomics.add(control, NEXT_MORSEL, 1);
      if (morsel >= cuts.length - 1) return this.end();
      this.#current = { morsel, items: itemsOf(this.#read, cuts, morsel), ms: 0 };
    }
    const current = this.#current;
    const started = performance.now();
    let isDone = true;
    let error: PlainError | undefined;
    try {
      this.#query.context.checkCancelled();
      const { done, value } = current.items.next();
      if (!done) this.#add(value);
      isDone = done === true;
    } catch (thrown) {
      error = toPlainError(thrown);
    }
    current.ms += performance.now() - started;
    if (isDone) this.#report(current.morsel, { ms: current.ms, measured: this.#measured, ...(error && { error }) });
    else if (this.#unsent >= Math.min(KIBIBYTES_PER_MESSAGE, window / 2)) this.#report(current.morsel);
    if (error) this.end();
    else if (isDone) this.#current = undefined;
    return true;
  }

  #add(item: unknown): void {
    const batch = item instanceof Batch ? shareBatch(item) : undefined;
    const kibibytes = 1 + kibibytesOf(batch ?? item);
    this.#outputs.push(batch ? { batch, kibibytes } : { data: item, kibibytes });
    this.#unsent += kibibytes;
  }

  #report(morsel: number, end?: Progress["end"]): void {
    const { job } = this.offer;
    const counted = this.#query.use(countedWarnings).take();
    this.send({
      kind: "progress",
      job,
      morsel,
      outputs: this.#outputs,
      said: this.#said,
      counted,
      ...(end && { end }),
    });
    this.#made = (this.#made + this.#unsent) | 0;
    [this.#outputs, this.#said, this.#unsent] = [[], [], 0];
    if (end) for (const measurement of this.#measured) if (measurement) Object.assign(measurement, noMeasurement());
  }

  end(): false {
    this.isOver = true;
    try {
      this.#current?.items.return?.();
    } finally {
      this.#query.end();
      this.#session.end();
    }
    return false;
  }
}
