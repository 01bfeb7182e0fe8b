import { type MessagePort, receiveMessageOnPort } from "node:worker_threads";
import type { Algebra } from "../algebra/algebra.ts";
import { helperLost, type JobMessage, type Pool, WAIT_MS } from "../pool/pool.ts";
import { ring, type ToHelper } from "../pool/protocol.ts";
import type { LaneLink } from "./protocol.ts";

/** The hub's helpers as one lane sees them. They take turns between the lanes, a morsel at a time. */
export class LanePool implements Pool {
  readonly stateful = new Set<Algebra>();
  readonly size: number;
  readonly #helpers = new Map<number, MessagePort>();
  readonly #jobs = new Map<number, (message: JobMessage, thread: number) => void>();
  #heardUpTo = 0;
  #lastJob = 0;
  #hasLostOne = false;

  constructor(
    private readonly link: LaneLink,
    private readonly hearHub: () => void,
  ) {
    this.size = link.poolSize;
  }

  connect(thread: number, port: MessagePort): void {
    this.#hasLostOne ||= this.#helpers.has(thread) && this.#jobs.size > 0;
    this.#helpers.get(thread)?.close();
    this.#helpers.set(thread, port);
  }

  /** They are running already. */
  isWanted(): boolean {
    return true;
  }

  offer(offer: (job: number) => ToHelper, hear: (message: JobMessage, thread: number) => void): number {
    const job = ++this.#lastJob;
    const message = offer(job);
    this.poll();
    if (this.#jobs.size === 0) this.#hasLostOne = false;
    this.#jobs.set(job, hear);
    for (const [thread, port] of this.#helpers) {
      port.postMessage(message);
      this.wake(thread);
    }
    return job;
  }

  withdraw(job: number): void {
    this.#jobs.delete(job);
    for (const thread of this.#helpers.keys()) this.wake(thread);
  }

  wake(thread: number): void {
    ring(this.link.bells, thread);
  }

  poll(): void {
    const rung = Atomics.load(this.link.bells, this.link.thread);
    if (rung === this.#heardUpTo) return;
    this.#heardUpTo = rung;
    this.hearHub();
    for (const [thread, port] of this.#helpers) {
      for (let got = receiveMessageOnPort(port); got; got = receiveMessageOnPort(port)) {
        const message = got.message as JobMessage;
        this.#jobs.get(message.job)?.(message, thread);
      }
    }
  }

  wait(): void {
    Atomics.wait(this.link.bells, this.link.thread, this.#heardUpTo, WAIT_MS);
    this.poll();
    if (this.#hasLostOne) throw helperLost();
  }

  close(): void {
    for (const port of this.#helpers.values()) port.close();
  }
}
