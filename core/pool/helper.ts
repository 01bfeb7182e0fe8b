// The life of a helper thread.

import { receiveMessageOnPort } from "node:worker_threads";
import type { Registry } from "../algebra/registry.ts";
import { Engine } from "../scopes/engine.ts";
import { sharedBlobs } from "../storage/shared-values.ts";
import { collectBeforeSleep } from "../threads/garbage-watch.ts";
import { toPlainError } from "../threads/plain-error.ts";
import { CacheMirror } from "./cache-mirror.ts";
import { HelperJob } from "./helper-job.ts";
import { type FromHelper, type HelperSetup, NEXT_MORSEL, type Offer, ring, type ToHelper } from "./protocol.ts";

/** The next pipeline of a query mostly follows at once, and a bell is heard sooner than an event. */
const ATTENTIVE_MS = 30;

export function serveAsHelper(setup: HelperSetup, registry: Registry): void {
  const { thread, port, bells } = setup;
  const engine = new Engine(registry, setup.memoryLimit);
  const send = (message: FromHelper): void => {
    port.postMessage(message);
    // Waking the other thread costs a system call, and a loaded column can wait until that looks anyway.
    if (message.kind === "loaded") Atomics.add(bells, 0, 1);
    else ring(bells, 0);
  };
  const mirror = new CacheMirror(engine.context, send);
  engine.memory.budget.join(thread, setup.ledger, mirror);
  const blobs = engine.use(sharedBlobs);
  /** The latest first: a job that was offered during another is one that the other waits for. */
  let jobs: HelperJob[] = [];

  function accept(offer: Offer): void {
    if (Atomics.load(offer.control, NEXT_MORSEL) >= offer.cuts.length - 1) return;
    try {
      jobs.unshift(new HelperJob(offer, engine, thread, send));
      send({ kind: "answer", job: offer.job });
    } catch (error) {
      send({ kind: "answer", job: offer.job, problem: toPlainError(error) });
    }
  }

  function hear(message: ToHelper): void {
    if (message.kind === "offer") accept(message);
    else {
      mirror.apply(message.changes);
      for (const [blob, key] of message.changes) if (key === undefined) blobs.forget(blob);
    }
  }

  function work(): void {
    for (let heard = -1; ; ) {
      const rung = Atomics.load(bells, thread);
      if (rung !== heard)
        for (let got = receiveMessageOnPort(port); got; got = receiveMessageOnPort(port)) hear(got.message);
      heard = rung;
      if (jobs.some((job) => job.step())) continue;
      jobs = jobs.filter((job) => !job.isOver);
      if (jobs.length === 0) blobs.closeFiles();
      if (Atomics.wait(bells, thread, rung, ATTENTIVE_MS) === "timed-out" && jobs.length === 0) break;
    }
    collectBeforeSleep();
  }

  port.on("message", (message: ToHelper) => {
    hear(message);
    work();
  });
  // The lifeline must not be collected, which would close it.
  port.on("close", () => {
    setup.lifeline.close();
    engine.end();
  });
}
