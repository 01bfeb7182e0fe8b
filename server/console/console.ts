import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { MessageChannel } from "node:worker_threads";
import { getRequestListener } from "@hono/node-server";
import { EngineThread } from "../../api/engine-thread.ts";
import type { EngineOptions } from "../../api/options.ts";
import { startSession } from "../../api/start-session.ts";
import { attempt, messageOf, UserError } from "../../core/front.ts";
import type { Parts } from "./calls.ts";
import type { ConsoleExecutor } from "./engine/executor.ts";
import { Guard } from "./guard.ts";
import { Journal } from "./journal.ts";
import { NotesFile } from "./notes-file.ts";
import type { EngineEvent, Setup } from "./protocol.ts";
import { routes } from "./routes.ts";
import { Transfers } from "./transfers.ts";

const LOOPBACK = "127.0.0.1";

export interface ConsoleOptions {
  readonly engine: EngineOptions;
  /** 0 picks a free one. */
  readonly port: number;
  readonly tiles: Setup["tiles"];
}

export interface ServedConsole {
  readonly url: string;
  /** Another address of the page, which works once. */
  oneTimeUrl(): string;
  /** Rejects if the engine's thread dies. */
  readonly failure: Promise<never>;
}

/** Serves the console until `use` is done. A command that is running then is cancelled. */
export async function withConsole(options: ConsoleOptions, use: (served: ServedConsole) => Promise<unknown>) {
  const { home, memory } = options.engine;
  const notes = new NotesFile(home);
  // Saving would overwrite a file that cannot be read.
  notes.read();
  const folder = attempt(`make a folder in ${tmpdir()}`, () => mkdtempSync(join(tmpdir(), "terzo-console-")));
  const engine = new EngineThread<ConsoleExecutor>(new URL("console-executor.js", import.meta.url), memory);
  const journal = new Journal();
  const { port1: events, port2: theirEnd } = new MessageChannel();
  events.on("message", (event: EngineEvent) => {
    // A cancel that came too late for its run must not meet what is asked for next.
    if ("ended" in event) engine.cancel.clear();
    journal.note(event);
  });
  const failure = once(events, "close").then(() => Promise.reject(new Error("the engine ended unexpectedly")));
  failure.catch(() => {});
  try {
    let parts!: Parts;
    const close = await startSession(engine, options.engine, async (setup, ports, cluster) => {
      const vocabulary = await engine.call("open", [setup, theirEnd, folder], [...ports, theirEnd]);
      const transfers = new Transfers(folder);
      parts = { engine, journal, notes, transfers, cluster, setup: { home, vocabulary, tiles: options.tiles } };
    });
    try {
      await serve(parts, options.port, (served) => use({ ...served, failure }));
    } finally {
      if (journal.running) engine.cancel.set();
      await close();
    }
  } finally {
    events.close();
    engine.end();
    rmSync(folder, { recursive: true, force: true });
  }
}

async function serve(parts: Parts, port: number, use: (served: Omit<ServedConsole, "failure">) => Promise<unknown>) {
  const guard = new Guard();
  const answer = getRequestListener(routes(parts, guard.token).fetch);
  // An upload may take any time.
  const server = createServer({ requestTimeout: 0 }, (request, response) => {
    if (guard.admits(request, response)) void answer(request, response);
  });
  await once(server.listen(port, LOOPBACK), "listening").catch((error) => {
    const reason = error.code === "EADDRINUSE" ? "it is in use" : messageOf(error);
    throw new UserError(`cannot listen on port ${port}: ${reason}`, { hint: "leave out --port to get a free one" });
  });
  const urlWith = (token: string) => `http://${LOOPBACK}:${(server.address() as AddressInfo).port}/?token=${token}`;
  try {
    await use({ url: urlWith(guard.token), oneTimeUrl: () => urlWith(guard.newTicket()) });
  } finally {
    server.close();
    server.closeAllConnections();
  }
}
