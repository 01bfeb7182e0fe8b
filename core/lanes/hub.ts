import { join } from "node:path";
import { MessageChannel, type MessagePort, receiveMessageOnPort } from "node:worker_threads";
import { UserError } from "../errors.ts";
import { CacheOwner } from "../pool/cache-owner.ts";
import { type HelperSetup, ring, type ToHelper } from "../pool/protocol.ts";
import type { Engine } from "../scopes/engine.ts";
import { discardFile } from "../storage/bytes/files.ts";
import { DATA_FOLDER } from "../storage/catalog/committed.ts";
import type { LogChanges } from "../storage/catalog/log.ts";
import type { Database } from "../storage/database.ts";
import type { Home } from "../storage/home.ts";
import { serveBridge } from "../threads/bridge.ts";
import { CancelFlag } from "../threads/cancel-flag.ts";
import { watchGarbage } from "../threads/garbage-watch.ts";
import { compacted, type FromLane, type HubCalls, type LaneLink, type ToLane } from "./protocol.ts";

export interface HubSetup {
  readonly helpers: number;
  readonly mostLanes: number;
  /** Starts a thread that calls `serveAsHelper`. */
  startHelper(setup: HelperSetup, transferred: MessagePort[], ended: () => void): void;
}

interface Discarded {
  /** Lanes that began to read before this commit may need them. */
  readonly since: bigint;
  readonly database: string;
  readonly blobs: readonly string[];
}

const MS_BETWEEN_ROUNDS = 20;
const MS_BEFORE_RESTART = 100;

/** What the lanes of a server share: the catalogs, the block cache, the budget and the helpers. It runs no query. */
export class Hub {
  readonly #cache: CacheOwner;
  readonly #bells: Int32Array;
  readonly #marks: BigInt64Array;
  readonly #helpers = new Map<number, MessagePort>();
  readonly #lanes = new Map<number, MessagePort>();
  readonly #databases = new Map<string, { readonly database: Database; readonly lanes: Set<number> }>();
  readonly #discarded: Discarded[] = [];
  readonly #rounds = setInterval(() => this.#round(), MS_BETWEEN_ROUNDS);
  #isClosed = false;

