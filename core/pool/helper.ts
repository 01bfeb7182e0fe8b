// The life of a helper thread.

import { receiveMessageOnPort } from "node:worker_threads";
import type { Registry } from "../algebra/registry.ts";
import { Engine } from "../scopes/engine.ts";
import { sharedBlobs } from "../storage/shared-values.ts";
import { collectBeforeSleep } from "../threads/garbage-watch.ts";
import { CacheMirror } from "./cache-mirror.ts";
import { Client } from "./client.ts";
import type { HelperSetup, ToHelper } from "./protocol.ts";

/** The next pipeline of a query mostly follows at once, and a bell is heard sooner than an event. */
const ATTENTIVE_MS = 30;

export function serveAsHelper(setup: HelperSetup, registry: Registry): void {
  const { thread, port, bells } = setup;
  const engine = new Engine(registry, setup.memoryLimit);
  const owner = new Client(0, port, setup);
  const mirror = new CacheMirror(engine.context, owner.send);
  engine.memory.budget.join(thread, setup.ledger, setup.poolSize, mirror);
  const blobs = engine.use(sharedBlobs);
  /** In a server the lanes follow, in the order in which it is their turn. */
  let clients = [owner];
  const isIdle = () => clients.every(({ jobs }) => jobs.length === 0);

  function hear(message: ToHelper, client: Client): void {
    if (message.kind === "offer") client.accept(message, engine);
    else if (message.kind === "lane") {
      clients.find((each) => each.thread === message.thread)?.close();
      clients = clients.filter((each) => each.thread !== message.thread);
      if (message.port) clients.push(listenTo(new Client(message.thread, message.port, setup)));
    } else {
      mirror.apply(message.changes);
      for (const [blob, key] of message.changes) if (key === undefined) blobs.forget(blob);
    }
  }

  function hearAll(): void {
    for (const client of clients) {
      const next = () => receiveMessageOnPort(client.port);
      for (let got = next(); got; got = next()) hear(got.message, client);
    }
    collectBeforeSleep();
  }

  /** A morsel that has been begun is finished first, since its query waits for it. Then others have their turn. */
  function step(): boolean {
    const served = clients.find((client) => client.step());
    if (!served || clients.length === 1) return served !== undefined;
    const others = clients.filter((client) => client !== served);
    clients = served.jobs.some((job) => job.isAmidMorsel) ? [served, ...others] : [...others, served];
    return true;
  }

  function work(): void {
    for (let heard = -1; ; ) {
      const rung = Atomics.load(bells, thread);
      if (rung !== heard) hearAll();
      heard = rung;
      if (step()) continue;
      if (isIdle()) blobs.closeFiles();
      if (Atomics.wait(bells, thread, rung, ATTENTIVE_MS) === "timed-out" && isIdle()) break;
    }
  }

  function listenTo(client: Client): Client {
    client.port.on("message", (message: ToHelper) => {
      hear(message, client);
      work();
    });
    return client;
  }

  listenTo(owner);
  // The lifeline must not be collected, which would close it.
  port.on("close", () => {
    for (const client of clients) client.close();
    setup.lifeline.close();
    engine.end();
  });
}
