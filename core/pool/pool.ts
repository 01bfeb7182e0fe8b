import { MessageChannel, type MessagePort, receiveMessageOnPort, type Transferable } from "node:worker_threads";
import type { Algebra } from "../algebra/algebra.ts";
import { type SharedContext, service } from "../algebra/context.ts";
import { UserError } from "../errors.ts";
import { CacheOwner } from "./cache-owner.ts";
import { type FromHelper, type HelperSetup, ring, type ToHelper } from "./protocol.ts";

/** Starts a thread that loads the same algebras, and then calls `serveAsHelper` with the setup. */
export type StartHelper = (setup: HelperSetup, transferred: Transferable[]) => void;

export type JobMessage = Extract<FromHelper, { job: number }>;

interface Helper {
  readonly port: MessagePort;
  lifeline: MessagePort;
}

/** Starting helpers takes a core for several times as long, so they start once this much work has wanted them. */
const MS_BEFORE_STARTING = 25;
/** A wait ends this often, to see whether the user has cancelled. */
export const WAIT_MS = 20;
const MS_BETWEEN_ROLL_CALLS = 500;

export const helperLost = (): UserError =>
  new UserError("a thread of the query has ended unexpectedly", {
    hint: "it may have run out of memory, or a plug-in may have ended it; --threads 1 does without helpers",
  });

/** What a query needs of the helpers. */
export type Pool = Pick<ThreadPool, keyof ThreadPool>;

/** The threads of a process that help with its queries, as the thread that runs those sees them. */
export class ThreadPool {
  /** Plug-ins that have run an operator with effects. Their state is not that of their copies in the helpers. */
  readonly stateful = new Set<Algebra>();
  readonly #helpers = new Map<number, Helper>();
  readonly #jobs = new Map<number, (message: JobMessage, thread: number) => void>();
  readonly #bells: Int32Array;
  readonly #cache: CacheOwner;
  #heardUpTo = 0;
  #wantedMs = 0;
  #lastJob = 0;
  #lastRollCall = 0;
  #hasLostOne = false;

  /** `size` counts the query's own thread too. */
  constructor(
    private readonly context: SharedContext,
    readonly size = 1,
    private readonly startHelper?: StartHelper,
  ) {
    this.#bells = new Int32Array(new SharedArrayBuffer(4 * size));
    this.#cache = new CacheOwner(context, (changesFor) =>
      this.#tellAll((thread) => ({ kind: "cache", changes: changesFor(thread) })),
    );
    if (size > 1) context.memory.budget.shareAmong(size, this.#cache);
  }

  /** Whether to call helpers for work that would take one thread so long. */
  isWanted(ms: number): boolean {
    this.#wantedMs += ms;
    return this.#wantedMs >= MS_BEFORE_STARTING;
  }

  /** Gives the job's number. `hear` gets its messages until `withdraw`. */
  offer(offer: (job: number) => ToHelper, hear: (message: JobMessage, thread: number) => void): number {
    const job = ++this.#lastJob;
    const message = offer(job);
    // What ended one helper may since have ended others, and that is not this job's fault.
    if (this.#hasLostOne && this.#jobs.size === 0) this.#dropEnded();
    this.#cache.flush();
    for (let thread = 1; thread < this.size; thread++) if (!this.#helpers.has(thread)) this.#start(thread);
    this.#jobs.set(job, hear);
    this.#tellAll(() => message);
    return job;
  }

  withdraw(job: number): void {
    this.#jobs.delete(job);
    for (const thread of this.#helpers.keys()) this.wake(thread);
  }

  wake(thread: number): void {
    ring(this.#bells, thread);
  }

  /** Takes in what helpers have sent. Costs next to nothing if they have sent nothing. */
  poll(): void {
    const rung = Atomics.load(this.#bells, 0);
    if (rung === this.#heardUpTo) return;
    this.#heardUpTo = rung;
    for (const [thread, { port }] of this.#helpers) {
      for (let got = receiveMessageOnPort(port); got; got = receiveMessageOnPort(port)) {
        const message = got.message as FromHelper;
        if (message.kind === "loaded") this.#cache.adopt(message.change, message.bytes, thread);
        else this.#jobs.get(message.job)?.(message, thread);
      }
    }
  }

  /** Blocks until a helper has sent something, or for a moment. Throws if one has ended. */
  wait(): void {
    if (Atomics.wait(this.#bells, 0, this.#heardUpTo, WAIT_MS) === "timed-out") this.#rollCall();
    this.poll();
  }

  /** A helper ends when its port closes. */
  close(): void {
    for (const [thread, { port, lifeline }] of this.#helpers) {
      port.close();
      lifeline.close();
      this.wake(thread);
    }
    this.#helpers.clear();
  }

  #start(thread: number): void {
    const [messages, life] = [new MessageChannel(), new MessageChannel()];
    const { limit: memoryLimit, ledger } = this.context.memory.budget;
    const setup = { thread, port: messages.port2, lifeline: life.port2, bells: this.#bells, memoryLimit };
    this.startHelper?.({ ...setup, poolSize: this.size, ledger: ledger.entries }, [messages.port2, life.port2]);
    this.#helpers.set(thread, { port: messages.port1, lifeline: life.port1 });
    messages.port1.postMessage({ kind: "cache", changes: this.#cache.everything() } satisfies ToHelper);
  }

  #tellAll(messageFor: (thread: number) => ToHelper): void {
    for (const [thread, { port }] of this.#helpers) {
      port.postMessage(messageFor(thread));
      this.wake(thread);
    }
  }

  #rollCall(): void {
    if (performance.now() - this.#lastRollCall < MS_BETWEEN_ROLL_CALLS) return;
    this.#lastRollCall = performance.now();
    if (!this.#dropEnded()) return;
    this.#hasLostOne = true;
    throw helperLost();
  }

  /** This thread hears no events while it works, but a port whose other end has closed can no longer be moved. */
  #dropEnded(): boolean {
    const before = this.#helpers.size;
    for (const [thread, helper] of this.#helpers) {
      receiveMessageOnPort(helper.lifeline);
      try {
        helper.lifeline = structuredClone(helper.lifeline, { transfer: [helper.lifeline] });
      } catch {
        this.#helpers.delete(thread);
        this.context.memory.budget.ledger.strike(thread);
      }
    }
    return this.#helpers.size < before;
  }
}

/** Without one that the host provides, queries run on one thread. */
export const threadPool = service<Pool>("thread pool", (context) => new ThreadPool(context), {
  scope: "engine",
  close: (pool) => pool.close(),
});