  constructor(
    private readonly engine: Engine,
    private readonly home: Home,
    private readonly setup: HubSetup,
  ) {
    const threads = 1 + setup.helpers + setup.mostLanes;
    this.#bells = new Int32Array(new SharedArrayBuffer(4 * threads));
    this.#marks = new BigInt64Array(new SharedArrayBuffer(8 * threads)).fill(1n, 0, 1);
    this.#cache = new CacheOwner(engine.context, (changesFor) => {
      for (const [thread] of [...this.#helpers, ...this.#lanes])
        this.#tell(thread, { kind: "cache", changes: changesFor(thread) });
    });
    engine.memory.budget.shareAmong(threads, this.#cache);
    for (let thread = 1; thread <= setup.helpers; thread++) this.#startHelper(thread);
  }

  /** Opens the database, and keeps it from other processes until it is deleted or the hub closes. */
  hold(name: string) {
    if (!this.#databases.has(name) && !this.home.databaseNames().includes(name))
      throw new UserError(`there is no database ${name}`, { code: "3D000" });
    const held = this.#databases.get(name) ?? { database: this.home.openDatabase(name), lanes: new Set<number>() };
    this.#databases.set(name, held);
    return held;
  }

  /** Lanes count from 0. Transfer the two ports of the link. */
  admit(lane: number): LaneLink {
    const thread = this.#threadOf(lane);
    const { port1: port, port2: farPort } = new MessageChannel();
    this.#lanes.set(thread, port);
    this.#listenTo(thread, port);
    for (const helper of this.#helpers.keys()) this.#introduce(thread, helper);
    const { limit: memoryLimit, ledger } = this.engine.memory.budget;
    return {
      thread,
      port: farPort,
      hub: serveBridge(this.#callsOf(thread), new CancelFlag()),
      home: this.home.path,
      poolSize: this.setup.helpers + 1,
      memoryLimit,
      ledger: ledger.entries,
      bells: this.#bells,
      marks: this.#marks,
    };
  }

  /** For a lane whose thread has ended. */
  dismiss(lane: number): void {
    const thread = this.#threadOf(lane);
    const port = this.#lanes.get(thread);
    if (!port) return;
    for (let got = receiveMessageOnPort(port); got; got = receiveMessageOnPort(port)) this.#hear(got.message, thread);
    port.close();
    this.#lanes.delete(thread);
    for (const { lanes } of this.#databases.values()) lanes.delete(thread);
    for (const helper of this.#helpers.keys()) this.#tell(helper, { kind: "lane", thread, port: undefined });
    Atomics.store(this.#marks, thread, 0n);
    this.engine.memory.budget.ledger.strike(thread);
  }

  /** No lane may be at work. */
  close(): void {
    this.#isClosed = true;
    clearInterval(this.#rounds);
    for (let lane = 0; lane < this.setup.mostLanes; lane++) this.dismiss(lane);
    this.#round();
    for (const port of this.#helpers.values()) port.close();
    for (const { database } of this.#databases.values()) database.leave();
  }

  #threadOf(lane: number): number {
    return 1 + this.setup.helpers + lane;
  }

  #callsOf(thread: number): HubCalls {
    return {
      open: (name) => {
        const { database, lanes } = this.hold(name);
        lanes.add(thread);
        return compacted(database.committed.allRecords());
      },
      create: (name) => {
        this.home.createDatabase(name);
        this.hold(name);
      },
      delete: (name) => this.#delete(name),
      commit: (name, changes) => this.#commit(name, changes, thread),
    };
  }

  #commit(name: string, changes: LogChanges, writer: number): void {
    const { database, lanes } = this.hold(name);
    database.committed.append(changes);
    for (const lane of lanes) if (lane !== writer) this.#tell(lane, { kind: "commit", database: name, changes });
    // Only now, so that a lane which reads the count finds the message.
    Atomics.add(this.#marks, 0, 1n);
  }

  #delete(name: string): void {
    const held = this.#databases.get(name);
    this.#databases.delete(name);
    for (const lane of held?.lanes ?? []) this.#tell(lane, { kind: "deleted", database: name });
    held?.database.leave();
    this.home.deleteDatabase(name);
  }

  #startHelper(thread: number): void {
    const [messages, life] = [new MessageChannel(), new MessageChannel()];
    const { limit: memoryLimit, ledger } = this.engine.memory.budget;
    const ports = { port: messages.port2, lifeline: life.port2 };
    const setup = { thread, ...ports, bells: this.#bells, memoryLimit, ledger: ledger.entries };
    this.setup.startHelper({ ...setup, poolSize: this.setup.helpers + 1 }, Object.values(ports), () => {
      ledger.strike(thread);
      setTimeout(() => this.#isClosed || this.#startHelper(thread), MS_BEFORE_RESTART).unref();
    });
    this.#helpers.set(thread, messages.port1);
    this.#listenTo(thread, messages.port1);
    for (const lane of this.#lanes.keys()) this.#introduce(lane, thread);
  }

  #listenTo(thread: number, port: MessagePort): void {
    port.on("message", (message: FromLane) => this.#hear(message, thread));
    this.#tell(thread, { kind: "cache", changes: this.#cache.everything() });
  }

  #introduce(lane: number, helper: number): void {
    const { port1, port2 } = new MessageChannel();
    this.#tell(helper, { kind: "lane", thread: lane, port: port1 }, [port1]);
    this.#tell(lane, { kind: "helper", thread: helper, port: port2 }, [port2]);
  }

  #tell(thread: number, message: ToLane | ToHelper, transferred: MessagePort[] = []): void {
    (this.#lanes.get(thread) ?? this.#helpers.get(thread))?.postMessage(message, transferred);
    ring(this.#bells, thread);
  }

  #hear(message: FromLane, thread: number): void {
    if (message.kind === "loaded") this.#cache.adopt(message.change, message.bytes, thread);
    else if (message.kind === "forget") for (const blob of message.blobs) this.#cache.forget(blob);
    else this.#discarded.push({ ...message, since: Atomics.load(this.#marks, 0) });
  }

  /** Removes what no lane can read any more, and makes room for what the lanes have reserved. */
  #round(): void {
    const isUnread = ({ since }: Discarded) =>
      [...this.#lanes.keys()].every((lane) => (Atomics.load(this.#marks, lane) || since) >= since);
    while (this.#discarded.length > 0 && isUnread(this.#discarded[0])) {
      const { database, blobs } = this.#discarded.shift() as Discarded;
      const folder = this.#databases.get(database)?.database.folder;
      for (const blob of blobs) {
        this.#cache.forget(blob);
        if (folder) discardFile(join(folder, DATA_FOLDER, blob));
      }
    }
    this.engine.memory.cache.shrink();
    this.#cache.flush();
    watchGarbage();
  }
}
