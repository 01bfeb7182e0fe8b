import type { MessagePort } from "node:worker_threads";
import type { Engine } from "../scopes/engine.ts";
import { toPlainError } from "../threads/plain-error.ts";
import { HelperJob } from "./helper-job.ts";
import { type FromHelper, type HelperSetup, NEXT_MORSEL, type Offer, ring } from "./protocol.ts";

/** A thread whose queries a helper works for, with the jobs that it has offered. */
export class Client {
  /** The latest first: a job that was offered during another is one that the other waits for. */
  jobs: HelperJob[] = [];

  constructor(
    readonly thread: number,
    readonly port: MessagePort,
    private readonly helper: Pick<HelperSetup, "thread" | "bells">,
  ) {}

  readonly send = (message: FromHelper): void => {
    const { bells } = this.helper;
    this.port.postMessage(message);
    // Waking the other thread costs a system call, and a loaded column can wait until that looks anyway.
    if (message.kind === "loaded") Atomics.add(bells, this.thread, 1);
    else ring(bells, this.thread);
  };

  accept(offer: Offer, engine: Engine): void {
    if (Atomics.load(offer.control, NEXT_MORSEL) >= offer.cuts.length - 1) return;
    try {
      this.jobs.unshift(new HelperJob(offer, engine, this.helper.thread, this.send));
      this.send({ kind: "answer", job: offer.job });
    } catch (error) {
      this.send({ kind: "answer", job: offer.job, problem: toPlainError(error) });
    }
  }

  /** False if there is nothing to do now. */
  step(): boolean {
    if (this.jobs.some((job) => job.step())) return true;
    this.jobs = this.jobs.filter((job) => !job.isOver);
    return false;
  }

  /** For a thread that has ended. */
  close(): void {
    for (const job of this.jobs) if (!job.isOver) job.end();
    this.port.close();
  }
}
